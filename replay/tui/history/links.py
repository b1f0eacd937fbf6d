"""Rows that lead to several places, such as a table's row with a count in each column."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from textual import events
from textual.binding import Binding

from replay.tui.drawing.blocks import Block, Place
from replay.tui.drawing.spans import Row, Span, action_at
from replay.tui.widgets.pager import Pager


class Links(NamedTuple):
    """The target of an item whose spans were made by `link`."""

    # By position. None where nothing is linked.
    targets: Sequence[object]


def link(text: str, position: int, role: str = "link") -> Span:
    """Returns a span that leads to the target at that position in its item's `Links`."""
    return Span(text, role, str(position))


class LinkPager(Pager):
    """Left and right move along the links of the item under the cursor. Up and down keep to the column."""

    BINDINGS = [
        Binding("right,l,tab", "along(1)", priority=True),
        Binding("shift+tab", "along(-1)", priority=True),
    ]

    def __init__(
        self, blocks: Sequence[Block], moved: Callable[[object], object], chosen: Callable[[object], Awaitable[None]]
    ) -> None:
        super().__init__(blocks, moved=moved, chosen=chosen)
        self._position = 0

    @property
    def target(self) -> object:
        target = super().target
        return target.targets[self._selected(self._rows())] if isinstance(target, Links) else target

    def move_along(self, direction: int) -> bool:
        """Returns whether there was a link on that side."""
        if not isinstance(super().target, Links):
            return False
        positions = _positions(self._rows())
        index = positions.index(self._selected(self._rows())) + direction
        if index not in range(len(positions)):
            return False
        self._position = positions[index]
        self.update()
        return True

    def action_along(self, direction: int) -> None:
        self.move_along(direction)

    def under_cursor(self, rows: Sequence[Row], index: int) -> Row:
        selected = str(self._selected(rows))
        return [span._replace(role="link match") if span.action == selected else span for span in rows[index]]

    async def on_click(self, event: events.Click) -> None:
        """A click on a link follows it."""
        offset, spots = event.get_content_offset(self), self.viewport.visible()
        if offset is None or offset.y >= len(spots):
            return
        spot = spots[offset.y]
        # The cursor's mark takes the first column.
        if action := action_at(self.viewport.item(spot.place).rows[spot.row], offset.x - 1):
            event.prevent_default()
            await self._follow(spot.place, int(action))

    async def _follow(self, place: Place, position: int) -> None:
        self.point_at(place)
        self._position = position
        self.update()
        await self.action_choose()

    def _move_to(self, place: Place, *, reveal: bool = True) -> None:
        """A column means nothing outside its table."""
        if abs(place.block - self.cursor.block) != 1 or not self._is_like_this_row(place):
            self._position = 0
        super()._move_to(place, reveal=reveal)

    def _is_like_this_row(self, place: Place) -> bool:
        here, there = (self.viewport.item(each).target for each in (self.cursor, place))
        return isinstance(here, Links) and isinstance(there, Links) and len(here.targets) == len(there.targets)

    def _rows(self) -> Sequence[Row]:
        return self.viewport.item(self.cursor).rows

    def _selected(self, rows: Sequence[Row]) -> int:
        """A row may have no link in the chosen column, or be too narrow to show it."""
        return min(_positions(rows), key=lambda position: abs(position - self._position))


def _positions(rows: Sequence[Row]) -> list[int]:
    return sorted({int(span.action) for row in rows for span in row if span.action}) or [0]
