"""Long text, masked and coloured a few lines at a time as it comes into view."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain, repeat
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from replay.tui.drawing.blocks import Block, Item
from replay.tui.drawing.display_mask import PIECE, DisplayMask
from replay.tui.drawing.spans import Row, Span, divide, hang, text_of, under, wrap

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# How many lines are masked at once.
_RUN = 64
# Lines on each side of those that the masker sees too: a private key is only recognised whole.
_MARGIN = 56
# Lexers are slow on long lines, and some backtrack.
_LONGEST_COLOURED = 400
_TAB = 4
# Indentation, after the line number that a reading tool may have put in front.
_INDENT = re.compile(r" *+(?:\d++[→:| ] *)?")
_STANDS_ALONE = re.compile(r"""\w(?:(?!\"\"\"|\'\'\'|/\*|<<)[^`]){0,200}[\w)\];"']""")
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

    def __init__(self, lines: Sequence[str], mask: DisplayMask, language: str = "") -> None:
        self.lines, self._mask, self._language = lines, mask, language
        self._rows: dict[int, Row] = {}
        # The lines that `_pending` has yet to give.
        self._ahead = range(0)
        self._pending: Iterator[Row] = iter(())

    def row(self, index: int) -> Row:
        """Only the first piece of a long line."""
        if len(line := self.lines[index]) > PIECE:
            return [Span(self._mask.piece(line, 0).expandtabs(_TAB))]
        if index not in self._rows:
            first = self._top_level(index) if self._language else index
            if index not in self._ahead or self._ahead.start < first:
                self._begin(range(first, index + _RUN))
            for number in range(self._ahead.start, index + 1):
                self._rows.setdefault(number, next(self._pending))
            self._ahead = range(index + 1, self._ahead.stop)
        return self._rows[index]

    def _begin(self, run: range) -> None:
        lead = min(run.start, _MARGIN)
        lines = (line if len(line) <= PIECE else "" for line in self.lines[run.start - lead : run.stop + _MARGIN])
        shown = self._mask("\n".join(lines)).expandtabs(_TAB).split("\n")[lead:]
        lexer = lexer_for(self._language) if self._language else None
        self._ahead, self._pending = run, _coloured(shown, lexer) if lexer else ([Span(line)] for line in shown)

    def _top_level(self, index: int) -> int:
        """Lexing from the last unindented paragraph seldom starts inside a string or a comment."""
        lines, reach = self.lines, range(index, max(0, index - _MARGIN), -1)
        paragraphs = [at for at in reach if lines[at].strip() and not lines[at - 1].strip()]
        otherwise = 0 if index <= _MARGIN else next(iter(paragraphs), index)
        first = next((at for at in paragraphs if not lines[at][0].isspace()), otherwise)
        # A table of one-line statements has no paragraphs, and nothing in it runs on to the next line.
        return index if all(map(_STANDS_ALONE.fullmatch, lines[first : index + 1])) else first


def _coloured(lines: Sequence[str], lexer: "Lexer") -> Iterator[Row]:
    """Lexes only as far as it is asked to. Whatever a lexer drops or alters is shown uncoloured instead."""
    text = "".join(line + "\n" if len(line) <= _LONGEST_COLOURED else "\n" for line in lines)
    for line, row in zip(lines, chain(_lexed(text, lexer), repeat([])), strict=False):
        yield row if text_of(row) == line else [Span(line)]


def _lexed(text: str, lexer: "Lexer") -> Iterator[Row]:
    row: Row = []
    for _, token, value in lexer.get_tokens_unprocessed(text):
        role = _role(token)
        for count, piece in enumerate(value.split("\n")):
            if count:
                yield row
                row = []
            if row and (row[-1].role == role or piece.isspace()):
                row[-1] = Span(row[-1].text + piece, row[-1].role)
            elif piece:
                row.append(Span(piece, role))


def _wrap_under_indent(row: Row, width: int) -> list[Row]:
    indent = _INDENT.match(text_of(row), 0, width)
    if not indent or not 0 < indent.end() <= width // 2:
        return wrap(row, width)
    lead, rest = divide(row, [indent.end()])
    return hang(lead, rest, width)


class TextLine(NamedTuple):
    # As in the log: unmasked.
    text: str


class Text(Block):
    """Log text of any length, wrapped, with an item for each line, or for each piece of a long one."""

    def __init__(self, text: str, mask: DisplayMask, language: str = "", role: str = "") -> None:
        self._text, self._mask, self._language, self._role = text, mask, language, role

    def __len__(self) -> int:
        return self._starts[-1]

    def item(self, index: int, width: int) -> Item:
        number = bisect_right(self._starts, index) - 1
        if piece := index - self._starts[number]:
            row = [Span(self._mask.piece(self._source.lines[number], piece).expandtabs(_TAB))]
        else:
            row = self._source.row(number)
        row = under(row, self._role) if self._role else row
        rows = wrap(row, width) if piece else _wrap_under_indent(row, width)
        return Item(rows, TextLine(self._source.lines[number]))

    def find(self, word: str) -> int | None:
        """The first item that holds `word`, which is in lower case."""
        for start, line in zip(self._starts, self._source.lines, strict=False):
            if (offset := line.lower().find(word)) >= 0:
                return start + min(offset, len(line) - 1) // PIECE
        return None

    @cached_property
    def _source(self) -> Source:
        lines = self._text.replace("\r\n", "\n").rstrip("\r\n").split("\n")
        return Source(lines, self._mask, self._language)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((ceil(len(line) / PIECE) or 1 for line in self._source.lines), initial=0))
