"""Brings the index up to date, reading only what has changed."""

import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from replay.history.index.database import scrub, stamp_of, transaction
from replay.history.index.entries import Extract, Source

# Is handed the extracts as they come, with how many there will be, and passes them on.
Progress = Callable[[Iterator[Extract], int], Iterator[Extract]]

# Fewer are done sooner than another process can start.
_WORTH_SHARING = 24
_MOST_WORKERS = 8
_LARGEST_BATCH = 12
_RETRY_SECONDS = 600


class Refreshed(NamedTuple):
    # The row of each source that was asked for.
    rows: dict[int, Source]
    # Those that had to be read.
    read: list[Source]


class _Kept(NamedTuple):
    row: int
    is_record: bool
    stamp: str
    side_files: bytes
    problem: str


def refresh(
    database: sqlite3.Connection, sources: Sequence[Source], repositories: Collection[str], progress: Progress | None
) -> Refreshed:
    """`sources` has every record of `repositories`. What has left the disk leaves the index too."""
    rows = database.execute("SELECT place, name, id, is_record, stamp, side_files, problem FROM sources")
    others = {(os.fsdecode(row[0]), row[1]): _Kept(*row[2:]) for row in rows}
    refreshed = Refreshed({}, [])
    for key, source in {(source.place, source.name): source for source in sources}.items():
        kept = others.pop(key, None)
        if kept and kept.stamp == _whole_stamp(source, kept.side_files) + _retry_mark(kept.problem):
            refreshed.rows[kept.row] = source
        else:
            refreshed.read.append(source)
    gone = [
        (kept.row,)
        for (place, _), kept in others.items()
        if (kept.is_record and place in repositories) or not os.path.exists(place)  # noqa: PTH110 (never raises)
    ]
    if gone:
        with transaction(database):
            database.executemany("DELETE FROM sources WHERE id = ?", gone)
    has_lost_words = bool(gone)
    if refreshed.read:
        extracts = _extracts(refreshed.read)
        for at, extract in enumerate(progress(extracts, len(refreshed.read)) if progress else extracts):
            source = refreshed.read[at]
            has_lost_words = has_lost_words or _drops_words(database, source, extract)
            refreshed.rows[_store(database, source, extract)] = source
    if has_lost_words:
        scrub(database)
    return refreshed


def _drops_words(database: sqlite3.Connection, source: Source, extract: Extract) -> bool:
    """As when someone takes a secret out of a log. One that only grows costs no scrubbing."""
    query = """SELECT text FROM passages JOIN sessions ON sessions.id = passages.session
        JOIN sources ON sources.id = source WHERE place = ? AND name = ?"""
    kept = {passage.text for entry in extract.entries for passage in entry.passages}
    return any(text not in kept for (text,) in database.execute(query, (os.fsencode(source.place), source.name)))


def _whole_stamp(source: Source, side_files: bytes) -> str:
    return " ".join([source.stamp, *map(stamp_of, side_files.split(b"\0"))]) if side_files else source.stamp


def _retry_mark(problem: str) -> str:
    """The cause may lie outside the file, as with a broken policy, so a failure is not kept for long."""
    return f" failed:{time.time() // _RETRY_SECONDS}" if problem else ""


def _extracts(sources: Sequence[Source]) -> Iterator[Extract]:
    import signal
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    from replay.history.index.extracting import extract

    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    size = max(1, min(_LARGEST_BATCH, len(sources) // (4 * workers)))
    batches = (sources[at : at + size] for at in range(0, len(sources), size))
    if len(sources) < _WORTH_SHARING or workers == 1:
        yield from chain.from_iterable(map(extract, batches))
        return
    # Not forked, as the progress bar's thread may hold a lock.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield from chain.from_iterable(pool.map(extract, batches))
    finally:
        pool.shutdown(cancel_futures=True)


def _store(database: sqlite3.Connection, source: Source, extract: Extract) -> int:
    """One transaction each, so that an interrupted first run carries on where it stopped."""
    place, stamp = os.fsencode(source.place), " ".join([source.stamp, *extract.side_files.values()])
    side_files = os.fsencode("\0".join(extract.side_files))
    with transaction(database):
        # It keeps its number, which another process may be about to answer from.
        earlier = database.execute("SELECT id FROM sources WHERE place = ? AND name = ?", (place, source.name))
        (number,) = earlier.fetchone() or (None,)
        database.execute("DELETE FROM sources WHERE id = ?", (number,))
        values = (
            number,
            source.is_record,
            place,
            source.name,
            stamp + _retry_mark(extract.problem),
            side_files,
            extract.problem,
        )
        row = database.execute("INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?)", values).lastrowid
        for entry in extract.entries:
            about = (row, os.fsencode(extract.repository), entry.agent, entry.session, entry.trace, entry.facts)
            session = database.execute("INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, ?, ?)", about).lastrowid
            passages = [(session, *passage) for passage in entry.passages]
            database.executemany("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", passages)
            writes = [(session, path, write) for path, write in entry.writes]
            database.executemany("INSERT INTO writes VALUES (?, ?, ?)", writes)
    assert row
    return row
