"""Said, did, shipped: a row for each file and each effect outside the repository."""

from functools import partial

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


def ledger_page(desk: Desk) -> Page:
    headline = paragraph(Span(desk.veil.line(desk.ledger.headline), "strong"))
    return pointing_at(desk.subject, [headline, One(_titles), Each(desk.ledger.rows, partial(_rows, desk))])


def ledger_row_page(desk: Desk, row: LedgerRow, changes: Changes) -> Page:
    blocks = [
        *finding_cards(desk, desk.findings_on(row)),
        *([] if row.grounds else [fact("Said", _said(row))]),
        *(standing_facts(desk, row.grounds, "Said") if row.grounds else []),
        fact("Did", Span(desk.veil.line(row.did))),
        fact("Shipped", _shipped(desk, row)),
        GAP,
    ]
    return Page(
        [*blocks, *(changes.of_file(row.subject) if row.is_file else []), *steps_section(desk, list(row.steps))]
    )


def _widths(width: int) -> tuple[int, int, int, int]:
    rest = width - 3 - _SAID_WIDTH
    did, shipped = min(36, rest * 3 // 10), min(32, rest * 3 // 10)
    return min(70, rest - did - shipped), _SAID_WIDTH, did, shipped


def _columns(cells: list[Span], width: int) -> Row:
    return [
        span for cell, size in zip(cells, _widths(width), strict=True) for span in (*fill([cell], size - 1), Span(" "))
    ]


def _titles(width: int) -> list[Row]:
    if width < _TABLE_WIDTH:
        return [[Span("   Said · Did · Shipped", "muted strong")]]
    return [[Span("   "), *_columns([Span(title, "muted strong") for title in ("", "Said", "Did", "Shipped")], width)]]


def _rows(desk: Desk, row: LedgerRow, width: int) -> list[Row]:
    lead = [words.flag(desk.findings_on(row), desk.marks), Span(" ")]
    name = desk.veil.line(row.subject)
    room = width - 3 if width < _TABLE_WIDTH else _widths(width)[0] - 1
    subject = Span(clip_start(name, room)) if row.is_file else Span(name, "run")
    cells = [_said(row), Span(desk.veil.line(row.did), "muted"), _shipped(desk, row)]
    if width < _TABLE_WIDTH:
        return [[*lead, subject], [Span("     "), *joined([cell] for cell in cells)]]
    return [[*lead, *_columns([subject, *cells], width)]]


def _said(row: LedgerRow) -> Span:
    return words.standing(row.grounds.standing) if row.grounds else Span("–", "muted")


def _shipped(desk: Desk, row: LedgerRow) -> Span:
    return Span(desk.veil.line(row.shipped), "medium" if row.in_diff is False else "muted")
