"""The detail of a row that stands for several steps: a folded turn, or a run."""

from collections.abc import Iterator
from functools import partial

from replay.session.steps import Turn
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Each, heading, remark
from replay.tui.drawing.code import Text
from replay.tui.drawing.markdown import markdown_blocks
from replay.tui.drawing.page import Page
from replay.tui.state.review_state import ReviewState
from replay.tui.state.runs import Run
from replay.tui.views.cards import finding_row
from replay.tui.views.changes import Changes
from replay.tui.views.steps import step_row

# The prompt's own step has the rest, and what came of it should be in view.
_PROMPT_LENGTH = 400


def turn_page(state: ReviewState, turn: Turn, changes: Changes) -> Page:
    findings = list(dict.fromkeys(finding for step in turn.steps for finding in state.marks.on(step)))
    blocks: list[Block] = [Each(findings, partial(finding_row, state)), GAP] if findings else []
    if turn.prompt:
        blocks += [heading("The user"), Text(state.mask.line(turn.prompt.text, _PROMPT_LENGTH), state.mask), GAP]
    diffs = changes.of_turn(turn)
    blocks += [*_outcome(state, turn), heading("Its diff", count_of(len(diffs), "file")), *diffs]
    return Page(blocks)


def run_page(state: ReviewState, run: Run) -> Page:
    title = heading(f"Steps {run.steps[0].number} to {run.steps[-1].number}", f"{state.keys['fold']} unfolds them")
    return Page([title, Each(run.steps, partial(step_row, state))])


def _outcome(state: ReviewState, turn: Turn) -> Iterator[Block]:
    yield heading("Outcome")
    reports = state.audit.report.actions
    last = {run.purpose: action for action in turn.actions if action in reports for run in reports[action].runs}
    yield Each(sorted(set(last.values()), key=lambda action: action.number), partial(step_row, state))
    if closing := turn.closing_message:
        yield from markdown_blocks(closing.text, state.mask)
    else:
        yield remark("It ended with no closing message.")
    yield GAP
