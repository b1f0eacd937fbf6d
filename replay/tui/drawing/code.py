"""Long text, masked and coloured a few lines at a time as it comes into view."""

import posixpath
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from replay.tui.drawing.blocks import Block, Item
from replay.tui.drawing.spans import Row, Span, under, wrap
from replay.tui.drawing.veil import PIECE, Veil

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_CHUNK = 16
# Lines on each side of a chunk that the masker sees too: a private key is only recognised whole.
_MARGIN = 56
# Lexers are slow on long lines, and some backtrack.
_LONGEST_COLOURED = 400
_TAB = 4
_ROLES = {
    "Comment": "comment",
    "Keyword": "keyword",
    "Keyword.Type": "type",
    "Keyword.Constant": "number",
    "Operator.Word": "keyword",
    "Literal.String": "string",
    "Literal.String.Backtick": "type",
    "Literal.Number": "number",
    "Name.Function": "name",
    "Name.Tag": "name",
    "Name.Attribute": "name",
    "Name.Decorator": "name",
    "Name.Class": "type",
    "Name.Builtin": "type",
    "Generic.Heading": "strong",
    "Generic.Subheading": "strong",
    "Generic.Strong": "strong",
}
_NAMED_IN_FULL = frozenset({"CMakeLists.txt"})


def lexer_for(path: str) -> "Lexer | None":
    name = posixpath.basename(path)
    extension = posixpath.splitext(name)[1]
    return _lexer(f"file{extension}" if extension and name not in _NAMED_IN_FULL else name)


@cache
def _lexer(name: str) -> "Lexer | None":
    from pygments.lexers import find_lexer_class_for_filename

    found = find_lexer_class_for_filename(name)
    # Markdown would otherwise load a lexer for each kind of code that it quotes.
    return found(handlecodeblocks=False) if found else None


@lru_cache(512)
def _role(token: tuple[str, ...]) -> str:
    names = (".".join(token[:length]) for length in range(len(token), 0, -1))
    return next((_ROLES[name] for name in names if name in _ROLES), "")


class Source:
    """`lines` have no line endings. `language` is a file name."""

    def __init__(self, lines: Sequence[str], veil: Veil, language: str = "") -> None:
        self.lines, self._veil, self._language = lines, veil, language
        self._chunks: dict[int, list[Row]] = {}

    def row(self, index: int) -> Row:
        """Only the first piece of a long line."""
        chunk, offset = divmod(index, _CHUNK)
        if chunk not in self._chunks:
            self._chunks[chunk] = self._draw(chunk * _CHUNK)
        if len(line := self.lines[index]) > PIECE:
            return [Span(self._veil.piece(line, 0).expandtabs(_TAB))]
        return self._chunks[chunk][offset]

    def _draw(self, start: int) -> list[Row]:
        lead = min(start, _MARGIN)
        lines = (line if len(line) <= PIECE else "" for line in self.lines[start - lead : start + _CHUNK + _MARGIN])
        shown = self._veil("\n".join(lines)).expandtabs(_TAB).split("\n")
        lexer = lexer_for(self._language) if self._language else None
        if not lexer:
            return [[Span(line)] for line in shown[lead : lead + _CHUNK]]
        first = _top_level(shown, lead, 0 if start <= _MARGIN else lead)
        return _coloured(tuple(shown[first : lead + _CHUNK]), lexer)[lead - first :]


def _top_level(lines: Sequence[str], index: int, otherwise: int) -> int:
    """Lexing from the last unindented paragraph seldom starts inside a string or a comment."""
    paragraphs = [at for at in range(index, 0, -1) if lines[at].strip() and not lines[at - 1].strip()]
    return next(
        (at for at in paragraphs if not lines[at][0].isspace()), otherwise and next(iter(paragraphs), otherwise)
    )


@lru_cache(256)
def _coloured(lines: tuple[str, ...], lexer: "Lexer") -> list[Row]:
    text = "".join(line + "\n" if len(line) <= _LONGEST_COLOURED else "\n" for line in lines)
    rows: list[Row] = [[]]
    for _, token, value in lexer.get_tokens_unprocessed(text):
        role = _role(token)
        for count, piece in enumerate(value.split("\n")):
            if count:
                rows.append([])
            if rows[-1] and (rows[-1][-1].role == role or piece.isspace()):
                rows[-1][-1] = Span(rows[-1][-1].text + piece, rows[-1][-1].role)
            elif piece:
                rows[-1].append(Span(piece, role))
    rows += [[] for _ in range(len(lines) - len(rows))]
    # Whatever a lexer drops or alters is shown uncoloured instead.
    return [
        row if "".join(span.text for span in row) == line else [Span(line)]
        for row, line in zip(rows, lines, strict=False)
    ]


class TextLine(NamedTuple):
    # As in the log: unmasked.
    text: str


class Text(Block):
    """Log text of any length, wrapped, with an item for each line, or for each piece of a long one."""

    def __init__(self, text: str, veil: Veil, language: str = "", role: str = "") -> None:
        self._text, self._veil, self._language, self._role = text, veil, language, role

    def __len__(self) -> int:
        return self._starts[-1]

    def item(self, index: int, width: int) -> Item:
        number = bisect_right(self._starts, index) - 1
        if piece := index - self._starts[number]:
            row = [Span(self._veil.piece(self._source.lines[number], piece).expandtabs(_TAB))]
        else:
            row = self._source.row(number)
        return Item(wrap(under(row, self._role) if self._role else row, width), TextLine(self._source.lines[number]))

    def find(self, word: str) -> int | None:
        """The first item that holds `word`, which is in lower case."""
        for start, line in zip(self._starts, self._source.lines, strict=False):
            if (offset := line.lower().find(word)) >= 0:
                return start + min(offset, len(line) - 1) // PIECE
        return None

    @cached_property
    def _source(self) -> Source:
        lines = self._text.replace("\r\n", "\n").rstrip("\r\n").split("\n")
        return Source(lines, self._veil, self._language)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((ceil(len(line) / PIECE) or 1 for line in self._source.lines), initial=0))
