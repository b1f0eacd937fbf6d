"""What the work tree showed after commands while `replay live` watched, kept in the user's state folder."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_state_path

from replay.parsers.errors import ReplayError
from replay.session.spool import decode, encode
from replay.session.steps import Action

if TYPE_CHECKING:
    import sqlite3

VERSION = 1
# Past this, the oldest go.
TOTAL_BYTES = 64 << 20
_LAYOUT = """
    CREATE TABLE IF NOT EXISTS captures (
        sequence INTEGER PRIMARY KEY AUTOINCREMENT,
        action TEXT NOT NULL,
        path BLOB NOT NULL,
        content BLOB,
        UNIQUE (action, path)
    )"""
_EVICT = """
    DELETE FROM captures WHERE action IN (
        SELECT action FROM (SELECT action, SUM(LENGTH(content)) OVER (ORDER BY sequence DESC) AS newer FROM captures)
        WHERE newer > ?
    )"""


def captures_path() -> Path:
    return user_state_path("replay", appauthor=False) / "captures.sqlite3"


class StoredCaptures:
    def __call__(self, action: Action) -> Mapping[str, str | None]:
        if action.id not in self._captured:
            return {}
        with _database() as database:
            rows = database.execute("SELECT path, content FROM captures WHERE action = ? ORDER BY path", (action.id,))
            return {decode(path): None if content is None else decode(content) for path, content in rows}

    def keep(self, action: Action, files: Mapping[str, str | None]) -> None:
        rows = [(action.id, encode(path), None if text is None else encode(text)) for path, text in files.items()]
        captures_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        captures_path().touch(mode=0o600)
        with _database() as database, database:
            database.executemany("REPLACE INTO captures (action, path, content) VALUES (?, ?, ?)", rows)
            database.execute(_EVICT, (TOTAL_BYTES,))
        self._captured.add(action.id)

    @cached_property
    def _captured(self) -> set[str]:
        if not captures_path().exists():
            return set()
        with _database() as database:
            return {action for (action,) in database.execute("SELECT DISTINCT action FROM captures")}


@contextmanager
def _database() -> Iterator["sqlite3.Connection"]:
    import sqlite3

    path = captures_path()
    try:
        with closing(sqlite3.connect(path, timeout=10)) as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise ReplayError(f"{path} is in format {version}, and this replay reads {VERSION}. Upgrade it.")
            if not version:
                database.executescript(f"{_LAYOUT}; PRAGMA user_version = {VERSION}")
            yield database
    except sqlite3.Error as error:
        raise ReplayError(
            f"The saved file versions in {path} cannot be used ({error}). Move the file away to go on."
        ) from None
