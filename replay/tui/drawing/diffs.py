"""One file's diff, unified or side by side."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, zip_longest
from typing import NamedTuple

from msgspec import Struct

from replay.session.steps import Action
from replay.tui.drawing.blocks import Block, Item
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.hunks import DrawnHunk, Sides
from replay.tui.drawing.spans import (
    Row,
    Span,
    cells,
    clip_start,
    fill,
    hang,
    spread,
    width_of,
    wrap,
)
from replay.worktree.diff import Certainty, FileDiff, Line, numbered
from replay.worktree.tracing import Trace

SIDE_BY_SIDE_WIDTH = 70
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


class Margins(Struct, frozen=True):
    """What goes around a diff's lines."""

    # Given for the final diff, whose changed lines each show the step that wrote them.
    trace: Callable[[], Trace] | None = None
    step_digits: int = 3
    # Rows to put under a line, at a width.
    notes: Callable[[DiffLine, int], list[Row]] | None = None


def line_counts(diff: FileDiff) -> Row:
    counts = {"+": diff.added, "-": diff.removed}
    return [Span(f" {sign}{count}", _SIGNS[sign][1]) for sign, count in counts.items() if count]


class DiffBlock(Block):
    def __init__(
        self, diff: FileDiff, mask: DisplayMask, *, split: bool = False, margins: Margins | None = None
    ) -> None:
        self.diff, self.path, self._mask, self._split = diff, diff.path, mask, split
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
    def _hunks(self) -> list[DrawnHunk]:
        sides = Sides(self.diff, self._mask)
        return [DrawnHunk(hunk, sides) for hunk in self.diff.hunks]

    @cached_property
    def _starts(self) -> list[int]:
        lengths = (len(hunk.pairs if self._side_by_side else hunk.hunk.lines) + 1 for hunk in self._hunks)
        return list(accumulate(lengths, initial=1))

    @cached_property
    def _digits(self) -> int:
        ends = (max(hunk.old_start or 0, hunk.new_start or 0) + len(hunk.lines) for hunk in self.diff.hunks)
        return max(2, len(str(max(ends, default=0))))

    def _heading(self, width: int) -> list[Row]:
        diff = self.diff
        role, doubt = _CERTAINTY[diff.certainty]
        state = "new" if diff.created else "deleted" if diff.deleted else ""
        right = [Span(state, "muted"), *line_counts(diff), Span(f"  {diff.certainty} ", role)]
        name, room = self._mask.line(self.path), width - width_of(right) - 2
        rows = [fill(spread([Span(f" {clip_start(name, room)}", "strong")], right, width), width, "band")]
        remarks = [name * (cells(name) > room), diff.old_path and f"renamed from {diff.old_path}", diff.note, doubt]
        if not diff.hunks and not doubt:
            remarks.append("binary file" if diff.binary else "no lines changed" if diff.before is not None else "")
        for remark in filter(None, remarks):
            rows += hang([Span(" ")], [Span(self._mask.line(remark), "muted quiet")], width)
        return rows

    def _pair(self, hunk: DrawnHunk, indexes: Sequence[int | None], width: int) -> list[Row]:
        half = (width - 1) // 2
        old, new = indexes
        left = [] if old is None else self._side(hunk, old, half, "old")
        right = [] if new is None else self._side(hunk, new, width - half - 1, "new")
        rows: zip_longest[tuple[Row, Row]] = zip_longest(left, right, fillvalue=[])
        return [[*(first or fill([], half)), Span("│", "faint"), *second] for first, second in rows]

    def _side(self, hunk: DrawnHunk, index: int, width: int, only: str = "") -> list[Row]:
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
        if author := self._trace.authors[line]:
            return [Span(f"←{author.number}".ljust(digits + 1), "link")]
        if line in self._trace.respaced:
            return [Span("·".ljust(digits + 1), "muted")]
        return [Span("?".ljust(digits + 1), "bad strong")]
