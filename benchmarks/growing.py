"""Grows a log of any size by repeating smaller ones as further turns of one session."""

import re
import zlib
from collections.abc import Sequence
from itertools import chain, cycle
from pathlib import Path

_ID = re.compile(rb"((?<=toolu_)\w{8}|(?<=call_)[A-Za-z0-9]{8}(?=\w{8})|(?<=msg_)\w{8}|\b[0-9a-f]{8}(?=-[0-9a-f]{4}-))")
_SESSION = re.compile(rb'"sessionId": ?"[^"]*"')
_ONE_SESSION = b'"sessionId":"00000000-0000-4000-8000-000000000000"'


def grow(sources: Sequence[Path], size: int, target: Path) -> Path:
    """Whole copies, each with ids of its own, until there are `size` bytes. The sources are of one agent."""
    texts = [source.read_bytes().rstrip(b"\n") + b"\n" for source in sources]
    # Codex opens each session with this record.
    repeats = [
        b"".join(line for line in text.splitlines(True) if b'"type":"session_meta"' not in line) for text in texts
    ]
    first, *others = (_ID.split(text) for text in (texts[0], *repeats[1:], repeats[0]))
    with target.open("wb") as out:
        for copy, parts in enumerate(chain([first], cycle(others))):
            out.write(_SESSION.sub(_ONE_SESSION, _renamed(parts, copy)))
            if out.tell() >= size:
                break
    return target


def _renamed(parts: list[bytes], copy: int) -> bytes:
    """Every other part is an id."""
    return b"".join(b"%08x" % zlib.crc32(part, copy) if at % 2 else part for at, part in enumerate(parts))
