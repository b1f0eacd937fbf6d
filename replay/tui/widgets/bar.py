"""One row of text whose parts can be clicked: a header, tabs, or key hints."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from replay.tui.drawing.spans import Row, Span, cells, clip, width_of
from replay.tui.widgets.painting import paint


class Bar(Widget):
    """Calls `draw` with its width whenever it is refreshed."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, draw: Callable[[int], Row], role: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw, self._role = draw, role

    @property
    def row(self) -> Row:
        return clip(self._draw(self.size.width), self.size.width)

    def render_line(self, y: int) -> Strip:
        return paint(self, self.row, self.size.width, below=self._role)

    async def on_click(self, event: events.Click) -> None:
        edge = 0
        for span in self.row:
            edge += cells(span.text)
            if event.x < edge:
                if span.action:
                    await self.screen.run_action(span.action)
                return


class Hint(NamedTuple):
    key: str
    label: str
    action: str = ""


def hints(wanted: Iterable[Hint], width: int, always: Sequence[Hint] = ()) -> Row:
    """As many of `wanted` as fit, in order, and then `always`."""
    last = [span for hint in always for span in _hint(hint)]
    row: Row = []
    for hint in wanted:
        if width_of([*row, *_hint(hint), *last]) <= width + 1:
            row += _hint(hint)
    return [*row, *last][:-1]


def _hint(hint: Hint) -> Row:
    return [Span(f" {hint.key}", "link strong", hint.action), Span(f" {hint.label}", "muted", hint.action), Span(" ")]
