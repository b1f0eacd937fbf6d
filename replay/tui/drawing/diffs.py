"""One file's diff, unified or side by side."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, zip_longest
from typing import NamedTuple

from replay.parsers.file_ops import Hunk
from replay.session.steps import Action
from replay.tui.drawing.blocks import Block, Item
from replay.tui.drawing.code import Source
from replay.tui.drawing.spans import (
    Row,
    Span,
    cells,
    clip_start,
    emphasise,
    fill,
    hang,
    spread,
    text_of,
    width_of,
    wrap,
)
from replay.tui.drawing.veil import PIECE, Veil
from replay.worktree.diff import Certainty, FileDiff, Line, changed_blocks, numbered
from replay.worktree.tracing import Trace

SIDE_BY_SIDE_WIDTH = 70
_WORD = re.compile(r"\w+|\s+|.")
# Lines that have less than this in common are different lines, and emphasis would only be noise.
_ALIKE = 0.4
_SIGNS = {"+": ("added", "good"), "-": ("removed", "bad"), " ": ("", "muted")}
_CERTAINTY = {
    Certainty.EXACT: ("muted", ""),
    Certainty.INFERRED: ("medium", "The content is known from later evidence, and this step can explain it."),
    Certainty.PARTIAL: ("medium", "Only parts of this change are known."),
    Certainty.UNKNOWN: ("bad", "The file changed, or may have. The log does not show how."),
}


class DiffLine(NamedTuple):
    path: str
    # None on the file's heading.
    line: Line | None = None
    # In the final diff, the step that wrote the line.
    author: Action | None = None
    final: bool = False


@dataclass(frozen=True)
class Margins:
    """What goes around a diff's lines."""

    # Given for the final diff, whose changed lines each show the step that wrote them.
    trace: Callable[[], Trace] | None = None
    step_digits: int = 3
    # Rows to put under a line, at a width.
    notes: Callable[[DiffLine, int], list[Row]] | None = None


class _Hunk:
    def __init__(self, hunk: Hunk, sources: Callable[[Hunk], tuple[Source, int, Source, int]]) -> None:
        self.hunk, self._sources = hunk, sources

    @cached_property
    def lines(self) -> list[Line]:
        """Numbered as positions in `sides`, even where the log does not place the hunk."""
        _, old_start, _, new_start = self.sides
        return list(numbered(self.hunk._replace(old_start=old_start, new_start=new_start)))

    @cached_property
    def sides(self) -> tuple[Source, int, Source, int]:
        return self._sources(self.hunk)

    @cached_property
    def pairs(self) -> list[tuple[int | None, int | None]]:
        """Indexes of the lines that go side by side."""
        signs = [line[:1] for line in self.hunk.lines]
        pairs: list[tuple[int | None, int | None]] = []
        for unchanged, indexes in groupby(range(len(signs)), lambda index: signs[index] == " "):
            run = list(indexes)
            removed, added = (run if unchanged else [at for at in run if signs[at] == sign] for sign in "-+")
            pairs += zip_longest(removed, added)
        return pairs

    @cached_property
    def _partners(self) -> dict[int, int]:
        changed = {old: new for old, new in self.pairs if old is not None and new is not None and old != new}
        return changed | {new: old for old, new in changed.items()}

    def line(self, index: int) -> Line:
        """With the numbers that it has in the file."""
        line, (_, old_start, _, new_start) = self.lines[index], self.sides
        old, new = self.hunk.old_start, self.hunk.new_start
        return line._replace(
            old=line.old - old_start + old if line.old and old is not None else None,
            new=line.new - new_start + new if line.new and new is not None else None,
        )

    def code(self, index: int) -> Row:
        row, line = self._plain(index), self.lines[index]
        if len(line.text) > PIECE + 1:
            return [*row, Span(f" … {len(line.text):,} characters in all: r shows the whole line", "medium")]
        if (partner := self._partners.get(index)) is None:
            return row
        role = f"{_SIGNS[line.sign][0]}-word"
        row = emphasise(row, _changed_words(text_of(row), text_of(self._plain(partner))), role)
        if (ending := _ending(line.text)) != _ending(self.lines[partner].text) and ending:
            row.append(Span(ending, f"muted {role}"))
        return row

    def _plain(self, index: int) -> Row:
        line, (old, _, new, _) = self.lines[index], self.sides
        return new.row(line.new - 1) if line.new else old.row((line.old or 1) - 1)


