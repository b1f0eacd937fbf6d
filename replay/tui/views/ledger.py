"""Said, did, shipped: a row for each file and each effect outside the repository."""

from replay.rules.ledger import Row as LedgerRow
from replay.tui.drawing.blocks import GAP, Each, One, fact, paragraph
from replay.tui.drawing.page import Page, pointing_at
from replay.tui.drawing.spans import Row, Span, clip_start, fill, joined
from replay.tui.state.desk import Desk
from replay.tui.views import words
from replay.tui.views.action_facts import standing_facts
from replay.tui.views.cards import finding_cards
from replay.tui.views.changes import Changes
from replay.tui.views.files import steps_section

_TABLE_WIDTH = 72
_SAID_WIDTH = 12
_MEASURED = ("subject", "did", "shipped")


def ledger_page(desk: Desk) -> Page:
    headline = paragraph(Span(desk.veil.line(desk.ledger.headline), "strong"))
    table = _Table(desk)
    return pointing_at(desk.subject, [headline, One(table.titles), Each(desk.ledger.rows, table.rows)])


def ledger_row_page(desk: Desk, row: LedgerRow, changes: Changes) -> Page:
    blocks = [
        *finding_cards(desk, desk.findings_on(row)),
        *standing_facts(desk, row.grounds, "Said"),
        fact("Did", Span(desk.veil.line(row.did))),
        fact("Shipped", _shipped(desk, row)),
        GAP,
    ]
    return Page(
        [*blocks, *(changes.of_file(row.subject) if row.is_file else []), *steps_section(desk, list(row.steps))]
    )


class _Table:
    """Columns as wide as their content, as far as there is room; on a narrow screen, two lines for each row."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        rows = desk.ledger.rows
        self._longest = [max((len(getattr(row, name)) for row in rows), default=0) + 2 for name in _MEASURED]

    def titles(self, width: int) -> list[Row]:
        titles = [Span(title, "muted strong") for title in ("", "Said", "Did", "Shipped")]
        return [
            [Span("   "), *(self._columns(titles, width) if width >= _TABLE_WIDTH else joined([t] for t in titles[1:]))]
        ]

    def rows(self, row: LedgerRow, width: int) -> list[Row]:
        desk = self._desk
        lead = [words.flag(desk.findings_on(row), desk.marks), Span(" ")]
        name = desk.veil.line(row.subject)
        room = width - 3 if width < _TABLE_WIDTH else self._widths(width)[0] - 2
        subject = Span(clip_start(name, room)) if row.is_file else Span(name, "run")
        cells = [words.standing(row.grounds.standing), Span(desk.veil.line(row.did), "muted"), _shipped(desk, row)]
        if width < _TABLE_WIDTH:
            return [[*lead, subject], [Span("     "), *joined([cell] for cell in cells)]]
        return [[*lead, *self._columns([subject, *cells], width)]]

    def _widths(self, width: int) -> tuple[int, int, int, int]:
        subject, did, shipped = self._longest
        room = width - 1 - _SAID_WIDTH
        shipped = max(9, min(shipped, room // 3))
        subject = min(subject, max((room - shipped) * 3 // 5, room - shipped - did))
        return subject, _SAID_WIDTH, max(5, min(did, room - shipped - subject)), shipped

    def _columns(self, cells: list[Span], width: int) -> Row:
        sized = zip(cells, self._widths(width), strict=True)
        return [span for cell, size in sized for span in (*fill([cell], size - 2), Span("  "))][:-1]


def _shipped(desk: Desk, row: LedgerRow) -> Span:
    return Span(desk.veil.line(row.shipped), "medium" if row.in_diff is False else "muted")
