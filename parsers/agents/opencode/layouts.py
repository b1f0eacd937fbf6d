"""The tables of OpenCode's database. Version 2 copies each session into tables of its own, and leaves the old ones."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from replay.parsers.decoding import loads
from replay.parsers.errors import newer_layout
from replay.parsers.events import Json
from replay.parsers.fields import epoch, integer, table, text
from replay.parsers.patterns import regex
from replay.parsers.sources.database import select, table_names
from replay.parsers.sources.snapshots import Placed, damaged

_V1 = frozenset({"session", "message", "part"})
_V2 = frozenset({"session_v2", "session_message"})
# Version 2 may keep a message's content in rows of its own.
_V2_PARTS = "session_part"
_READABLE = _V1 | _V2 | {_V2_PARTS}
_NUMBERED = regex(r"(?:session|message|part)\w{0,40}_v\d{1,4}", re.ASCII)


class Row(NamedTuple):
    id: str
    parent: str
    directory: str
    version: str
    updated: float


class LastMessage(NamedTuple):
    created: int
    id: str


class Tables:
    def __init__(self, path: Path, names: set[str]) -> None:
        self._path, self._names = path, names
        self._has_v1 = names >= _V1
        # The previews of version 2 kept their sessions in version 1's table.
        self._has_v2 = "session_message" in names and not names.isdisjoint({"session", "session_v2"})

    @classmethod
    def of(cls, path: Path) -> "Tables | None":
        """None unless the file is OpenCode's database. One in a layout that is not known is refused."""
        names = table_names(path)
        tables = cls(path, names)
        is_known = tables._has_v1 or tables._has_v2
        is_named_so = path.name.startswith("opencode") and any(name.startswith("session") for name in names)
        if not (is_known or is_named_so):
            return None
        if newer := sorted(filter(_NUMBERED.fullmatch, names - _V2)):
            raise newer_layout(path, "OpenCode", f"the table {newer[0]}")
        if not is_known or ("session_v2" in names and not tables._has_v2):
            raise newer_layout(path, "OpenCode", "no table session_message")
        return tables

    def sessions(self) -> list[Row]:
        """The newest first. One that is in both layouts is listed once, as it was last updated."""
        rows = [
            Row(text(row[0]), text(row[1]), text(row[2]), text(row[3]), epoch(row[4]) or 0)
            for name in sorted(self._names & {"session", "session_v2"})
            for row in self._select(f"SELECT id, parent_id, directory, version, time_updated FROM {name}")
        ]
        latest = {row.id: row for row in sorted(rows, key=lambda row: row.updated)}
        return sorted(latest.values(), key=lambda row: (-row.updated, row.id))

    def last_v1(self, session: str) -> LastMessage | None:
        query = "SELECT time_created, id FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 1"
        return self._last(query, session) if self._has_v1 else None

    def last_v2(self, session: str) -> LastMessage | None:
        """Of what the user or the agent did. Version 1 writes other types of row there too."""
        query = """SELECT time_created, id FROM session_message WHERE session_id = ?
            AND (type = 'user' OR type = 'assistant' OR type = 'shell') ORDER BY time_created DESC, id DESC LIMIT 1"""
        return self._last(query, session) if self._has_v2 else None

    def messages_v1(self, session: str) -> Iterator[Placed]:
        parts: dict[object, list[object]] = {}
        # Parts are fetched last, so that no message is seen as finished without all of its own.
        messages = self._select("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", session)
        query = "SELECT id, message_id, data FROM part WHERE session_id = ? ORDER BY id"
        for part_id, owner, data in self._select(query, session):
            if part := _decoded(data):
                parts.setdefault(owner, []).append(part | {"id": text(part_id)})
            else:
                yield self._damaged("Part", part_id)
        for message_id, data in messages:
            # A prompt's summary is the whole turn's diff, added afterwards.
            info = {key: value for key, value in _decoded(data).items() if key != "summary" or value is True}
            entry = {"info": info | {"id": text(message_id)}, "parts": parts.get(message_id, [])}
            yield (f"#{message_id}", entry) if info else self._damaged("Message", message_id)

    def messages_v2(self, session: str) -> Iterator[Placed]:
        parts: dict[object, list[object]] = {}
        messages = self._select("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq", session)
        query = f"SELECT message_id, data FROM {_V2_PARTS} WHERE session_id = ? ORDER BY message_id, ordinal"
        for owner, data in self._select(query, session) if _V2_PARTS in self._names else ():
            if part := _decoded(data):
                parts.setdefault(owner, []).append(part)
            else:
                yield self._damaged("A part of message", owner)
        for message_id, kind, data in messages:
            if not (message := _decoded(data)):
                yield self._damaged("Message", message_id)
                continue
            if message_id in parts:
                message["content"] = parts[message_id]
            yield f"#{message_id}", message | {"id": text(message_id), "type": text(kind)}

    def _last(self, query: str, session: str) -> LastMessage | None:
        rows = self._select(query, session)
        return LastMessage(integer(rows[0][0]) or 0, text(rows[0][1])) if rows else None

    def _select(self, query: str, *parameters: str) -> list[Any]:
        return select(self._path, _READABLE, query, parameters)

    def _damaged(self, what: str, row_id: object) -> Placed:
        return damaged(f"{what} {text(row_id)[:40]} of {self._path.name}")


def _decoded(data: object) -> Json:
    return table(loads(data)) if isinstance(data, str | bytes) else {}
