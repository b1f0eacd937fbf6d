"""Said, did, shipped as a table of plain text."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.text import Text

from replay.reports.contents import LedgerLine

_HEADINGS = LedgerLine("File or action", "Said", "Did", "Shipped", "", agrees=True)
_GAP = 2
# The other columns wrap at these widths before a path has to give way.
_DID_WIDTH, _SHIPPED_WIDTH = 20, 24
_NARROWEST = 8


class LedgerTable:
    """A path is never broken to fit its column: one that is too long takes a line of its own."""

    def __init__(self, accounts: Sequence[LedgerLine]) -> None:
        self._rows = [_HEADINGS, *accounts]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        widths = self._widths(options.max_width - 4 * _GAP)
        for row in self._rows:
            style = "dim" if row is _HEADINGS else "" if row.agrees else "yellow"
            mark, cells = " " if row.agrees else "!", [row.subject, row.said, row.did, row.shipped]
            if cell_len(row.subject) > widths[0]:
                for part in Text(row.subject).wrap(console, options.max_width - _GAP):
                    yield Text(f"{mark} {part}", style)
                    mark = " "
                cells[0] = ""
            wrapped = [Text(cell).wrap(console, max(width, 1)) for cell, width in zip(cells, widths, strict=True)]
            for parts in zip_longest(*wrapped, fillvalue=""):
                texts = (str(part).rstrip() for part in parts)
                padded = (text + " " * (width - cell_len(text)) for text, width in zip(texts, widths, strict=True))
                yield Text(f"{mark} {(' ' * _GAP).join(padded)}".rstrip(), style)
                mark = " "

    def _widths(self, room: int) -> tuple[int, int, int, int]:
        subjects, *others = ([*map(cell_len, column)] for column in zip(*(row[:4] for row in self._rows), strict=True))
        said, did, shipped = map(max, others)
        shipped = min(shipped, _SHIPPED_WIDTH, max(_NARROWEST, (room - said) // 2))
        room -= said + shipped
        subject = max((width for width in subjects if width <= room - min(did, _DID_WIDTH)), default=0)
        return subject, said, max(_NARROWEST, min(did, room - subject)), shipped
