"""Scrolling through a page whose height is never worked out.

A position is an item and a row within it, so the cost of a move follows the rows in view and not the page's length.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from replay.tui.drawing.blocks import Block, Item, Place

# Few, as the collector's pauses grow with what is kept.
_KEPT_ITEMS = 300
_ROWS_AROUND_CURSOR = 2


class Spot(NamedTuple):
    place: Place = Place()
    row: int = 0


class Viewport:
    def __init__(self) -> None:
        self.blocks: Sequence[Block] = ()
        self.width = self.height = 0
        self.top = Spot()
        self._items: dict[Place, Item] = {}

    def load(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self._items.clear()

    def resize(self, width: int, height: int) -> None:
        if width != self.width:
            self._items.clear()
            self.top = Spot(self.top.place)
        self.width, self.height = width, height

    def item(self, place: Place) -> Item:
        if place not in self._items:
            if len(self._items) > _KEPT_ITEMS:
                self._items.clear()
            self._items[place] = self.blocks[place.block].item(place.item, max(self.width, 10))
        return self._items[place]

    def nearest(self, place: Place) -> Place | None:
        """None if the page is empty."""
        if place.block < len(self.blocks) and place.item < len(self.blocks[place.block]):
            return place
        block = min(place.block + 1, len(self.blocks))
        return next(self.places(Place(block), -1), None) or next(self.places(Place(0, -1), 1), None)

    def last(self) -> Place | None:
        return self.nearest(Place(len(self.blocks)))

    def places(self, start: Place, direction: int) -> Iterator[Place]:
        """Those after `start`, or before it."""
        block, item = start
        while True:
            item += direction
            while not (0 <= block < len(self.blocks) and 0 <= item < len(self.blocks[block])):
                block += direction
                if not 0 <= block < len(self.blocks):
                    return
                item = 0 if direction > 0 else len(self.blocks[block]) - 1
            yield Place(block, item)

    def visible(self) -> list[Spot]:
        if (place := self.nearest(self.top.place)) is None:
            return []
        self.top = Spot(place, min(self.top.row, len(self.item(place).rows) - 1))
        spots = [self.top, *islice(self._spots(self.top, 1), max(0, self.height - 1))]
        spots[:0] = reversed(list(islice(self._spots(self.top, -1), max(0, self.height - len(spots)))))
        self.top = spots[0]
        return spots

    def scroll(self, rows: int) -> None:
        if self.visible():
            self.top = self._moved(self.top, rows)

    def reveal(self, place: Place, *, centred: bool) -> None:
        """An item that is out of view, or at its edge, is scrolled to: just far enough, or else to the middle."""
        spots = self.visible()
        if not spots:
            return
        height = len(self.item(place).rows)
        margin = min(_ROWS_AROUND_CURSOR, max(0, self.height - height) // 3)
        first, last = self._moved(Spot(place), -margin), self._moved(Spot(place, height - 1), margin)
        if first >= spots[0] and last <= spots[-1]:
            return
        if centred:
            self.top = self._moved(Spot(place), -(max(0, self.height - height) // 2))
        else:
            self.top = first if first < spots[0] else min(first, self._moved(last, 1 - self.height))

    def extent(self, spots: Sequence[Spot]) -> tuple[float, float]:
        """Roughly where `spots` begin and end, as shares of the page."""
        weights = [block.weight for block in self.blocks]

        def share(place: Place, row: int) -> float:
            return (sum(weights[: place.block]) + place.item + row / len(self.item(place).rows)) / sum(weights)

        return share(*spots[0]), share(spots[-1].place, spots[-1].row + 1)

    def scroll_to_share(self, share: float) -> None:
        weights = [block.weight for block in self.blocks]
        remaining = share * sum(weights)
        for block, weight in enumerate(weights):
            if remaining < weight or block == len(weights) - 1:
                if place := self.nearest(Place(block, int(remaining))):
                    within = min(1.0, remaining - place.item)
                    self.top = Spot(place, int(within * len(self.item(place).rows)))
                return
            remaining -= weight

    def _moved(self, spot: Spot, rows: int) -> Spot:
        return [spot, *islice(self._spots(spot, 1 if rows > 0 else -1), abs(rows))][-1]

    def _spots(self, start: Spot, direction: int) -> Iterator[Spot]:
        end = len(self.item(start.place).rows) if direction > 0 else -1
        yield from (Spot(start.place, row) for row in range(start.row + direction, end, direction))
        for place in self.places(start.place, direction):
            yield from (Spot(place, row) for row in range(len(self.item(place).rows))[::direction])
