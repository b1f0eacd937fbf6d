"""Chooses the page for each pane."""

from collections.abc import Callable

from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.standing.choices.chosen_door import ChosenDoor
from replay.standing.ledger import Row as LedgerRow
from replay.tui.drawing.blocks import remark
from replay.tui.drawing.page import Page
from replay.tui.state.review_state import File, ReviewState, Scope, Stop, Tab
from replay.tui.views.changes import Changes
from replay.tui.views.decisions import decision_page, decisions_page
from replay.tui.views.files import file_page, files_page
from replay.tui.views.findings import finding_page, findings_page
from replay.tui.views.ledger import ledger_page, ledger_row_page
from replay.tui.views.step_detail import step_page
from replay.tui.views.steps import steps_page
from replay.tui.views.summary import summary_page
from replay.tui.views.tour import stop_page

_LISTS: dict[Tab, Callable[[ReviewState], Page]] = {
    Tab.STEPS: steps_page,
    Tab.FINDINGS: findings_page,
    Tab.LEDGER: ledger_page,
    Tab.DECISIONS: decisions_page,
}
_LOADING = Page([remark("Loading…")])


def list_page(state: ReviewState, changes: Changes) -> Page:
    if not state.has_list:
        return Page([])
    if not state.ready and state.tab is not Tab.STEPS:
        return _LOADING
    return files_page(state, changes) if state.tab is Tab.FILES else _LISTS[state.tab](state)


def detail_page(state: ReviewState, changes: Changes) -> Page:
    if not state.ready and state.tab is not Tab.STEPS:
        return _LOADING
    if state.scope is Scope.FINAL:
        return changes.final_page()
    if state.scope is Scope.SO_FAR and state.step:
        return changes.so_far_page(state.step)
    return summary_page(state) if state.tab is Tab.SUMMARY else _subject_page(state, changes)


def _subject_page(state: ReviewState, changes: Changes) -> Page:
    match subject := state.subject:
        case Step():
            return step_page(state, subject, changes)
        case Finding():
            return finding_page(state, subject, changes)
        case File():
            return file_page(state, subject, changes)
        case LedgerRow():
            return ledger_row_page(state, subject, changes)
        case ChosenDoor():
            return decision_page(state, subject, changes)
        case Stop():
            return stop_page(state, subject)
    return Page([])
