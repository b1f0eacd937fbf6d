"""The one way that log text reaches the screen."""

from collections.abc import Callable
from re import Match

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.text.masking import is_learnable, masked
from replay.text.opaque import opaque_spans
from replay.text.sanitising import visible, without_identity

_LINE_LENGTH = 300
# Text is masked before it is cut, with this much to spare, as half a secret is not recognised.
_MARGIN = 1024
# A line longer than this is handled a piece at a time.
PIECE = 2000
_CUT_STRIDE = 125
_CHUNK = regex(r"\S{6,}")
_PART = regex(r"""(?:\[masked\])|([^/.,"'`()-][^/.,"'`()]*)""")


class DisplayMask(Struct, eq=False):
    hide: Callable[[str], str]
    # Hide home folders, e-mail addresses and opaque tokens too, for a shared screen.
    anonymous: bool = False
    # The reviewer asked to see secrets. Control characters are still spelled out.
    lifted: bool = False
    # The rest of the log may yet show any unusual word to be a secret.
    loading: bool = False

    def __call__(self, text: str) -> str:
        """The result has as many lines as `text`."""
        text = visible(text)
        if self.lifted:
            return text
        text = self.hide(text)
        if self.loading:
            text = _CHUNK.sub(_withheld_if_unusual, text)
        return masked(without_identity(text), opaque_spans) if self.anonymous else text

    def line(self, text: str, length: int = _LINE_LENGTH, *, line_break: str = " ") -> str:
        """The start of `text` as one line."""
        text = text.lstrip()
        line = " ".join(self(text[: length + _MARGIN]).strip().replace("\n", line_break).split())
        return line if len(line) <= length and len(text) <= length + _MARGIN else line[:length] + "…"

    def piece(self, line: str, index: int) -> str:
        """About `PIECE` characters of a long line. The pieces add up to the whole, and no secret spans two."""
        return self(line[self._cut(line, index) : self._cut(line, index + 1)])

    def _cut(self, line: str, index: int) -> int:
        ideal = index * PIECE
        if not 0 < ideal < len(line):
            return ideal
        start, end = ideal - _MARGIN, ideal + PIECE + _MARGIN
        whole = self(line[start:end])
        cuts = range(ideal, ideal + PIECE, _CUT_STRIDE)
        return next((at for at in cuts if self(line[start:at]) + self(line[at:end]) == whole), ideal + PIECE)


def _withheld_if_unusual(chunk: Match[str]) -> str:
    """Short words, and paths that are made of them, are never masked later."""
    is_plain = not any(is_learnable(part.rstrip(":;!?")) for part in _PART.findall(chunk[0]))
    return chunk[0] if is_plain else "░" * len(chunk[0])
