"""A log of JSON records, one to a line, that is only ever appended to."""

import codecs
from collections import deque
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Self

import orjson
from msgspec import Struct

from replay.parsers.decoding import salvage
from replay.parsers.errors import UnusableLog
from replay.parsers.events import Json, Notice
from replay.parsers.limits import LINE_BYTES, MIB, SHORT_LINES, check_values
from replay.parsers.sources.base import SAMPLE_RECORDS, Fingerprint, Record, Source
from replay.parsers.sources.files import Content, open_content, pieces

_CHUNK = 1 << 16
_SAMPLE_LINES = 200
_DAMAGE_NOTICES = 20
_SHORTEST_RECORD = 32


class Span(Struct, gc=False):
    content: Content
    offset: int
    size: int

    def read(self) -> bytes:
        return self.content.peek(self.offset, self.size)


class LineSource(Source):
    def __init__(self, path: Path, end: int | None = None) -> None:
        """`end` is where the log stops counting, as when another session forked from it there."""
        self.path = path
        self._end = end
        self._content = open_content(path)
        # Fetched and not yet read, each with its line ending; then the start of one that runs past what was fetched.
        self._lines: deque[bytes] = deque()
        self._held = bytearray()
        self._offset = self._fetched = self._lines_fetched = self._line = self._damaged = 0
        self._salvaged: deque[Record | Notice] = deque()
        self._reported: set[str] = set()

    @classmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        return cls(path) if path.is_file() else None

    def sample(self, limit: int = SAMPLE_RECORDS) -> list[Json]:
        reader = LineSource(self.path)
        records = []
        for line in islice(filter(bytes.strip, reader._lines_to_the_end()), _SAMPLE_LINES):
            records += salvage(line)[0]
            if len(records) >= limit:
                break
        return records

    def refresh(self) -> None:
        self._content.refresh()

    def read(self, final: bool) -> Iterator[Record | Notice]:
        content, lines, salvaged = self._content, self._lines, self._salvaged
        while True:
            while salvaged:
                yield salvaged.popleft()
            if not (lines or self._fetch()):
                break
            line, start = lines.popleft(), self._offset
            size = len(line) - 1
            self._offset = start + size + 1
            self._line += 1
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError:
                record = None
            if type(record) is dict:
                yield record, Span(content, start, size)
            elif line.removeprefix(codecs.BOM_UTF8).strip():
                self._keep(*salvage(line[:-1]), Span(content, start, size), self._line)
        if final:
            self._read_unterminated()
            while salvaged:
                yield salvaged.popleft()

    @property
    def progress(self) -> tuple[int, int]:
        done, total = self._content.progress(self._offset if self._lines else self._offset + len(self._held))
        return done, done if self._fetched == self._end and not self._lines else total

    def fingerprint(self, size: int | None = None) -> Fingerprint:
        import hashlib

        digest, hashed = hashlib.sha256(), 0
        for piece in pieces(self._content, self._offset if size is None else size):
            digest.update(piece)
            hashed += len(piece)
        if size is None:
            self._content.refresh(thorough=True)
        return Fingerprint(self.path.name.removesuffix(".zst"), "prefix", hashed, digest.hexdigest())

    def _fetch(self) -> bool:
        """Whether there is another whole line."""
        lines, held = self._lines, self._held
        while not lines:
            if len(held) > LINE_BYTES:
                raise UnusableLog(f"{self.path} has a line longer than the limit of {LINE_BYTES // MIB} MiB.")
            chunk = self._content.take(_CHUNK if self._end is None else min(_CHUNK, self._end - self._fetched))
            if not chunk:
                return False
            self._fetched += len(chunk)
            found = BytesIO(chunk).readlines()
            rest = b"" if chunk.endswith(b"\n") else found.pop()
            if found and held:
                found[0] = b"".join((held, found[0]))
                held.clear()
                check_values(found[0])
            held += rest
            lines += found
            self._lines_fetched += len(found)
            if self._lines_fetched > max(SHORT_LINES, self._fetched // _SHORTEST_RECORD):
                raise UnusableLog(f"{self.path} has more than {SHORT_LINES:,} lines that are too short to be records.")
        return True

    def _lines_to_the_end(self) -> Iterator[bytes]:
        while self._fetch():
            yield self._lines.popleft()[:-1]
        yield bytes(self._held)

    def _read_unterminated(self) -> None:
        line = bytes(self._held)
        if line.removeprefix(codecs.BOM_UTF8).strip():
            records, damaged = salvage(line)
            if (records and (not damaged or line.startswith(b"{"))) or b"\0" in line:
                self._keep(records, damaged, Span(self._content, self._offset, len(line)), self._line + 1)
                self._offset += len(line)
                self._held.clear()
            else:
                self._report("incomplete", f"Line {self._line + 1} of {self.path.name} stops in mid-record.")
        if self._end is None and self._content.is_cut():
            self._report("damaged", f"{self.path.name} is cut short or corrupt, so its end could not be unpacked.")

    def _keep(self, records: list[Json], damaged: bool, span: Span, line: int) -> None:
        self._damaged += damaged
        if damaged and self._damaged > _DAMAGE_NOTICES:
            self._report("damaged", f"More than {_DAMAGE_NOTICES} lines of {self.path.name} are damaged.")
        elif damaged:
            outcome = "Its whole records were read, but some may be lost." if records else "It could not be read."
            self._report("damaged", f"Line {line} of {self.path.name} is damaged. {outcome}")
        self._salvaged.extend((record, span) for record in records)

    def _report(self, kind: str, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            self._salvaged.append(Notice(id=message, kind=kind, message=message))
