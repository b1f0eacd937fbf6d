"""Remembers what the hook has raised, so that it raises each cause once.

The hook runs twice at the same moment if two settings files name it, so looking and recording are one transaction.
"""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from platformdirs import user_state_path

from replay.parsers.errors import ReplayError
from replay.rules.finding import digest_of

_KEPT_SECONDS = 90 * 86_400
_WAIT_SECONDS = 5


def memory_path() -> Path:
    return user_state_path("replay", appauthor=False) / "hook.sqlite3"


def remember(causes: Sequence[str]) -> set[str]:
    """Returns those that were new."""
    if not causes:
        return set()
    path = memory_path()
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, _WAIT_SECONDS)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.execute("CREATE TABLE IF NOT EXISTS causes (digest TEXT PRIMARY KEY, time REAL)")
            database.execute("DELETE FROM causes WHERE time < ?", (time.time() - _KEPT_SECONDS,))
            return {cause for cause in causes if _insert(database, cause)}
    except (sqlite3.Error, OSError) as error:
        raise ReplayError(f"{path} could not be used ({error}). It is safe to delete.") from None


def _insert(database: sqlite3.Connection, cause: str) -> bool:
    return database.execute("INSERT OR IGNORE INTO causes VALUES (?, ?)", (digest_of(cause), time.time())).rowcount > 0
