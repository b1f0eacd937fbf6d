"""What happens between an audit being loaded and its review beginning."""

from importlib import import_module

from replay.session.steps import Step
from replay.standing.grounds import Standing
from replay.tui.drawing.code import lexer_for
from replay.tui.state.review_state import ReviewState, Stop, Tab


def prepare(state: ReviewState) -> None:
    """Works out, on the loader's thread, what would otherwise hold up a key."""
    audit, review = state.audit, state.review
    state.up_to_date = review.is_current
    under_review = (action for action in audit.timeline.actions if action not in audit.report.context)
    state.undeclared = sum(
        audit.report.actions[action].grounds.standing is Standing.UNDECLARED for action in under_review
    )
    _ = review.notes, review.author, state.files
    for name in ("text.md", "command.sh", *audit.worktree.files):
        lexer_for(name)
    import_module("rapidfuzz.distance")


def begin(state: ReviewState, at: Step | None = None) -> bool:
    """Returns whether an earlier review was resumed."""
    state.ready, state.mask.loading = True, False
    state.revise()
    state.outline.set_apart(state.audit.report.context)
    state.search(state.query.text)
    # A reviewer who has begun to look around is left where they are.
    undisturbed = state.tab is Tab.STEPS and not state.query and (not state.step or state.step.number == 1)
    step = state.step = at or state.step or state.audit.timeline.steps[0]
    resumed = undisturbed and not at and _go_to_what_matters(state)
    state.outline.unfold_to(state.step or step)
    if state.tab is Tab.TOUR:
        state.select(Stop.TASK)
    return resumed


def _go_to_what_matters(state: ReviewState) -> bool:
    review, position = state.review, state.review.position
    if state.record or state.up_to_date:
        state.tab = Tab.SUMMARY
        return False
    resumed = position is not None and (not review.latest or review.is_new(position))
    worst = state.marks.foremost([f for f in state.marks.findings if not review.latest or review.is_new(f)])
    grown = any(map(review.is_new, state.audit.timeline.actions))
    if position and resumed:
        state.show_step(position)
    elif worst:
        state.show_finding(worst)
    elif not grown:
        state.tab = Tab.SUMMARY
    if grown:
        state.search("is:new")
    return resumed
