"""A log that is one JSON value, which its agent writes out whole each time."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from replay.parsers.decoding import loads
from replay.parsers.events import Json, Notice
from replay.parsers.fields import items, table
from replay.parsers.limits import MIB
from replay.parsers.patterns import regex
from replay.parsers.sources.base import Record
from replay.parsers.sources.files import open_content, read_whole
from replay.parsers.sources.snapshots import HEAD, PLACE, TAIL, Placed, SnapshotSource, damaged, framed

# The field of a head that says which list its entries are from.
LIST = "$list"
_LISTS = ("steps", "trajectory", "messages", "history", "items")
_NEXT_RECORD = regex(rb"\}\s*+(?<=\n)\{")


class DocumentSource(SnapshotSource):
    def __init__(self, path: Path, root: object) -> None:
        super().__init__(path)
        self._root, self._loaded = root, self._states()

    @classmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        if path.is_file() and opens_a_document(open_content(path).peek(0, MIB)):
            root = loads(read_whole(path))
            return None if root is None else cls(path, root)
        return None

    def snapshot(self, final: bool) -> Iterable[Placed]:
        states = self._states()
        if states and states != self._loaded:
            if (root := loads(read_whole(self.path))) is None:
                return [damaged(f"The latest version of {self.path.name}")] if final else []
            self._root, self._loaded = root, states
        return records_of(self._root, self.path.name)


class ListSource(DocumentSource):
    """A list of records that could as well be one to a line. They are read as such, with no head or tail."""

    @classmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        is_list = path.is_file() and _without_margin(open_content(path).peek(0, MIB)).startswith(b"[")
        return super().open(path, session) if is_list else None

    def read(self, final: bool) -> Iterator[Record | Notice]:
        for record in super().read(final):
            if isinstance(record, Notice) or record[0].pop(PLACE) not in (HEAD, TAIL):
                yield record


def opens_a_document(start: bytes) -> bool:
    """As opposed to a record on each line, or to anything that is not JSON."""
    start = _without_margin(start)
    return start.startswith((b"{", b"[")) and not _NEXT_RECORD.search(start)


def records_of(root: object, name: str) -> Iterator[Placed]:
    fields: Json = table(root)
    chosen = next((key for key in _LISTS if type(fields.get(key)) is list), "")
    head = {key: value for key, value in fields.items() if key != chosen} | {LIST: chosen}
    return framed(head, items(fields[chosen] if chosen else root), name)


def _without_margin(start: bytes) -> bytes:
    return start.removeprefix(codecs.BOM_UTF8).lstrip()
