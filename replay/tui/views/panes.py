"""Chooses the page for each pane."""

from collections.abc import Callable

from replay.rules.decisions import Decision
from replay.rules.finding import Finding
from replay.rules.ledger import Row as LedgerRow
from replay.session.steps import Step
from replay.tui.drawing.blocks import remark
from replay.tui.drawing.page import Page
from replay.tui.state.desk import Desk, File, Scope, Stop, Tab
from replay.tui.views.changes import Changes
from replay.tui.views.decisions import decision_page, decisions_page
from replay.tui.views.files import file_page, files_page
from replay.tui.views.findings import finding_page, findings_page
from replay.tui.views.ledger import ledger_page, ledger_row_page
from replay.tui.views.step_detail import step_page
from replay.tui.views.steps import steps_page
from replay.tui.views.summary import summary_page
from replay.tui.views.tour import stop_page

_LISTS: dict[Tab, Callable[[Desk], Page]] = {
    Tab.STEPS: steps_page,
    Tab.FINDINGS: findings_page,
    Tab.LEDGER: ledger_page,
    Tab.DECISIONS: decisions_page,
}
_LOADING = Page([remark("Loading…")])


def list_page(desk: Desk, changes: Changes) -> Page:
    if not desk.has_list:
        return Page([])
    if not desk.ready and desk.tab is not Tab.STEPS:
        return _LOADING
    return files_page(desk, changes) if desk.tab is Tab.FILES else _LISTS[desk.tab](desk)


def detail_page(desk: Desk, changes: Changes) -> Page:
    if not desk.ready and desk.tab is not Tab.STEPS:
        return _LOADING
    if desk.scope is Scope.FINAL:
        return changes.final_page()
    if desk.scope is Scope.SO_FAR and desk.step:
        return changes.so_far_page(desk.step)
    return summary_page(desk) if desk.tab is Tab.SUMMARY else _subject_page(desk, changes)


def _subject_page(desk: Desk, changes: Changes) -> Page:
    match subject := desk.subject:
        case Step():
            return step_page(desk, subject, changes)
        case Finding():
            return finding_page(desk, subject, changes)
        case File():
            return file_page(desk, subject, changes)
        case LedgerRow():
            return ledger_row_page(desk, subject, changes)
        case Decision():
            return decision_page(desk, subject, changes)
        case Stop():
            return stop_page(desk, subject)
    return Page([])
