"""The first and last stop of the guided tour."""

from functools import partial

from replay.tui.drawing.blocks import GAP, Each, heading
from replay.tui.drawing.page import Page
from replay.tui.state.desk import Desk, Stop
from replay.tui.views import summary
from replay.tui.views.cards import finding_row


def stop_page(desk: Desk, stop: Stop) -> Page:
    if stop is Stop.TASK:
        return Page([*summary.task(desk), GAP, *summary.standing(desk), GAP, *summary.notices(desk)])
    findings = [heading("Findings"), Each(desk.marks.findings, partial(finding_row, desk))]
    return Page([*summary.standing(desk), GAP, *(findings if desk.marks.findings else [])])
