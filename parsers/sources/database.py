"""Reading an agent's SQLite store without writing to it, holding it, or seeing more of it than is asked for."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replay.parsers.errors import RefusedStore
from replay.parsers.limits import LINE_BYTES

if TYPE_CHECKING:
    from sqlite3 import Connection

_MAGIC = b"SQLite format 3\0"
_BUSY_SECONDS = 2


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def write_ahead_log(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def table_names(path: Path) -> set[str]:
    """Empty for a file that is not a database."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table'"
    return {name for (name,) in select(path, ["sqlite_master"], query)} if is_database(path) else set()


def select(path: Path, tables: Collection[str], query: str, parameters: Sequence[object] = ()) -> list[Any]:
    """Each query has a connection of its own, so that the agent never waits for a reader to finish."""
    import sqlite3

    def permit(action: int, table: str | None, _column: object, _schema: object, view: str | None) -> int:
        allowed = action == sqlite3.SQLITE_SELECT or (action == sqlite3.SQLITE_READ and table in tables)
        return sqlite3.SQLITE_OK if allowed and view is None else sqlite3.SQLITE_DENY

    try:
        with _connect(path) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LINE_BYTES)
            connection.set_authorizer(permit)
            return connection.execute(query, parameters).fetchall()
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise RefusedStore(f"{path} is a database that could not be read ({error}).") from None


@contextmanager
def _connect(path: Path) -> Iterator["Connection"]:
    """Even a read-only connection makes side files and writes to them, unless it is told how not to."""
    import sqlite3

    path = path.resolve()
    if not write_ahead_log(path).exists():
        options = "immutable=1"
    elif Path(f"{path}-shm").exists():
        options = "readonly_shm=1"
    else:
        # Nobody has it open. Without locks, an exclusive connection keeps the log's index in its own memory.
        options = f"vfs={'win32' if os.name == 'nt' else 'unix'}-none"
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&{options}", timeout=_BUSY_SECONDS, uri=True)) as connection:
        if options.startswith("vfs"):
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        yield connection
