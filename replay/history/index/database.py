"""Opens the index, and starts it afresh when it is damaged or another version of replay wrote it."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from replay.parsers.errors import ReplayError

_LAYOUT = Path(__file__).with_name("layout.sql")
_WAIT_SECONDS = 60


def index_path() -> Path:
    return user_cache_path("replay", appauthor=False) / "history.sqlite3"


@contextmanager
def open_index() -> Iterator[sqlite3.Connection]:
    """Where the cache folder cannot be written, the index lasts for this command only."""
    path = index_path()
    try:
        with closing(_open(path)) as database:
            yield database
    except sqlite3.OperationalError as error:
        advice = "Free some space, or delete it: it is only a cache."
        raise ReplayError(f"The index {path} could not be used: {error}. {advice}") from None
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        _delete(path)
        raise ReplayError(f"The index {path} was damaged, and has been deleted. Run the command again.") from None


@contextmanager
def existing_index() -> Iterator[sqlite3.Connection | None]:
    """For a glance at what is there already: it creates, rebuilds and waits for nothing."""
    database = None
    try:
        database = sqlite3.connect(f"{index_path().absolute().as_uri()}?mode=rw", uri=True, timeout=0)
        usable = _version_of(database) == _version()
    except sqlite3.Error:
        usable = False
    try:
        yield database if usable else None
    finally:
        if database:
            database.close()


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    with database:
        database.execute("BEGIN IMMEDIATE")
        yield


def scrub(database: sqlite3.Connection) -> None:
    """After a deletion, the words stay in the full-text index until it is merged, and in the write-ahead log."""
    database.execute("INSERT INTO words (words) VALUES ('optimize')")
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def stamp_of(path: str | bytes) -> str:
    """Changes whenever the file does."""
    try:
        status = os.stat(path)  # noqa: PTH116 (thousands of calls, and a Path costs more than the call)
    except OSError:
        return "missing"
    return f"{status.st_size}:{status.st_mtime_ns}"


def _open(path: Path) -> sqlite3.Connection:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        if not os.access(path, os.W_OK):
            raise PermissionError(path)
    except OSError:
        return _prepared(":memory:")
    try:
        return _prepared(path)
    except sqlite3.DatabaseError as error:
        if not isinstance(error, _Outdated) and not _is_damage(error):
            raise
    _delete(path)
    return _open(path)


class _Outdated(sqlite3.DatabaseError):
    pass


def _prepared(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    try:
        database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")
        if not _version_of(database):
            _lay_out(database)
        if _version_of(database) != _version():
            raise _Outdated
    except sqlite3.Error:
        database.close()
        raise
    return database


def _lay_out(database: sqlite3.Connection) -> None:
    # This does not wait for another process that is doing the same.
    with suppress(sqlite3.OperationalError):
        database.execute("PRAGMA journal_mode = WAL")
    try:
        database.executescript(f"BEGIN IMMEDIATE; {_LAYOUT.read_text()} PRAGMA user_version = {_version()}; COMMIT")
    except sqlite3.OperationalError:
        database.rollback()
        # Another process may have got there first.
        if not _version_of(database):
            raise


@cache
def _version() -> int:
    """Follows the installed code, as any release, or a pull in a checkout, may measure sessions differently."""
    folders = os.walk(_LAYOUT.parents[2], followlinks=True)
    files = sorted(
        f"{folder}/{name}" for folder, _, names in folders for name in names if name.endswith((".py", ".sql"))
    )
    return zlib.crc32(" ".join(map(stamp_of, files)).encode()) >> 1 | 1


def _version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _delete(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
