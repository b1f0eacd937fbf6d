"""What a pane shows."""

from collections.abc import Sequence
from typing import NamedTuple

from replay.tui.drawing.blocks import Block, Each, Place


class Page(NamedTuple):
    blocks: Sequence[Block]
    # Where it opens, or in a list, where the cursor is.
    place: Place | None = None
    # Where the cursor goes, if that is not where it opens.
    cursor: Place | None = None


def pointing_at(subject: object, blocks: Sequence[Block]) -> Page:
    for index, block in enumerate(blocks):
        if isinstance(block, Each) and subject in block.things:
            return Page(blocks, Place(index, block.things.index(subject)))
    return Page(blocks)
