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

_BOTH_NUMBERS_FROM = 90
_SIGNS = {"+": ("added", "good"), "-": ("removed", "bad"), " ": ("", "muted")}
_CERTAINTY = {
    Certainty.EXACT: ("muted", ""),
    Certainty.INFERRED: ("medium", "The content is known from later evidence, and this step can explain it."),
    Certainty.PARTIAL: ("medium", "Only parts of this change are known."),
    Certainty.UNKNOWN: ("bad", "The file changed, or may have. The log does not show how."),
}


class DiffLine(NamedTuple):
    path: str
    # None on the heading of the file, or of a hunk.
    line: Line | None = None
    # The step that wrote the line, where the diff shows that.
    author: Action | None = None
    # Its number is the one that it has in the final diff.
    final: bool = False
    # Its place: which of the file's hunks, and which of that hunk's lines.
    hunk: int | None = None
    offset: int = -1


class Margins(Struct, frozen=True):
    """What goes around a diff's lines."""

    # With it, each changed line shows the step that wrote it.
    trace: Callable[[], Trace] | None = None
    step_digits: int = 3
    # Rows to put under a line, at a width.
    notes: Callable[[DiffLine, int], list[Row]] | None = None
    # "-" if the old line numbers are the final diff's, "+" if the new ones are, or both.
    final_sides: str = ""
    # Rows to put over each hunk, by its number and at a width. The file's own heading is then left to the caller.
    hunk_heading: Callable[[int, int], list[Row]] | None = None
    is_selected: Callable[[Line], bool] | None = None


def line_counts(diff: FileDiff) -> Row:
    counts = {"+": diff.added, "-": diff.removed}
    return [Span(f" {sign}{count}", _SIGNS[sign][1]) for sign, count in counts.items() if count]


def file_heading(diff: FileDiff, mask: DisplayMask, width: int, lead: Sequence[Span] = ()) -> list[Row]:
    """With a `lead`, which comes before the name, a diff that is exact does not say so."""
    role, doubt = _CERTAINTY[diff.certainty]
    state = "new" if diff.created else "deleted" if diff.deleted else ""
    certainty = Span(f"  {diff.certainty} " if doubt or not lead else " ", role)
    right = [Span(state, "muted"), *line_counts(diff), certainty]
    name, room = mask.line(diff.path), width - width_of([*lead, *right]) - 2
    rows = [fill(spread([*lead, Span(f" {clip_start(name, room)}", "strong")], right, width), width, "band")]
    remarks = [name if cells(name) > room else "", diff.old_path and f"renamed from {diff.old_path}", diff.note, doubt]
    if not diff.hunks and not doubt:
        remarks.append(_why_no_lines(diff))
    for remark in filter(None, remarks):
        rows += hang([Span(" ")], [Span(mask.line(remark), "muted quiet")], width)
    return rows


def _why_no_lines(diff: FileDiff) -> str:
    if diff.binary:
        return "binary file"
    if diff.before is None:
        return ""
    return "no lines changed" if diff.before == diff.after else "only white space changed"


class DiffBlock(Block):
    """Each hunk has an item before its lines, which for the first may be the file's heading. A gap ends it."""

    def __init__(
        self, diff: FileDiff, mask: DisplayMask, *, split: bool = False, margins: Margins | None = None
    ) -> None:
        self.diff, self.path, self._mask, self._split = diff, diff.path, mask, split
        self._margins = margins or Margins()

    def __len__(self) -> int:
        return max(self._starts[-1], 0 if self._margins.hunk_heading else 1) + 1

    def item(self, index: int, width: int) -> Item:
        if index == len(self) - 1:
            return Item([[]])
        number = bisect_right(self._starts, index) - 1
        if (offset := index - self._starts[number] - 1) < 0:
            return self._before_hunk(number, width)
        hunk, margins = self._hunks[number], self._margins
        indexes = hunk.pairs[offset] if self._side_by_side else (offset,)
        line = hunk.line(chosen := next(at for at in reversed(indexes) if at is not None))
        rows = self._pair(hunk, indexes, width) if self._side_by_side else self._side(hunk, offset, width)
        author = self._trace.authors.get(line) if self._trace else None
        is_final = ("-" if line.sign == "-" else "+") in margins.final_sides
        target = DiffLine(self.path, line, author, is_final, number, chosen)
        return Item([*rows, *(margins.notes(target, width) if margins.notes else [])], target)

    def index_of(self, wanted: Callable[[Line, Action | None], bool]) -> int | None:
        """Returns the first item whose line and author are `wanted`."""
        authors = self._trace.authors if self._trace else {}
        for hunk, start in zip(self._hunks, self._starts, strict=False):
            for at, line in enumerate(numbered(hunk.hunk)):
                if wanted(line, authors.get(line)):
                    row = next(n for n, pair in enumerate(hunk.pairs) if at in pair) if self._side_by_side else at
                    return start + 1 + row
        return None

    def start_of(self, hunk: int) -> int:
        return self._starts[min(hunk, len(self._hunks))]

    def _before_hunk(self, number: int, width: int) -> Item:
        if self._margins.hunk_heading:
            return Item(self._margins.hunk_heading(number, width), DiffLine(self.path, hunk=number))
        if number:
            return Item([[Span("┄" * width, "faint")]])
        return Item(file_heading(self.diff, self._mask, width), DiffLine(self.path))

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
        return list(accumulate(lengths, initial=0))

    @cached_property
    def _digits(self) -> int:
        ends = (max(hunk.old_start or 0, hunk.new_start or 0) + len(hunk.lines) for hunk in self.diff.hunks)
        return max(2, len(str(max(ends, default=0))))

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
        if only or width < _BOTH_NUMBERS_FROM or self.diff.created or self.diff.deleted:
            numbers = [line.old if only == "old" else line.new or line.old]
        gutter = "".join(f" {number or '':>{self._digits}}" for number in numbers)
        is_selected = self._margins.is_selected and self._margins.is_selected(line)
        lead = [
            *self._author(line),
            Span(gutter, "link badge" if is_selected else "muted"),
            Span(f" {line.sign} ", f"{colour} strong"),
        ]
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