def _ending(text: str) -> str:
    return "␍" if text.endswith("\r\n") else "" if text.endswith("\n") else " (no newline)"


def _changed_words(text: str, other: str) -> list[tuple[int, int]]:
    words = _WORD.findall(text)
    offsets = [0, *accumulate(map(len, words))]
    blocks = changed_blocks(words, _WORD.findall(other))
    ranges = [(offsets[block.old.start], offsets[block.old.stop]) for block in blocks if block.old]
    kept = len(text.strip()) - sum(end - start for start, end in ranges)
    return (
        ranges if text.strip() == other.strip() or kept >= _ALIKE * max(map(len, (text.strip(), other.strip()))) else []
    )


def line_counts(diff: FileDiff) -> Row:
    signs = Counter(line[:1] for hunk in diff.hunks for line in hunk.lines)
    return [Span(f" {sign}{signs[sign]}", _SIGNS[sign][1]) for sign in "+-" if signs[sign]]


def _file_lines(text: str) -> list[str]:
    # In a file, unlike in a command's output, a colour code is content.
    return text.replace("\x1b", "␛").replace("\r\n", "\n").replace("\r", "␍").split("\n")


class DiffBlock(Block):
    def __init__(self, diff: FileDiff, veil: Veil, *, split: bool = False, margins: Margins | None = None) -> None:
        self.diff, self.path, self._veil, self._split = diff, diff.path, veil, split
        self._margins = margins or Margins()

    def __len__(self) -> int:
        """The heading, each hunk's lines and a row after each hunk."""
        return max(self._starts[-1], 2)

    def item(self, index: int, width: int) -> Item:
        if index == 0:
            return Item(self._heading(width), DiffLine(self.path))
        if index == len(self) - 1:
            return Item([[]])
        position = bisect_right(self._starts, index) - 1
        hunk, offset = self._hunks[position], index - self._starts[position]
        if index == self._starts[position + 1] - 1:
            return Item([[Span("┄" * width, "faint")]])
        indexes = hunk.pairs[offset] if self._side_by_side else (offset,)
        line = hunk.line(next(at for at in reversed(indexes) if at is not None))
        rows = self._pair(hunk, indexes, width) if self._side_by_side else self._side(hunk, offset, width)
        author = self._trace.authors.get(line) if self._trace else None
        target = DiffLine(self.path, line, author, self._trace is not None)
        return Item([*rows, *(self._margins.notes(target, width) if self._margins.notes else [])], target)

    def index_of(self, wanted: Callable[[Line, Action | None], bool]) -> int:
        """The first item whose line and author are `wanted`, or else the heading."""
        authors = self._trace.authors if self._trace else {}
        for hunk, start in zip(self._hunks, self._starts, strict=False):
            for at, line in enumerate(numbered(hunk.hunk)):
                if wanted(line, authors.get(line)):
                    return start + (next(n for n, p in enumerate(hunk.pairs) if at in p) if self._side_by_side else at)
        return 0

    @property
    def _side_by_side(self) -> bool:
        return self._split and not (self.diff.created or self.diff.deleted)

    @cached_property
    def _trace(self) -> Trace | None:
        return self._margins.trace() if self._margins.trace else None

    @cached_property
    def _hunks(self) -> list[_Hunk]:
        return [_Hunk(hunk, self._sources) for hunk in self.diff.hunks]

    @cached_property
    def _starts(self) -> list[int]:
        lengths = (len(hunk.pairs if self._side_by_side else hunk.hunk.lines) + 1 for hunk in self._hunks)
        return list(accumulate(lengths, initial=1))

    @cached_property
    def _whole_files(self) -> tuple[Source, Source]:
        return self._source(self.diff.before or ""), self._source(self.diff.after or "")

    def _source(self, text: str) -> Source:
        return Source(_file_lines(text), self._veil, self.path)

    def _sources(self, hunk: Hunk) -> tuple[Source, int, Source, int]:
        if self.diff.before is not None and self.diff.after is not None:
            return self._whole_files[0], hunk.old_start or 1, self._whole_files[1], hunk.new_start or 1
        old, new = (
            "".join(line[1:].removesuffix("\n") + "\n" for line in hunk.lines if line[:1] != other) for other in "+-"
        )
        return self._source(old), 1, self._source(new), 1

    @cached_property
    def _digits(self) -> int:
        ends = (max(hunk.old_start or 0, hunk.new_start or 0) + len(hunk.lines) for hunk in self.diff.hunks)
        return max(2, len(str(max(ends, default=0))))

    def _heading(self, width: int) -> list[Row]:
        diff = self.diff
        role, doubt = _CERTAINTY[diff.certainty]
        state = "new" if diff.created else "deleted" if diff.deleted else ""
        right = [Span(state, "muted"), *line_counts(diff), Span(f"  {diff.certainty} ", role)]
        name, room = self._veil.line(self.path), width - width_of(right) - 2
        rows = [fill(spread([Span(f" {clip_start(name, room)}", "strong")], right, width), width, "band")]
        remarks = [name * (cells(name) > room), diff.old_path and f"renamed from {diff.old_path}", diff.note, doubt]
        if not diff.hunks and not doubt:
            remarks.append("binary file" if diff.binary else "no lines changed" if diff.before is not None else "")
        for remark in filter(None, remarks):
            rows += hang([Span(" ")], [Span(self._veil.line(remark), "muted quiet")], width)
        return rows

    def _pair(self, hunk: _Hunk, indexes: Sequence[int | None], width: int) -> list[Row]:
        half = (width - 1) // 2
        old, new = indexes
        left = [] if old is None else self._side(hunk, old, half, "old")
        right = [] if new is None else self._side(hunk, new, width - half - 1, "new")
        rows: zip_longest[tuple[Row, Row]] = zip_longest(left, right, fillvalue=[])
        return [[*(first or fill([], half)), Span("│", "faint"), *second] for first, second in rows]

    def _side(self, hunk: _Hunk, index: int, width: int, only: str = "") -> list[Row]:
        line = hunk.line(index)
        tint, colour = _SIGNS.get(line.sign, _SIGNS[" "])
        numbers = [line.old, line.new]
        if only or width < SIDE_BY_SIDE_WIDTH or self.diff.created or self.diff.deleted:
            numbers = [line.old if only == "old" else line.new or line.old]
        gutter = "".join(f" {number or '':>{self._digits}}" for number in numbers)
        lead = [*self._author(line), Span(gutter, "muted"), Span(f" {line.sign} ", f"{colour} strong")]
        indent = width_of(lead)
        first, *rest = wrap(hunk.code(index), width - indent)
        more = Span("↪ ".rjust(indent), "muted")
        return [fill(row, width, tint) for row in ([*lead, *first], *([more, *row] for row in rest))]

    def _author(self, line: Line) -> Row:
        if not self._trace:
            return []
        digits = self._margins.step_digits + 1
        if line not in self._trace.authors:
            return [Span(" " * (digits + 1))]
        author = self._trace.authors[line]
        return [
            Span(f"←{author.number}".ljust(digits + 1), "link") if author else Span("?".ljust(digits + 1), "bad strong")
        ]
