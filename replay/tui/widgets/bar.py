"""One row of text whose parts can be clicked: a header, tabs, or key hints."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from textual import events
from textual.strip import Strip

from replay.themes.ink import Ink
from replay.tui.drawing.spans import Row, Span, cells, fill, width_of
from replay.tui.widgets.painting import FlatStrip, Painted, segments


class Bar(Painted):
    """Calls `draw` with its width. With `drag`, moving the mouse with a button held counts as clicking."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(
        self, draw: Callable[[int], Row], role: str = "", *, drag: bool = False, id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self._draw, self._role, self._drag = draw, role, drag
        self._shown: Row = []

    def redraw(self) -> None:
        """Costs little if nothing has changed."""
        if (row := self._row(self.size.width)) != self._shown:
            self._shown = row
            self.refresh()

    def strips(self, ink: Ink, width: int, height: int) -> list[Strip]:
        if width_of(self._shown) != width:
            self._shown = self._row(width)
        return [FlatStrip(segments(ink, self._shown, below=self._role), width)]

    def on_click(self, event: events.Click) -> None:
        self._act(event.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drag and event.button:
            self._act(event.x)

    def _row(self, width: int) -> Row:
        return fill(self._draw(width), width) if width else []

    def _act(self, x: int) -> None:
        for span in self._shown:
            if (x := x - cells(span.text)) < 0:
                if span.action:
                    # In the app's task, as keys are: the action may close this bar's screen.
                    self.app.call_later(self.screen.run_action, span.action)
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
        if width_of([*row, *_hint(hint), *last]) <= width:
            row += _hint(hint)
        else:
            break
    return [*row, *last][:-1]


def _hint(hint: Hint) -> Row:
    return [Span(f" {hint.key}", "link strong", hint.action), Span(f" {hint.label}", "muted", hint.action), Span(" ")]
