"""From rows of spans to what Textual draws."""

from collections.abc import Iterable

from rich.segment import Segment
from textual.strip import Strip
from textual.widget import Widget

from replay.themes.ink import Ink
from replay.tui.drawing.spans import Span

_INKS: dict[str, Ink] = {}


def paint(widget: Widget, row: Iterable[Span], width: int, *, below: str = "", above: str = "") -> Strip:
    """`below` and `above` are roles for the whole row, which its spans' own override or give way to."""
    theme = widget.app.current_theme
    if theme.name not in _INKS:
        _INKS[theme.name] = Ink(theme)
    style = _INKS[theme.name].style
    segments = [Segment(text, style(f"{below} {role} {above}")) for text, role, _ in row if text]
    return Strip(segments).adjust_cell_length(width, style(f"{below} {above}"))
