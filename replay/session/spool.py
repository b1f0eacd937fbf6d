"""Large text kept on disk, so that memory follows the number of steps and not the size of the log."""

import hashlib
import tempfile
import threading
import weakref

from msgspec import Struct

# Shorter text costs less to keep than to fetch.
_INLINE_LENGTH = 128
_WRITE_BYTES = 1 << 18
# What was just written or read is most often what is wanted next, as with a file that is being edited.
_RECENT_LENGTH = 1 << 19


def encode(text: str) -> bytes:
    """Files need not be UTF-8, and their bytes have to survive the round trip for digests to hold."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half a character, as an escape in a script or a hook's JSON can spell
        return text.encode("utf-8", "replace")


def decode(data: bytes | bytearray) -> str:
    return data.decode("utf-8", "surrogateescape")


class Body(Struct, frozen=True, gc=False):
    """A piece of text that is fetched each time it is asked for."""

    inline: str = ""
    spool: "Spool | None" = None
    offset: int = 0
    size: int = 0

    @property
    def text(self) -> str:
        return self.spool.text(self.offset, self.size) if self.spool else self.inline

    @property
    def sha256(self) -> str:
        data = self.spool.read(self.offset, self.size) if self.spool else encode(self.inline)
        return hashlib.sha256(data).hexdigest()


EMPTY = Body()


class Spool:
    """A private, nameless temporary file. It also keeps the evidence whole if the log is later cut or replaced."""

    def __init__(self) -> None:
        # Unbuffered, so that a forked copy can read and add to it without upsetting this one's position.
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (lives as long as any Body does)
        self._written, self._pending = 0, bytearray()
        # By offset. When `_recent` is full it takes the place of `_older`.
        self._recent: dict[int, str] = {}
        self._older: dict[int, str] = {}
        self._room = _RECENT_LENGTH
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, text: str, data: bytes | None = None) -> Body:
        """`data` is the text encoded, if that is at hand."""
        if len(text) <= _INLINE_LENGTH:
            return Body(text, None, 0, len(text))
        data = data or encode(text)
        with self._lock:
            offset = self._written + len(self._pending)
            self._pending += data
            if len(self._pending) >= _WRITE_BYTES:
                self._write()
        self._remember(offset, text)
        return Body("", self, offset, len(data))

    def text(self, offset: int, size: int) -> str:
        if (text := self._recent.get(offset) or self._older.get(offset)) is None:
            self._remember(offset, text := decode(self.read(offset, size)))
        return text

    def read(self, offset: int, size: int) -> bytes | bytearray:
        with self._lock:
            if (start := offset - self._written) >= 0:
                return self._pending[start : start + size]
            self._file.seek(offset)
            return self._file.read(size)

    def _remember(self, offset: int, text: str) -> None:
        self._recent[offset] = text
        self._room -= len(text)
        if self._room < 0:
            self._older, self._recent, self._room = self._recent, {}, _RECENT_LENGTH

    def _write(self) -> None:
        self._file.seek(self._written)
        if self._file.write(self._pending) != len(self._pending):
            raise OSError(f"There is no room left in {tempfile.gettempdir()}. Free some, or set TMPDIR.")
        self._written += len(self._pending)
        self._pending.clear()
