"""Prints lines, tables and JSON. For commands that must answer at once: Rich's console is slow to load and to draw."""

import os
import shutil
import textwrap
import time
from collections.abc import Collection, Sequence
from typing import BinaryIO, NamedTuple, TextIO

import orjson
from rich.cells import cell_len, set_cell_size

SCHEMA = 1

_PIPE_WIDTH, _WIDEST = 100, 120
_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


class Styled(NamedTuple):
    # Already made safe for a terminal.
    text: str
    style: str = ""


Cell = str | Styled


class Printer:
    def __init__(self, out: TextIO) -> None:
        self._out, self._is_terminal = out, out.isatty()
        self._in_colour = self._is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._columns = shutil.get_terminal_size().columns if self._is_terminal else _PIPE_WIDTH
        self.width = min(self._columns, _WIDEST)

    def line(self, *parts: Cell) -> None:
        self._out.write("".join(self._painted(_styled(part)) for part in parts).rstrip() + "\n")

    def heading(self, title: str, aside: str = "") -> None:
        self.line()
        self.line(Styled(title.upper(), "bold"), Styled(aside and f"  {aside}", "dim"))

    def paragraph(self, text: Cell, lead: Cell = "") -> None:
        """Wrapped beside `lead`."""
        (text, style), indent = _styled(text), _cells(_styled(lead).text)
        for at, line in enumerate(textwrap.wrap(text, max(20, self.width - indent), break_on_hyphens=False)):
            self.line(" " * indent if at else lead, Styled(line, style))

    def table(self, rows: Sequence[Sequence[Cell]], *, right: Collection[int] = (), indent: str = "") -> None:
        """One line each, for `grep`. A terminal gets as much of the last column as fits."""
        styled = [list(map(_styled, row)) for row in rows]
        widths = [max(_cells(cell.text) for cell in column) for column in zip(*styled, strict=True)]
        room = max(12, self._columns - len(indent) - sum(widths[:-1]) - 2 * len(widths[:-1]))
        lines = []
        for *cells, last in styled:
            if self._is_terminal and _cells(last.text) > room:
                last = Styled(set_cell_size(last.text, room - 1) + "…", last.style)
            parts = []
            for at, cell in enumerate((*cells, last)):
                gap = " " * (widths[at] - _cells(cell.text))
                parts.append(gap + self._painted(cell) if at in right else self._painted(cell) + gap)
            lines.append((indent + "  ".join(parts)).rstrip() + "\n")
        self._out.write("".join(lines))

    def _painted(self, cell: Styled) -> str:
        if not (self._in_colour and cell.style and cell.text):
            return cell.text
        return f"\x1b[{';'.join(_CODES[name] for name in cell.style.split())}m{cell.text}\x1b[0m"


def write_document(fields: dict[str, object], out: BinaryIO) -> None:
    out.write(orjson.dumps({"schema": SCHEMA, **fields}, option=orjson.OPT_INDENT_2) + b"\n")


def iso_time(seconds: float | None) -> str | None:
    return None if seconds is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def local_day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


def _styled(cell: Cell) -> Styled:
    return Styled(cell) if isinstance(cell, str) else cell


def _cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)
