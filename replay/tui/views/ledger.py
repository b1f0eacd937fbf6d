"""Said, did, shipped: a row for each file and each effect outside the repository."""

from replay.standing.ledger import Row as LedgerRow
from replay.tui.drawing.blocks import GAP, Each, One, fact, paragraph
from replay.tui.drawing.page import Page, pointing_at
from replay.tui.drawing.spans import Row, Span, clip_start, fill, joined
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.action_facts import standing_facts
from replay.tui.views.cards import finding_cards
from replay.tui.views.changes import Changes
from replay.tui.views.files import steps_section

_TABLE_WIDTH = 72
_SAID_WIDTH = 12
_MEASURED = ("subject", "did", "shipped")


def ledger_page(state: ReviewState) -> Page:
    headline = paragraph(Span(state.mask.line(state.audit.report.ledger.headline), "strong"))
    table = _Table(state)
    return pointing_at(state.subject, [headline, One(table.titles), Each(state.audit.report.ledger.rows, table.rows)])


def ledger_row_page(state: ReviewState, row: LedgerRow, changes: Changes) -> Page:
    blocks = [
        *finding_cards(state, state.findings_on(row)),
        *standing_facts(state, row.grounds, "Said"),
        fact("Did", Span(state.mask.line(row.did))),
        fact("Shipped", _shipped(state, row)),
        GAP,
    ]
    return Page(
        [*blocks, *(changes.of_file(row.subject) if row.is_file else []), *steps_section(state, list(row.steps))]
    )


class _Table:
    """Columns as wide as their content, as far as there is room; on a narrow screen, two lines for each row."""

    def __init__(self, state: ReviewState) -> None:
        self._state = state
        rows = state.audit.report.ledger.rows
        self._longest = [max((len(getattr(row, name)) for row in rows), default=0) + 2 for name in _MEASURED]

    def titles(self, width: int) -> list[Row]:
        titles = [Span(title, "muted strong") for title in ("", "Said", "Did", "Shipped")]
        return [
            [Span("   "), *(self._columns(titles, width) if width >= _TABLE_WIDTH else joined([t] for t in titles[1:]))]
        ]

    def rows(self, row: LedgerRow, width: int) -> list[Row]:
        state = self._state
        lead = [words.flag(state.findings_on(row), state.marks), Span(" ")]
        name = state.mask.line(row.subject)
        room = width - 3 if width < _TABLE_WIDTH else self._widths(width)[0] - 2
        subject = Span(clip_start(name, room)) if row.is_file else Span(name, "run")
        cells = [words.standing(row.grounds.standing), Span(state.mask.line(row.did), "muted"), _shipped(state, row)]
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


def _shipped(state: ReviewState, row: LedgerRow) -> Span:
    return Span(state.mask.line(row.shipped), "medium" if row.in_diff is False else "muted")
