"""Chooses the page for each pane, apart from the guided diff."""

from replay.audit.brief.brief import Chapter
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.tui.drawing.blocks import remark
from replay.tui.drawing.page import Page
from replay.tui.state.review_state import File, ReviewState, Scope, Stop, Tab
from replay.tui.views.brief import brief_page
from replay.tui.views.changes import Changes
from replay.tui.views.files import file_page
from replay.tui.views.findings import finding_page, findings_page
from replay.tui.views.folds import run_page, turn_page
from replay.tui.views.guided_diff import GuidedFile
from replay.tui.views.step_detail import step_page
from replay.tui.views.steps import steps_page
from replay.tui.views.tour import chapter_page, verdict_page

_LOADING = Page([remark("Loading…")])


def list_page(state: ReviewState) -> Page:
    if state.has_step and not state.audit.has_log:
        return Page([remark(f"No log was seen, so there are no {state.tab.lower()}.")])
    if state.tab is Tab.STEPS:
        return steps_page(state)
    if not state.has_list:
        return Page([])
    return findings_page(state) if state.ready else _LOADING


def detail_page(state: ReviewState, changes: Changes) -> Page:
    if state.tab is Tab.BRIEF:
        return brief_page(state)
    if not state.ready and state.tab is not Tab.STEPS:
        return _LOADING
    if state.scope is Scope.FINAL:
        return changes.final_page()
    if state.scope is Scope.SO_FAR and state.step:
        return changes.so_far_page(state.step)
    return _subject_page(state, changes)


def _subject_page(state: ReviewState, changes: Changes) -> Page:
    match subject := state.subject:
        case Step():
            return _row_page(state, subject, changes)
        case Finding():
            return finding_page(state, subject, changes)
        case File():
            return Page([GuidedFile(state, subject.path)]) if state.path_in_view else file_page(state, subject, changes)
        case Chapter():
            return chapter_page(state, subject)
        case Stop():
            return brief_page(state) if subject is Stop.BRIEF else verdict_page(state)
    return Page([])


def _row_page(state: ReviewState, step: Step, changes: Changes) -> Page:
    if run := state.outline.folded_run(step):
        return run_page(state, run)
    return (
        turn_page(state, step.turn, changes) if state.outline.is_folded_turn(step) else step_page(state, step, changes)
    )
