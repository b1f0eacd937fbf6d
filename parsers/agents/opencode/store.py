"""One session of OpenCode's database, in the shape of an export. The same file holds credentials."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import orjson

from replay.parsers.agents.base import is_plain_name
from replay.parsers.agents.opencode.layouts import Row, Tables
from replay.parsers.errors import LogRewritten
from replay.parsers.events import Json, Notice
from replay.parsers.sources.database import write_ahead_log
from replay.parsers.sources.snapshots import HEAD, TAIL, Placed, SnapshotSource
from replay.parsers.sources.stores import choose, passed_over


class Store(SnapshotSource):
    def __init__(self, path: Path, row: Row, is_default: bool = False) -> None:
        super().__init__(path)
        self._row, self._is_default = row, is_default
        self._is_v2: bool | None = None

    @classmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        if not (rows := {row.id: row for row in _sessions(path)}):
            return None
        if session:
            return cls(path, rows[choose(path, list(rows), session)])
        return cls(path, min(rows.values(), key=lambda row: bool(row.parent)), is_default=True)

    @property
    def modified(self) -> float:
        return self._row.updated

    def sessions(self) -> Iterator[Self]:
        return (type(self)(self.path, row) for row in _sessions(self.path) if not row.parent)

    def child(self, session: str) -> Self | None:
        """The session of a subagent. After a fork, its parent is the session that was forked."""
        rows = (row for row in _sessions(self.path) if row.id == session and row.parent)
        return next((type(self)(self.path, row) for row in rows), None)

    def extract(self) -> tuple[str, bytes]:
        records = (each for each in self.snapshot(final=True) if not isinstance(each, Notice))
        messages = [record for place, record in records if place not in (HEAD, TAIL)]
        return export_name(self._row.id), orjson.dumps(self._head() | {"messages": messages})

    def watched(self) -> list[Path]:
        return [self.path, write_ahead_log(self.path)]

    def sample(self) -> list[Json]:
        return [self._head()]

    def snapshot(self, final: bool) -> Iterator[Placed]:
        yield HEAD, self._head()
        if self._is_default:
            yield from passed_over(self.path, [row.id for row in _sessions(self.path) if not row.parent], self._row.id)
        # Looked at each time, as OpenCode may be upgraded while a session is followed.
        if tables := Tables.of(self.path):
            yield from self._messages(tables)
        yield TAIL, self._head()

    def _messages(self, tables: Tables) -> Iterator[Placed]:
        """From the layout that was written last. A copy that version 2 has not added to reads as it always did."""
        session = self._row.id
        last_v1, last_v2 = tables.last_v1(session), tables.last_v2(session)
        if not (last_v1 or last_v2):
            return
        is_v2 = not last_v1 or bool(last_v2 and last_v2.created > last_v1.created)
        was_v2, self._is_v2 = self._is_v2, is_v2
        if was_v2 not in (None, is_v2):
            raise LogRewritten(f"{self.path} was rewritten while it was being read. Open it again.")
        messages = list(tables.messages_v2(session) if is_v2 else tables.messages_v1(session))
        yield from messages
        places = {placed[0] for placed in messages if not isinstance(placed, Notice)}
        if last_v1 and last_v2 and not places >= {f"#{last_v1.id}", f"#{last_v2.id}"}:
            read, other = (2, 1) if is_v2 else (1, 2)
            message = f"OpenCode {read} wrote this session last. Some steps that OpenCode {other} logged are not shown."
            yield Notice(id="other-layout", kind="missing", message=message)

    def _head(self) -> Json:
        row = self._row
        return {"info": {"id": row.id, "parentID": row.parent, "directory": row.directory, "version": row.version}}


def export_name(session: str) -> str:
    return f"{session if is_plain_name(session) else 'session'}.json"


def _sessions(path: Path) -> list[Row]:
    tables = Tables.of(path)
    return tables.sessions() if tables else []
