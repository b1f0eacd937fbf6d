"""Finds the sessions that are stored in git, without opening those that have not changed."""

import os
import sqlite3
from pathlib import Path
from typing import NamedTuple

import msgspec

from replay.audit.finding_logs import task_of
from replay.audit.from_git.catalogue import Catalogue
from replay.audit.from_git.stored import Stored
from replay.history.index.database import scrub, transaction
from replay.history.index.heads import Head
from replay.history.scope import home_of
from replay.parsers.discovery import FoundSession, sessions_in
from replay.parsers.errors import UnusableLog
from replay.parsers.scratch import temporary_folder
from replay.text.masking import Masker
from replay.text.sanitising import one_line, visible
from replay.worktree.git import Repository


class StoredHeads(NamedTuple):
    heads: list[Head]
    # Why some could not be read.
    problems: list[str]


class _Described(msgspec.Struct, array_like=True):
    agent: str
    id: str
    branch: str
    started: float | None
    task: str
    size: int


class _Entry(msgspec.Struct, array_like=True):
    """A pack, or a session's checkpoints."""

    location: str
    stamp: str
    modified: float
    sessions: list[_Described] = []
    problem: str = ""


def stored_heads(database: sqlite3.Connection, repository: Repository) -> StoredHeads:
    catalogue, home = Catalogue(repository), os.fsencode(home_of(repository))
    row = database.execute("SELECT stamp, entries FROM stored WHERE repository = ?", (home,)).fetchone()
    stamp, entries = (row[0], msgspec.json.decode(row[1], type=list[_Entry])) if row else ("", [])
    if stamp != catalogue.stamp:
        known = {entry.stamp: entry for entry in entries if not entry.problem}
        try:
            fresh = [_entry(stored, known.get(stored.stamp)) for stored in catalogue.everything]
        except UnusableLog as error:
            fresh = [_Entry("", "", 0.0, problem=str(error))]
        _keep(database, home, catalogue.stamp, fresh, gone=_ids(entries) - _ids(fresh))
        entries = fresh
    heads = [_head(entry, each) for entry in entries for each in entry.sessions]
    return StoredHeads(heads, [entry.problem for entry in entries if entry.problem])


def _entry(stored: Stored, known: _Entry | None) -> _Entry:
    entry = _Entry(visible(stored.location), stored.stamp, stored.modified)
    if known:
        return msgspec.structs.replace(entry, sessions=known.sessions)
    with temporary_folder("replay-git-") as folder:
        try:
            for session_id, log in stored.open(folder).logs:
                found = sessions_in(log.agent, log.path, None)
                entry.sessions += [_described(each, session_id) for each in found][:1]
        except UnusableLog as error:
            entry.problem = one_line(Masker().mask(str(error)))
    return entry


def _described(found: FoundSession, session_id: str) -> _Described:
    branch, size = Masker().mask(visible(found.branch)), found.path.stat().st_size
    return _Described(found.agent, visible(session_id), branch, found.started, task_of(found), size)


def _head(entry: _Entry, each: _Described) -> Head:
    """It has no folder, as the one in its log is on another machine."""
    modified = entry.modified or each.started or 0.0
    found = FoundSession(each.agent, each.id, Path(entry.location), "", each.branch, each.started, modified, each.task)
    return Head(found, entry.stamp, stored_size=each.size)


def _ids(entries: list[_Entry]) -> set[str]:
    return {session.id for entry in entries for session in entry.sessions}


def _keep(database: sqlite3.Connection, home: bytes, stamp: str, entries: list[_Entry], gone: set[str]) -> None:
    """What has left git leaves the index too."""
    with transaction(database):
        database.execute("REPLACE INTO stored VALUES (?, ?, ?)", (home, stamp, msgspec.json.encode(entries)))
        database.executemany("DELETE FROM sources WHERE place = ? AND name = ?", [(home, id_) for id_ in gone])
    if gone:
        scrub(database)
