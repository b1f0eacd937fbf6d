"""What happens between an audit being loaded and its review beginning."""

from importlib import import_module

from replay.review.viewed import recall_marks
from replay.session.steps import Step
from replay.standing.grounds import Standing
from replay.tui.drawing.code import lexer_for
from replay.tui.state.review_state import ReviewState, Stop, Tab


def prepare(state: ReviewState) -> None:
    """Works out, on the loader's thread, what would otherwise hold up a key."""
    audit, review = state.audit, state.review
    state.up_to_date = review.is_current
    recall_marks(review)
    under_review = (action for action in audit.timeline.actions if action not in audit.report.context)
    state.undeclared = sum(
        audit.report.actions[action].grounds.standing is Standing.UNDECLARED for action in under_review
    )
    _ = review.notes, review.author, state.other_files, state.runs, state.reading.since
    for name in ("text.md", "command.sh", *audit.worktree.files, *state.shipped):
        lexer_for(name)
    for module in ("rapidfuzz.distance", "markdown_it"):
        import_module(module)


def begin(state: ReviewState, at: Step | None = None, finding_id: str | None = None) -> None:
    """It opens on the brief; with no log on the diff; after a sign-off on what has changed since."""
    state.ready, state.mask.loading = True, False
    state.revise()
    state.outline.set_apart(state.runs)
    state.search(state.query.text)
    # A reviewer who has begun to look around is left where they are.
    is_undisturbed = state.tab is Tab.BRIEF
    if state.audit.has_log and (is_undisturbed or not state.step):
        state.step = _first_step(state)
    if state.step:
        state.outline.unfold_to(state.step)
    if state.tab is Tab.TOUR:
        state.select(Stop.BRIEF)
    elif state.reading.since:
        state.compare(state.reading.since)
        if is_undisturbed:
            state.open_tab(Tab.CHANGES)
    elif is_undisturbed and not state.audit.has_log and not state.review.latest:
        state.open_tab(Tab.CHANGES)
    if finding := next((each for each in state.marks.findings if each.id == finding_id), None):
        state.open_tab(Tab.FINDINGS)
        state.show_finding(finding)
    elif at:
        state.open_tab(Tab.STEPS)
        state.show_step(at, itself=True)


def _first_step(state: ReviewState) -> Step:
    """Returns where the reviewer left off, or else the first step that is new, or the worst finding's."""
    review, steps = state.review, state.audit.timeline.steps
    position = review.position
    if position and (not review.latest or review.is_new(position)):
        return position
    worst = state.marks.foremost([finding for finding in state.marks.findings if finding.steps])
    under_review = (step for step in steps if step not in state.audit.report.context)
    return next(filter(review.is_new, steps), None) or (worst.steps[0] if worst else next(under_review, steps[0]))
