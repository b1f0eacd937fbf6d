"""The one scrolling widget: lists, diffs and long output are all pages of blocks."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import islice
from math import ceil

from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.strip import Strip

from replay.themes.ink import Ink
from replay.tui.drawing.blocks import Block, Place
from replay.tui.drawing.spans import Row, Span, emphasise, fill, text_of
from replay.tui.widgets.painting import FlatStrip, Painted, segments
from replay.tui.widgets.viewport import Spot, Viewport

_WHEEL_ROWS = 3
# How many items out of view the cursor moves to at once.
_REACH = 2
# The cursor's mark on the left, and the scrollbar on the right.
EDGES = 2
# A dialog's border, title and keys.
_DIALOG_FRAME = 6


class Pager(Painted, can_focus=True):
    """Draws only the rows in view. Its cursor rests on items that have a target, and in a `menu` always shows.

    Listeners are called at once and not through messages, so that a key typed right after a move acts on the new item.
    """

    BINDINGS = [
        Binding("down,j", "move(1)", priority=True),
        Binding("up,k", "move(-1)", priority=True),
        Binding("pagedown,ctrl+d", "page(1)", priority=True),
        Binding("pageup,ctrl+u", "page(-1)", priority=True),
        Binding("home", "edge(-1)", priority=True),
        Binding("end,G", "edge(1)", priority=True),
        Binding("enter", "choose", priority=True),
    ]

    def __init__(
        self,
        blocks: Sequence[Block] = (),
        *,
        menu: bool = False,
        moved: Callable[[object], object] | None = None,
        chosen: Callable[[object], Awaitable[None]] | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.viewport = Viewport()
        self.cursor = Place()
        # Lower-case words to mark wherever they show.
        self.marked: Sequence[str] = ()
        self._menu, self._moved, self._chosen = menu, moved, chosen
        self._spots: list[Spot] = []
        self._thumb = range(0)
        self._strips: dict[object, Strip] = {}
        self._to_reveal = self._jumped = self._dragging = False
        self.show(blocks)

    @property
    def target(self) -> object:
        """Of the item under the cursor."""
        if not self._menu:
            self._settle()
        place = self.viewport.nearest(self.cursor)
        return self.viewport.item(place).target if place else None

    def show(self, blocks: Sequence[Block], top: Place | None = None, cursor: Place | None = None) -> None:
        """A new page."""
        self.cursor = cursor or top or Place()
        self.viewport.top = Spot(top or Place())
        self._to_reveal = False
        self.update(blocks)

    def update(self, blocks: Sequence[Block] | None = None) -> None:
        """The same page with other content. It stays where it was scrolled to."""
        self.viewport.load(self.viewport.blocks if blocks is None else blocks)
        if self._menu and (place := self.viewport.nearest(self.cursor)):
            self.cursor = self._usable(place, 1)
        self._strips.clear()
        self.refresh()

    def point_at(self, place: Place) -> None:
        """Moves the cursor without telling the listener."""
        self._jumped = self._jumped or place.block != self.cursor.block or abs(place.item - self.cursor.item) > 1
        self.cursor, self._to_reveal = place, True
        self.refresh()

    def scroll_rows(self, rows: int) -> None:
        self._settle()
        self.viewport.scroll(rows)
        self.refresh()

    def action_move(self, direction: int) -> None:
        """Scrolls instead, through an item that is taller than the pane or rows that the cursor cannot rest on."""
        spots = self._settle(for_a_key=True)
        if not spots:
            return
        edge = spots[-1] if direction > 0 else spots[0]
        last_row = len(self.viewport.item(edge.place).rows) - 1 if direction > 0 else 0
        cut_off = edge.place == self.cursor and edge.row != last_row
        if not cut_off and (place := self._stop(self.cursor, direction)):
            beyond = islice(self.viewport.places(edge.place, direction), _REACH)
            if self._menu or place in (*(spot.place for spot in spots), *beyond):
                self._move_to(place)
                return
        self.scroll_rows(direction)

    def action_page(self, direction: int) -> None:
        before = self._settle(for_a_key=True)
        self.scroll_rows(direction * max(1, self.viewport.height - 2))
        after = self.viewport.visible()
        if after == before:
            self.action_edge(direction)
            return
        row = next((row for row, spot in enumerate(before) if spot.place == self.cursor), 0)
        self._move_to(self._usable(after[row].place, direction), reveal=False)

    def action_edge(self, direction: int) -> None:
        self._settle(for_a_key=True)
        if place := self.viewport.last() if direction > 0 else self.viewport.nearest(Place()):
            self.viewport.top = Spot(place, len(self.viewport.item(place).rows) if direction > 0 else 0)
            self._move_to(self._usable(place, -direction), reveal=False)

    async def action_choose(self) -> None:
        if self._chosen and self.target is not None:
            await self._chosen(self.target)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """For a dialog, which is as tall as its page up to the screen's height."""
        self.viewport.resize(width - EDGES, self.viewport.height)
        places = islice(self.viewport.places(Place(0, -1), 1), viewport.height)
        return min(viewport.height - _DIALOG_FRAME, sum(len(self.viewport.item(place).rows) for place in places))

    def on_resize(self) -> None:
        self._to_reveal = self._to_reveal or self._menu

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-_WHEEL_ROWS)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._on_scrollbar(event):
            self._dragging = True
            self.capture_mouse()
            self._drag(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging:
            self._drag(event)

    def on_mouse_up(self) -> None:
        self._dragging = False
        self.release_mouse()

    async def on_click(self, event: events.Click) -> None:
        """A click moves the cursor, and a click on the cursor chooses."""
        offset = event.get_content_offset(self)
        if offset is None or offset.y >= len(self._spots) or self._on_scrollbar(event):
            return
        place = self._spots[offset.y].place
        if place == self.cursor:
            await self.action_choose()
        elif self._is_stop(place):
            self._move_to(place, reveal=False)

    def strips(self, ink: Ink, width: int, height: int) -> list[Strip]:
        spots = self._spots = self._settle()
        self._thumb = range(0)
        if spots and (extent := self.viewport.extent(spots)) != (0, 1):
            first = min(ceil(extent[0] * height), height - 1)
            self._thumb = range(first, max(first + 1, int(extent[1] * height)))
        if len(self._strips) > 3 * height:
            self._strips.clear()
        cursor = "cursor" if self.has_focus else "resting-cursor" if self._menu else ""
        strips = []
        for y, spot in enumerate(spots):
            key = (spot, cursor if spot.place == self.cursor else "", y in self._thumb, width, ink)
            if key not in self._strips:
                self._strips[key] = self._paint(*key)
            strips.append(self._strips[key])
        return strips + [Strip.blank(width, ink.style(""))] * (height - len(strips))

    def under_cursor(self, rows: Sequence[Row], index: int) -> Row:
        """Returns one of the rows of the item that the cursor is on. A subclass may mark part of it."""
        return rows[index]

    def _paint(self, spot: Spot, cursor: str, thumb: bool, width: int, ink: Ink) -> Strip:
        rows, target = self.viewport.item(spot.place)
        # An item may end in an empty row, to set it off from the next.
        cursor = "" if target is None or (spot.row and not rows[spot.row]) else cursor
        row = self.under_cursor(rows, spot.row) if cursor else rows[spot.row]
        body = [Span("▌" if cursor else " ", "link"), *fill(self._with_marks(row), width - EDGES)]
        scrollbar = Segment("▐" if thumb else " ", ink.style("faint"))
        return FlatStrip([*segments(ink, body, above=cursor), scrollbar], width)

    def _with_marks(self, row: Row) -> Row:
        for word in self.marked:
            text, ranges, end = text_of(row).lower(), [], 0
            while (start := text.find(word, end)) >= 0:
                end = start + len(word)
                ranges.append((start, end))
            row = emphasise(row, ranges, "match")
        return row

    def _settle(self, *, for_a_key: bool = False) -> list[Spot]:
        """Layout waits until it is needed, so that moves made between two frames cost nothing."""
        # A key can come before the pane that it moves has been given a size.
        if not (size := self.size or (for_a_key and self.app.size)):
            return []
        self.viewport.resize(size.width - EDGES, size.height)
        self.cursor = self.viewport.nearest(self.cursor) or Place()
        if self._to_reveal:
            self.viewport.reveal(self.cursor, centred=self._jumped)
            self._to_reveal = self._jumped = False
        spots = self.viewport.visible()
        if not self._menu and spots:
            stops = [spot.place for spot in spots if self._is_stop(spot.place)] or [spots[0].place]
            if self.cursor not in stops:
                self.cursor = stops[-1] if self.cursor > stops[-1] else next(p for p in stops if p > self.cursor)
        return spots

    def _is_stop(self, place: Place) -> bool:
        return self.viewport.item(place).target is not None

    def _stop(self, start: Place, direction: int) -> Place | None:
        return next(filter(self._is_stop, self.viewport.places(start, direction)), None)

    def _usable(self, place: Place, direction: int) -> Place:
        if self._is_stop(place) or not self._menu:
            return place
        return self._stop(place, direction) or self._stop(place, -direction) or place

    def _move_to(self, place: Place, *, reveal: bool = True) -> None:
        self.cursor, self._to_reveal = place, reveal
        self.refresh()
        if self._moved:
            self._moved(self.target)

    def _on_scrollbar(self, event: events.MouseEvent) -> bool:
        return bool(self._thumb) and event.x >= self.size.width - 1

    def _drag(self, event: events.MouseEvent) -> None:
        self.viewport.scroll_to_share(min(1.0, max(0.0, event.y / max(1, self.size.height - 1))))
        self.refresh()
