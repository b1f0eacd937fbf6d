"""One row of text whose parts can be clicked: a header, tabs, or key hints."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from textual import events
from textual.geometry import Size
from textual.screen import Screen
from textual.strip import Strip

from replay.themes.ink import Ink
from replay.tui.drawing.spans import Row, Span, action_at, clip, divide, fill, hang, text_of, width_of
from replay.tui.widgets.painting import FlatStrip, Painted, segments

# About how many rows a message may take.
_MOST_ROWS = 3


class Bar(Painted):
    """Calls `draw` with its width. With `drag`, moving the mouse with a button held counts as clicking."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(
        self, draw: Callable[[int], Row], role: str = "", *, drag: bool = False, id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self._draw, self._role, self._drag = draw, role, drag
        self._shown: list[Row] = [[]]

    def redraw(self) -> None:
        """Costs little if nothing has changed."""
        # A hidden one has no width, and is drawn anew once it shows.
        if (rows := self._rows(self.size.width) if self.size.width else [[]]) != self._shown:
            resized, self._shown = len(rows) != len(self._shown), rows
            self.refresh(layout=resized)

    def strips(self, ink: Ink, width: int, height: int) -> list[Strip]:
        if width and width_of(self._shown[0]) != width:
            self._shown = self._rows(width)
        return [FlatStrip(segments(ink, row, below=self._role), width) for row in self._shown]

    def on_click(self, event: events.Click) -> None:
        self._act(event.x, event.y)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drag and event.button:
            self._act(event.x, event.y)

    def _rows(self, width: int) -> list[Row]:
        return [fill(self._draw(width), width)]

    def _act(self, x: int, y: int) -> None:
        """A drag past the left edge stays on the first span."""
        if y in range(len(self._shown)) and (action := action_at(self._shown[y], max(x, 0))):
            # In the app's task, as keys are: the action may close this bar's screen.
            self.app.call_later(_run_if_shown, self.screen, action)


async def _run_if_shown(screen: Screen[object], action: str) -> None:
    """The first click of a double click may have closed it."""
    if screen.app.screen is screen:
        await screen.run_action(action)


class MessageBar(Bar):
    """For sentences, whose ends matter: it takes more rows when one is too short. `draw` starts with a space."""

    DEFAULT_CSS = "MessageBar { height: auto; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def _rows(self, width: int) -> list[Row]:
        row = self._draw(width)
        if width_of(row) <= width:
            return [fill(row, width)]
        lead, words, _ = divide(row, [1, len(text_of(row).rstrip())])
        return [fill(each, width) for each in hang(lead, clip(words, _MOST_ROWS * width), width)]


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
