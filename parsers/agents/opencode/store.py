"""One session of OpenCode's database, in the shape of an export. The same file holds credentials."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import orjson

from replay.parsers.agents.base import is_plain_name
from replay.parsers.decoding import loads
from replay.parsers.events import Json, Notice
from replay.parsers.fields import epoch, table, text
from replay.parsers.sources.database import select, table_names, write_ahead_log
from replay.parsers.sources.snapshots import HEAD, TAIL, Placed, SnapshotSource, damaged
from replay.parsers.sources.stores import choose, passed_over

_TABLES = frozenset({"session", "message", "part"})


class Row(NamedTuple):
    id: str
    parent: str
    directory: str
    version: str
    updated: float


class Store(SnapshotSource):
    def __init__(self, path: Path, row: Row, is_default: bool = False) -> None:
        super().__init__(path)
        self._row, self._is_default = row, is_default

    @classmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        if not table_names(path) >= _TABLES or not (rows := {row.id: row for row in _sessions(path)}):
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
        """The session of a subagent that this one started."""
        rows = (row for row in _sessions(self.path) if (row.id, row.parent) == (session, self._row.id))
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
        parts: dict[object, list[object]] = {}
        # Parts are fetched last, so that no message is seen as finished without all of its own.
        messages = self._select("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id")
        for part_id, owner, data in self._select(
            "SELECT id, message_id, data FROM part WHERE session_id = ? ORDER BY id"
        ):
            if part := _decoded(data):
                parts.setdefault(owner, []).append(part | {"id": text(part_id)})
            else:
                yield damaged(f"Part {text(part_id)[:40]} of {self.path.name}")
        for message_id, data in messages:
            # A prompt's summary is the whole turn's diff, added afterwards.
            info = {key: value for key, value in _decoded(data).items() if key != "summary" or value is True}
            entry = {"info": info | {"id": text(message_id)}, "parts": parts.get(message_id, [])}
            yield (f"#{message_id}", entry) if info else damaged(f"Message {text(message_id)[:40]} of {self.path.name}")
        yield TAIL, self._head()

    def _head(self) -> Json:
        row = self._row
        return {"info": {"id": row.id, "parentID": row.parent, "directory": row.directory, "version": row.version}}

    def _select(self, query: str) -> Sequence[Any]:
        return select(self.path, _TABLES, query, [self._row.id])


def export_name(session: str) -> str:
    return f"{session if is_plain_name(session) else 'session'}.json"


def _sessions(path: Path) -> list[Row]:
    query = "SELECT id, parent_id, directory, version, time_updated FROM session ORDER BY time_updated DESC, id"
    rows = select(path, _TABLES, query)
    return [Row(text(row[0]), text(row[1]), text(row[2]), text(row[3]), epoch(row[4]) or 0) for row in rows]


def _decoded(data: object) -> Json:
    return table(loads(data)) if isinstance(data, str | bytes) else {}
