"""What happens between an audit being loaded and its review beginning."""

from importlib import import_module

from replay.audit.profile.measuring import profiles_of
from replay.rules.standing import Standing
from replay.rules.tiers import tier_of
from replay.session.steps import Step
from replay.tui.drawing.code import lexer_for
from replay.tui.state.desk import Desk, Stop, Tab


def prepare(desk: Desk) -> None:
    """Works out, on the loader's thread, what would otherwise hold up a key."""
    audit, review = desk.audit, desk.review
    desk.caveats, desk.up_to_date = audit.caveats, review.is_current
    under_review = (action for action in audit.timeline.actions if action not in audit.evidence.context)
    desk.undeclared = sum(audit.standing(action).standing is Standing.UNDECLARED for action in under_review)
    _ = review.notes, review.author, desk.ledger, desk.decisions, desk.files, profiles_of(audit)
    for action in audit.timeline.actions:
        tier_of(audit.evidence, action)
    for name in ("text.md", "command.sh", *audit.worktree.files):
        lexer_for(name)
    import_module("rapidfuzz.distance")


def begin(desk: Desk, at: Step | None = None) -> bool:
    """Returns whether an earlier review was resumed."""
    desk.ready, desk.veil.loading = True, False
    desk.revise()
    desk.outline.set_apart(desk.audit.evidence.context)
    desk.search(desk.query.text)
    # A reviewer who has begun to look around is left where they are.
    undisturbed = desk.tab is Tab.STEPS and not desk.query and (not desk.step or desk.step.number == 1)
    step = desk.step = at or desk.step or desk.audit.timeline.steps[0]
    resumed = undisturbed and not at and _go_to_what_matters(desk)
    desk.outline.unfold_to(desk.step or step)
    if desk.tab is Tab.TOUR:
        desk.select(Stop.TASK)
    return resumed


def _go_to_what_matters(desk: Desk) -> bool:
    review, position = desk.review, desk.review.position
    if desk.record or desk.up_to_date:
        desk.tab = Tab.SUMMARY
        return False
    resumed = position is not None and (not review.latest or review.is_new(position))
    worst = desk.marks.foremost([f for f in desk.marks.findings if not review.latest or review.is_new(f)])
    grown = any(map(review.is_new, desk.audit.timeline.actions))
    if position and resumed:
        desk.show_step(position)
    elif worst:
        desk.show_finding(worst)
    elif not grown:
        desk.tab = Tab.SUMMARY
    if grown:
        desk.search("is:new")
    return resumed
