"""Unfinished reviews, kept in the user's state folder.

An entry is filed under every session of the audit that it was made in, so it is found again whichever of them are
audited together. Each change is one SQLite transaction on its own rows: a kill leaves the draft whole, and two
instances do not overwrite each other.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from replay.parsers.errors import ReplayError

VERSION = 1
_LAYOUT = """
    CREATE TABLE IF NOT EXISTS entries (
        sequence INTEGER PRIMARY KEY AUTOINCREMENT,
        session TEXT NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        UNIQUE (session, kind, key)
    )"""
_WAIT_SECONDS = 30

# By kind, then key. None is an entry that was deleted.
Entries = dict[str, dict[str, Any]]


def drafts_path() -> Path:
    return user_state_path("replay", appauthor=False) / "drafts.sqlite3"


def load(sessions: Sequence[str]) -> Entries:
    entries: Entries = {}
    if not drafts_path().exists():
        return entries
    query = "SELECT kind, key, value FROM entries WHERE session IN (SELECT value FROM json_each(?)) ORDER BY sequence"
    with _database("read") as database:
        for kind, key, value in database.execute(query, (json.dumps(sessions),)) if _version(database) else ():
            entries.setdefault(kind, {})[key] = json.loads(value)
    return entries


def revisions() -> dict[str, int]:
    """For each session, a number that grows whenever its review changes."""
    if not drafts_path().exists():
        return {}
    query = "SELECT session, max(sequence) FROM entries WHERE kind NOT IN ('position', 'viewed') GROUP BY session"
    with _database("read") as database:
        return dict(database.execute(query)) if _version(database) else {}


def save(sessions: Sequence[str], kind: str, values: Mapping[str, object]) -> None:
    rows = [(session, kind, key, json.dumps(value)) for key, value in values.items() for session in sessions]
    with _database("saved") as database, database:
        database.execute("BEGIN IMMEDIATE")
        if not _version(database):
            database.execute(_LAYOUT)
            database.execute(f"PRAGMA user_version = {VERSION}")
        database.executemany("REPLACE INTO entries (session, kind, key, value) VALUES (?, ?, ?, ?)", rows)


@contextmanager
def _database(purpose: str) -> Iterator[sqlite3.Connection]:
    path = drafts_path()
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except (OSError, sqlite3.OperationalError) as error:
        advice = "Free some space or check its permissions; earlier notes are kept."
        raise ReplayError(f"The draft could not be {purpose} in {path}: {error}. {advice}") from None
    except sqlite3.DatabaseError as error:
        raise ReplayError(f"The drafts in {path} are damaged ({error}). Move the file away to start afresh.") from None


def _version(database: sqlite3.Connection) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise ReplayError(f"{drafts_path()} is in draft format {version}, and this replay reads {VERSION}. Upgrade it.")
    return version
