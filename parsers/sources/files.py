"""The bytes of a file that only grows, plain or compressed."""

import os
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Protocol

from xxhash import xxh3_64

from replay.parsers.errors import LogRewritten, UnusableLog
from replay.parsers.limits import DOCUMENT_BYTES, MIB, UNPACKED_BYTES
from replay.parsers.sources.shared_open import open_shared

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# How much of each end is compared on every refresh. A change in between shows in the time, or when hashing.
_EDGE = 16384
# A kilobyte of zstd expands to 32 MiB at most, so the limit is checked before memory is spent.
_PACKED_STEP = 1024


class Content(Protocol):
    """Bytes that are taken once, in order, and can be looked at again by position."""

    def take(self, size: int) -> bytes: ...
    def peek(self, offset: int, size: int) -> bytes: ...
    def refresh(self, thorough: bool = False) -> None: ...
    def progress(self, offset: int) -> tuple[int, int]: ...
    def is_cut(self) -> bool: ...


def open_content(path: Path) -> Content:
    file = GrowingFile(path)
    return ZstdFile(file) if file.peek(0, len(_ZSTD_MAGIC)) == _ZSTD_MAGIC else file


def read_whole(path: Path) -> bytes:
    content = open_content(path)
    if content.peek(DOCUMENT_BYTES, 1):
        raise UnusableLog(
            f"{path} has to be read whole, and is over the limit of {DOCUMENT_BYTES // MIB} MiB for that."
        )
    return b"".join(pieces(content, DOCUMENT_BYTES))


def pieces(content: Content, size: int) -> Iterator[bytes]:
    """The first `size` bytes, or as many as there are."""
    offset = 0
    while offset < size and (piece := content.peek(offset, min(MIB, size - offset))):
        offset += len(piece)
        yield piece


class _Handle:
    """An open file, shared between the thread that loads a log and the one that shows its records."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self._lock = threading.Lock()
        weakref.finalize(self, file.close)

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self.file.seek(offset)
            return self.file.read(size)

    def append(self, data: bytes) -> None:
        with self._lock:
            self.file.seek(0, os.SEEK_END)
            self.file.write(data)


class GrowingFile:
    """Kept open, so that moving or deleting the file changes nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._handle = _Handle(open_shared(path))
        self._state = os.fstat(self._handle.file.fileno())
        self._taken, self._checksum = 0, xxh3_64()
        self._first = self._last = b""

    def take(self, size: int) -> bytes:
        data = self._handle.read(self._taken, size)
        self._taken += len(data)
        self._checksum.update(data)
        self._first += data[: _EDGE - len(self._first)]
        self._last = (data if len(data) >= _EDGE else self._last + data)[-_EDGE:]
        return data

    def peek(self, offset: int, size: int) -> bytes:
        return self._handle.read(offset, size)

    def refresh(self, thorough: bool = False) -> None:
        earlier, self._state = self._state, os.fstat(self._handle.file.fileno())
        touched = self._state.st_mtime_ns != earlier.st_mtime_ns and self._state.st_size <= earlier.st_size
        if (
            self._is_replaced()
            or self.peek(0, len(self._first)) != self._first
            or self.peek(self._taken - len(self._last), len(self._last)) != self._last
            or ((thorough or touched) and self._present_checksum() != self._checksum.intdigest())
        ):
            raise LogRewritten(f"{self.path} was rewritten while it was being read. Open it again.")

    def progress(self, offset: int) -> tuple[int, int]:
        return offset, max(offset, self._state.st_size)

    def is_cut(self) -> bool:
        return False

    def _is_replaced(self) -> bool:
        try:
            return not os.path.samestat(self.path.stat(), self._state)
        except OSError:
            return False

    def _present_checksum(self) -> int:
        checksum = xxh3_64()
        for piece in pieces(self, self._taken):
            checksum.update(piece)
        return checksum.intdigest()


class ZstdFile:
    """Unpacked on demand into a nameless temporary file, from which records can be read again."""

    def __init__(self, packed: GrowingFile) -> None:
        import tempfile

        import zstandard

        self._packed = packed
        self._unpacked = _Handle(tempfile.TemporaryFile())  # noqa: SIM115
        self._decompressor = zstandard.ZstdDecompressor()
        self._frame = self._decompressor.decompressobj()
        self._consumed = self._size = self._taken = 0
        self._corrupt = False

    def take(self, size: int) -> bytes:
        data = self.peek(self._taken, size)
        self._taken += len(data)
        return data

    def peek(self, offset: int, size: int) -> bytes:
        while self._size < offset + size and not self._corrupt and (data := self._packed.take(_PACKED_STEP)):
            self._consumed += len(data)
            self._unpack(data)
        return self._unpacked.read(offset, size)

    def refresh(self, thorough: bool = False) -> None:
        self._packed.refresh(thorough)

    def progress(self, offset: int) -> tuple[int, int]:
        return self._packed.progress(self._consumed * offset // max(self._size, 1))

    def is_cut(self) -> bool:
        return self._corrupt or not self._frame.eof

    def _unpack(self, data: bytes) -> None:
        import zstandard

        while data:
            if self._frame.eof:
                self._frame = self._decompressor.decompressobj()
            try:
                unpacked = self._frame.decompress(data)
            except zstandard.ZstdError:
                self._corrupt = True
                return
            if self._size + len(unpacked) > UNPACKED_BYTES:
                raise UnusableLog(f"{self._packed.path} unpacks to more than the limit of {UNPACKED_BYTES // MIB} MiB.")
            self._unpacked.append(unpacked)
            self._size += len(unpacked)
            data = self._frame.unused_data
