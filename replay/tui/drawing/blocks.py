"""A page is a list of blocks, and a block is a list of items that are only laid out when they come into view."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from replay.tui.drawing.spans import Row, Span, hang

T = TypeVar("T")

_LABEL_WIDTH = 10
_GUESSED_LENGTH = 20


class Item(NamedTuple):
    """What the cursor rests on: one line of a diff, one step, one finding. It may wrap over several rows."""

    rows: Sequence[Row]
    # What choosing it leads to.
    target: object = None


class Place(NamedTuple):
    block: int = 0
    item: int = 0


class Block:
    def __len__(self) -> int:
        raise NotImplementedError

    def item(self, index: int, width: int) -> Item:
        raise NotImplementedError

    @property
    def weight(self) -> int:
        """Its length, or a guess while that would take work. Only the scrollbar goes by it."""
        return len(self)


class Each(Block, Generic[T]):
    """An item for each of `things`, which may grow."""

    def __init__(self, things: Sequence[T], draw: Callable[[T, int], Sequence[Row]]) -> None:
        self.things, self._draw = things, draw

    def __len__(self) -> int:
        return len(self.things)

    def item(self, index: int, width: int) -> Item:
        thing = self.things[index]
        return Item(self._draw(thing, width), thing)


class One(Block):
    def __init__(self, draw: Callable[[int], Sequence[Row]], target: object = None) -> None:
        self._draw, self._target = draw, target

    def __len__(self) -> int:
        return 1

    def item(self, index: int, width: int) -> Item:
        return Item(self._draw(width), self._target)


class Later(Block):
    """A block that is not made until it comes into view."""

    def __init__(self, make: Callable[[], Block]) -> None:
        self._make = make
        self._block: Block | None = None

    def __len__(self) -> int:
        return len(self._made())

    def item(self, index: int, width: int) -> Item:
        return self._made().item(index, width)

    @property
    def weight(self) -> int:
        return _GUESSED_LENGTH if self._block is None else len(self._block)

    def _made(self) -> Block:
        if self._block is None:
            self._block = self._make()
        return self._block


class Stack(Block):
    """Several blocks as one."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._starts = list(accumulate(map(len, blocks), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def item(self, index: int, width: int) -> Item:
        position = bisect_right(self._starts, index) - 1
        return self._blocks[position].item(index - self._starts[position], width)

    def start_of(self, block: Block) -> int:
        return self._starts[self._blocks.index(block)]


class Framed(Block):
    """Another block with `edge` down its left side. `first`, of the same width, takes its place in the top row."""

    def __init__(self, inner: Block, edge: Span, first: Span | None = None) -> None:
        self._inner, self._edge, self._first = inner, edge, first or edge

    def __len__(self) -> int:
        return len(self._inner)

    def item(self, index: int, width: int) -> Item:
        rows, target = self._inner.item(index, width - len(self._edge.text))
        return Item([[self._edge if index or at else self._first, *row] for at, row in enumerate(rows)], target)


def paragraph(*spans: Span, lead: Sequence[Span] = (), target: object = None) -> Block:
    return One(lambda width: hang(lead, spans, width), target)


def fact(label: str, *spans: Span, target: object = None) -> Block:
    return paragraph(*spans, lead=[Span(label.ljust(_LABEL_WIDTH), "muted")], target=target)


def remark(text: str) -> Block:
    return paragraph(Span(text, "muted quiet"))


def heading(title: str, aside: str = "") -> Block:
    def draw(width: int) -> list[Row]:
        text = f" {aside} " if aside else " "
        rule = "─" * max(0, width - len(title) - len(text))
        return [[Span(title, "muted strong"), Span(text, "muted"), Span(rule, "faint")]]

    return One(draw)


GAP = paragraph()
