"""The first and last stop of the guided tour."""

from functools import partial

from replay.tui.drawing.blocks import GAP, Each, heading
from replay.tui.drawing.page import Page
from replay.tui.state.review_state import ReviewState, Stop
from replay.tui.views import summary
from replay.tui.views.cards import finding_row


def stop_page(state: ReviewState, stop: Stop) -> Page:
    if stop is Stop.TASK:
        return Page([*summary.task(state), GAP, *summary.standing(state), GAP, *summary.notices(state)])
    findings = [heading("Findings"), Each(state.marks.findings, partial(finding_row, state))]
    return Page([*summary.standing(state), GAP, *(findings if state.marks.findings else [])])
