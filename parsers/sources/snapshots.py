"""Logs whose records are rewritten in place, so that following one means reading it again and seeing what differs.

They all give the same shape: a head that describes the session, its entries in order, and the head again as a tail,
for what can only be said after the last entry.
"""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import orjson

from replay.parsers.errors import LogRewritten
from replay.parsers.events import Json, Notice
from replay.parsers.limits import TooDeep
from replay.parsers.sources.base import SAMPLE_RECORDS, Fingerprint, Record, Source

# The field that says where a record is: HEAD, TAIL or an entry's position.
PLACE = "$at"
HEAD, TAIL = "head", "tail"

Placed = tuple[str, Json] | Notice


class Held(NamedTuple):
    data: bytes

    def read(self) -> bytes:
        return self.data


class SnapshotSource(Source):
    def __init__(self, path: Path) -> None:
        self.path = path
        self._digests: dict[str, bytes] = {}
        self._pending: Iterator[Record | Notice] = iter(())
        self._stamp: object = None
        self._bytes_read = 0

    @abstractmethod
    def snapshot(self, final: bool) -> Iterable[Placed]:
        """Every record as it is now; or nothing, if the log is caught half written."""

    def watched(self) -> list[Path]:
        """The files and folders of which one changes whenever the log does."""
        return [self.path]

    def sample(self) -> list[Json]:
        placed = islice(self.snapshot(final=True), SAMPLE_RECORDS)
        return [each[1] | {PLACE: each[0]} for each in placed if not isinstance(each, Notice)]

    def refresh(self) -> None:
        """Changes are looked for while reading."""

    def read(self, final: bool) -> Iterator[Record | Notice]:
        # Not `yield from`, which would close what is pending when the caller stops early.
        while record := next(self._pending, None):
            yield record
        if (stamp := (self._states(), final)) != self._stamp:
            self._stamp, self._pending = stamp, self._changes(final)
            while record := next(self._pending, None):
                yield record

    @property
    def progress(self) -> tuple[int, int]:
        total = sum(size for _, size in self._states())
        return total if TAIL in self._digests else min(self._bytes_read, total), total

    def fingerprint(self, size: int | None = None) -> Fingerprint:
        """Of the entries alone, as heads hold running totals."""
        digests: Iterable[tuple[str, bytes]] = self._digests.items()
        if size is not None:
            fresh = (each for each in self.snapshot(final=True) if not isinstance(each, Notice))
            digests = ((place, hashlib.sha256(_encode(record)).digest()) for place, record in fresh)
        entries = list(islice((digest for place, digest in digests if place not in (HEAD, TAIL)), size))
        return Fingerprint(self.path.name, "records", len(entries), hashlib.sha256(b"".join(entries)).hexdigest())

    def _changes(self, final: bool) -> Iterator[Record | Notice]:
        places, anything_new = set(), False
        for placed in self.snapshot(final):
            if isinstance(placed, Notice):
                yield placed
                continue
            place, record = placed
            places.add(place)
            if place == TAIL and not places.issuperset(self._digests):
                raise LogRewritten(f"{self.path} was rewritten while it was being read. Open it again.")
            data = _encode(record)
            digest = hashlib.sha256(data).digest()
            if self._digests.get(place) != digest or (place == TAIL and anything_new):
                self._digests[place], anything_new = digest, True
                self._bytes_read += len(data)
                yield record | {PLACE: place}, Held(data)

    def _states(self) -> list[tuple[int, int]]:
        return [
            (state.st_mtime_ns, state.st_size) for path in self.watched() if path.exists() and (state := path.stat())
        ]


def framed(head: Json, entries: Iterable[object], name: str) -> Iterator[Placed]:
    yield HEAD, head
    for index, entry in enumerate(entries):
        yield (str(index), entry) if isinstance(entry, dict) else damaged(f"Entry {index + 1} of {name}")
    yield TAIL, head


def damaged(what: str) -> Notice:
    message = f"{what} is damaged. It could not be read."
    return Notice(id=message, kind="damaged", message=message)


def _encode(record: Json) -> bytes:
    try:
        return orjson.dumps(record)
    except orjson.JSONEncodeError:
        raise TooDeep from None
