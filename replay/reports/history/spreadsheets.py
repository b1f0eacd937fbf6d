"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable
from typing import TextIO

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_rows(rows: Iterable[Iterable[object]], out: TextIO) -> None:
    csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """Where the separator is a semicolon, a spreadsheet starts a new cell at each one."""
    if isinstance(cell, str):
        return ";".join(map(_without_formula, cell.split(";")))
    return round(cell, 4) if isinstance(cell, float) else cell


def _without_formula(text: str) -> str:
    return f"'{text}" if text.lstrip(' "').startswith(_FORMULA_STARTS) else text
