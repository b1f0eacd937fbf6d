"""What every kind of source offers, whether it is appended lines, a rewritten document, a folder or a database."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from replay.parsers.events import Json, Notice, Raw

Record = tuple[Json, Raw]
SAMPLE_RECORDS = 24


class Fingerprint(NamedTuple):
    name: str
    # How to arrive at `sha256` again. "prefix": the file's first `size` bytes, after any decompression.
    # "records": the SHA-256 digests, joined, of the session's first `size` entries as compact JSON.
    scheme: str
    size: int
    sha256: str


class Source(ABC):
    path: Path

    @classmethod
    @abstractmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        """None if `path` is not this kind of source. `session` chooses one from a store that holds several."""

    @abstractmethod
    def sample(self) -> list[Json]:
        """The first few records, to recognise the format by. Does not move the reading position."""

    @abstractmethod
    def refresh(self) -> None:
        """Take note of what has changed on disk. Raises LogRewritten if reading cannot simply carry on."""

    @abstractmethod
    def read(self, final: bool) -> Iterator[Record | Notice]:
        """Records that are new or revised. The caller may drop the iterator at any point and lose nothing.

        `final` says that the writer has stopped, so that a half-written record will not be completed.
        """

    @property
    @abstractmethod
    def progress(self) -> tuple[int, int]:
        """Bytes done, and bytes in all."""

    @abstractmethod
    def fingerprint(self, size: int | None = None) -> Fingerprint:
        """Of what has been read; or, given an earlier fingerprint's size, of as much as that one covered."""

    @property
    def folder(self) -> Path:
        """Where a change to this source shows."""
        return self.path.parent

    @property
    def modified(self) -> float:
        return self.path.stat().st_mtime

    def extract(self) -> tuple[str, bytes] | None:
        """From a store of several sessions, this one alone: the name and content of a file that reads the same."""
        return None

    def sessions(self) -> Iterator[Self]:
        """A source for each main session in the same store, the newest first."""
        yield self
