"""Rows of text with named roles. Nothing here is markup, and the theme decides what a role looks like."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len


class Span(NamedTuple):
    text: str
    # Names from themes/ink.py, separated by spaces.
    role: str = ""
    # The screen's action that a click on it runs, in a bar. Never made from log text.
    action: str = ""


Row = list[Span]


def cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def width_of(row: Iterable[Span]) -> int:
    return cells(text_of(row))


def text_of(row: Iterable[Span]) -> str:
    return "".join([span.text for span in row])


def action_at(row: Iterable[Span], column: int) -> str:
    """That of the span which covers the column, if any."""
    for span in row:
        if 0 <= column < cells(span.text):
            return span.action
        column -= cells(span.text)
    return ""


def under(row: Iterable[Span], role: str) -> Row:
    """Gives every span a role that its own take precedence over."""
    return [Span(text, f"{role} {own}", action) for text, own, action in row]


def when(condition: object, *spans: Span) -> Row:
    """Returns the spans if the condition holds, and else an empty row."""
    return list(spans) if condition else []


def joined(parts: Iterable[Sequence[Span]], separator: str = " · ") -> Row:
    row: Row = []
    for part in filter(None, parts):
        row += [Span(separator, "faint"), *part] if row else part
    return row


def clip(row: Sequence[Span], width: int) -> Row:
    """Ends in an ellipsis if anything was cut."""
    if width_of(row) <= width:
        return list(row)
    if width < 1:
        return []
    kept = divide(row, [_fitting(text_of(row), 0, width - 1)])[0]
    return [*kept, Span("…", kept[-1].role if kept else "")]


def clip_start(text: str, width: int) -> str:
    """For paths, whose end matters most."""
    if cells(text) <= width:
        return text
    return "…" + text[len(text) - _fitting(text[::-1], 0, width - 1) :]


def fill(row: Sequence[Span], width: int, role: str = "") -> Row:
    """Exactly `width` wide, with `role` behind all of it."""
    if (spare := width - width_of(row)) < 0:
        row = clip(row, width)
        spare = width - width_of(row)
    filled = [*row, Span(" " * spare)]
    return under(filled, role) if role else filled


def spread(left: Sequence[Span], right: Sequence[Span], width: int) -> Row:
    """`left` gives way to `right`."""
    if not right:
        return clip(left, width)
    right = clip(right, width - 1)
    return [*fill(left, width - width_of(right) - 1), Span(" "), *right]


def ruled(left: Sequence[Span], right: Sequence[Span], width: int) -> Row:
    """As `spread`, with a line across the gap."""
    gap = width - width_of(left) - width_of(right) - 2
    return spread([*left, Span(" " + "─" * gap, "faint")] if gap > 1 else left, right, width)


def first_that_fits(choices: Sequence[Row], width: int) -> Row:
    return next((row for row in choices if width_of(row) <= width), choices[-1])


def wrap(row: Sequence[Span], width: int) -> list[Row]:
    text, width = text_of(row), max(width, 2)
    if cells(text) <= width:
        return [list(row)]
    breaks, start = [], 0
    while (end := start + max(1, _fitting(text, start, width))) < len(text):
        space = text.rfind(" ", start + width // 2, end)
        start = space + 1 if space >= 0 else end
        breaks.append(start)
    return divide(row, breaks)


def hang(lead: Sequence[Span], row: Sequence[Span], width: int) -> list[Row]:
    """Wraps `row` beside `lead`, which only the first row shows."""
    indent = width_of(lead)
    first, *rest = wrap(row, width - indent)
    return [[*lead, *first], *([Span(" " * indent), *more] for more in rest)]


def wrap_within(row: Sequence[Span], width: int, most: int) -> list[Row]:
    """Ends in an ellipsis if it needs more than `most` rows."""
    rows = wrap(row, width)
    if len(rows) <= most:
        return rows
    return [
        *rows[: most - 1],
        clip([span for each in rows[most - 1 : most + 1] for span in each] + [Span(" " * width)], width),
    ]


def divide(row: Sequence[Span], offsets: Sequence[int]) -> list[Row]:
    """Cuts at ascending character offsets."""
    parts: list[Row] = [[]]
    position = 0
    for text, role, action in row:
        start = 0
        while len(parts) <= len(offsets) and (cut := offsets[len(parts) - 1] - position) < len(text):
            if cut > start:
                parts[-1].append(Span(text[start:cut], role, action))
            parts.append([])
            start = cut
        if start < len(text):
            parts[-1].append(Span(text[start:], role, action))
        position += len(text)
    return parts + [[] for _ in range(len(offsets) + 1 - len(parts))]


def emphasise(row: Sequence[Span], ranges: Sequence[tuple[int, int]], role: str) -> Row:
    """`ranges` are character offsets, ascending and apart."""
    parts = divide(row, [offset for pair in ranges for offset in pair])
    return [
        span._replace(role=f"{span.role} {role}") if index % 2 else span
        for index, part in enumerate(parts)
        for span in part
    ]


def _fitting(text: str, start: int, width: int) -> int:
    """How many characters from `start` fit in `width` cells."""
    piece = text[start : start + max(width, 0)]
    count = len(piece)
    while (excess := cells(piece[:count]) - width) > 0 and count:
        count -= (excess + 1) // 2
    return count
