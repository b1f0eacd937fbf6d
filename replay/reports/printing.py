"""Lays text out for a terminal or a pipe. Only `Text` goes in, as Rich would parse a string as markup."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

_PIPE_WIDTH = 100
_WIDEST = 120


def columns(rows: Sequence[Sequence[Text]], *, gap: int = 2) -> Table:
    """All columns but the first wrap to fit. Nothing is cut off."""
    table = Table.grid(padding=(0, gap, 0, 0))
    table.add_column(no_wrap=True)
    for _ in rows[0][1:]:
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def print_blocks(blocks: Iterable[RenderableType], out: TextIO) -> None:
    console = Console(file=out)
    console.width = min(console.width, _WIDEST) if out.isatty() else _PIPE_WIDTH
    with console.capture() as captured:
        for block in blocks:
            console.print(block)
    out.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())
