"""Finds sessions without opening the logs that have not changed."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from replay.history.index.database import scrub, stamp_of, transaction
from replay.parsers.discovery import FoundSession, Refusal, discover
from replay.text.sanitising import visible


class Head(NamedTuple):
    # Its task is masked, and on one line.
    found: FoundSession
    # Changes whenever the session's main log does.
    stamp: str
    # The size of a log that is stored in git, whose `found.path` is its place there. None for a file.
    stored_size: int | None = None

    @property
    def is_stored(self) -> bool:
        return self.stored_size is not None


def heads_under(database: sqlite3.Connection, folders: Sequence[str] | None, refused: list[Refusal]) -> list[Head]:
    """As `discover` finds them."""
    key = os.fsencode("\0".join(sorted(folders or ())))
    rows = database.execute("SELECT path, stamp, sessions FROM heads WHERE folders = ?", (key,))
    unseen = {path: (stamp, sessions) for path, stamp, sessions in rows}
    fresh: list[tuple[bytes, bytes, str, bytes]] = []
    # By the `id()` of each session, as thousands of paths are slow to hash.
    stamps: dict[int, str] = {}
    seen = set(unseen)
    # Sessions that have left a store which holds several, by its path and their id.
    dropped: list[tuple[bytes, str]] = []

    def recall(path: Path, read: Callable[[], Iterable[FoundSession]]) -> list[FoundSession]:
        name = os.fsencode(path)
        stamp, (kept, stored) = _stamp(name), unseen.pop(name, (None, b""))
        if stamp != kept:
            earlier = {each[1] for each in orjson.loads(stored or b"[]")}
            described = [_stored(found, path) for found in read()]
            dropped.extend((name, str(session_id)) for session_id in earlier - {each[1] for each in described})
            stored = orjson.dumps(described)
            fresh.append((key, name, stamp, stored))
        sessions = [_restored(each, path) for each in orjson.loads(stored)]
        for found in sessions:
            # A store changes whenever any of its sessions does.
            stamps[id(found)] = stamp if len(sessions) == 1 else str(found.modified)
        return sessions

    found = discover(folders, recall, refused)
    # Other scopes' rows too: each holds the start of a prompt, and its scope may never be asked about again.
    others = database.execute("SELECT DISTINCT path FROM heads WHERE folders != ?", (key,))
    deleted = [*unseen, *(path for (path,) in others if path not in seen and not os.path.exists(path))]  # noqa: PTH110
    if fresh or deleted:
        with transaction(database):
            database.executemany("REPLACE INTO heads VALUES (?, ?, ?, ?)", fresh)
            database.executemany("DELETE FROM heads WHERE path = ?", [(path,) for path in deleted])
            database.executemany("DELETE FROM sources WHERE place = ? AND name = ?", dropped)
    if deleted or dropped:
        scrub(database)
    return [Head(each, stamps[id(each)]) for each in found]


def _stamp(path: bytes) -> str:
    if path.endswith(b".jsonl"):
        return stamp_of(path)
    # A database takes its writes in a second file, and a folder in its children.
    parts = sorted(entry.path for entry in os.scandir(path)) if os.path.isdir(path) else [path + b"-wal"]  # noqa: PTH112
    return " ".join(map(stamp_of, [path, *parts]))


def _stored(found: FoundSession, path: Path) -> list[object]:
    from replay.audit.finding_logs import task_of
    from replay.text.masking import Masker

    own_path = None if found.path == path else os.fsencode(found.path).hex()
    cwd = os.fsencode(found.cwd).hex()
    branch = Masker().mask(visible(found.branch))
    return [found.agent, visible(found.id), own_path, cwd, branch, *found[5:7], task_of(found)]


def _restored(stored: list[Any], path: Path) -> FoundSession:
    agent, session_id, own_path, cwd, *rest = stored
    path = Path(_from_hex(own_path)) if own_path else path
    return FoundSession(agent, session_id, path, _from_hex(cwd), *rest)


@lru_cache(maxsize=256)
def _from_hex(text: str) -> str:
    """JSON cannot hold a file name that is not UTF-8."""
    return os.fsdecode(bytes.fromhex(text))
