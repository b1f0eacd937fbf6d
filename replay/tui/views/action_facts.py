"""What is known about an action: its standing, what was read first, and what it was allowed."""

from collections.abc import Iterator

from replay.audit.report import ActionReport
from replay.facts.checks import Relatives
from replay.facts.tiers import Tier
from replay.parsers.events import Kind, Status
from replay.session.steps import Action
from replay.standing.grounds import Grounds
from replay.text.wording import listing
from replay.tui.drawing.blocks import Block, fact
from replay.tui.drawing.spans import Row, Span, joined
from replay.tui.state.review_state import FILES_NAMED, ReviewState
from replay.tui.views import words
from replay.tui.views.steps import OUTCOME_ROLES
from replay.worktree.changes import Change, ReadState
from replay.worktree.roles import Role, role_of

_READ_STATES = {
    ReadState.READ: " at",
    ReadState.PARTIAL: ": not the lines it changed, at",
    ReadState.STALE: ": changed by something else since",
    ReadState.BLIND: ": the file was not read first",
}


def action_facts(state: ReviewState, action: Action) -> Iterator[Block]:
    mask = state.mask
    judged = state.audit.report.actions.get(action) if state.ready else None
    if judged:
        yield from standing_facts(state, judged.grounds)
    changes = [change for change in state.audit.worktree.changes_by(action)[:FILES_NAMED] if change.read_state]
    for change in () if action.by_user else changes:
        yield from _read_facts(state, change, named=len(changes) > 1)
    if action.kind is Kind.SHELL:
        for label, paths in (("Reads", action.reads), ("Writes", action.writes), ("Deletes", action.deletes)):
            if paths:
                yield fact(label, Span(mask.line(listing(paths, FILES_NAMED))), target=paths[0])
    if judged:
        yield from _judged_facts(state, judged)
        yield _tier(state, action, judged.tier)
    if action.answer and not action.is_question:
        yield fact("Reply", words.quoted(action.answer, mask))
    doubts = [
        "The command could not be fully analysed." * action.unreadable,
        "This tool is unknown, and so is what it did to files." * (not action.known),
        "The log holds no result." * (state.ready and not action.answered),
    ]
    if any(doubts):
        yield fact("Unchecked", Span(" ".join(filter(None, doubts)), "medium"))


def standing_facts(state: ReviewState, grounds: Grounds) -> Iterator[Block]:
    source = [words.link(grounds.step, " step")] if grounds.step else []
    named = bool(source) and source[0].text in grounds.reason
    reason = Span(grounds.reason and f": {state.mask.line(grounds.reason)}")
    yield fact(
        "Said",
        words.standing(grounds.standing),
        reason,
        *source * (not grounds.quotation and not named),
        target=grounds.step,
    )
    if grounds.quotation:
        yield fact("", words.quoted(grounds.quotation, state.mask), *source, target=grounds.step)


def _read_facts(state: ReviewState, change: Change, *, named: bool) -> Iterator[Block]:
    assert change.read_state
    row = [Span(f"{state.mask.line(change.path)} ")] * named + [words.READ_STATES[change.read_state]]
    if change.read_at or change.read_state is ReadState.BLIND:
        row += [
            Span(_READ_STATES[change.read_state]),
            *([words.link(change.read_at, " step")] if change.read_at else []),
        ]
    yield fact("File", *row, target=change.read_at)
    if not state.ready or state.record or role_of(change.path) is not Role.CODE:
        return
    context = state.contexts.get(change)
    for label, relatives in (("Tests", context and context.tests), ("Callers", context and context.callers)):
        if relatives is None:
            yield fact(label, Span("…", "muted"))
        else:
            look = relatives.reads[-1] if relatives.reads else relatives.search
            yield fact(label, *_relatives(state, relatives, look), target=look)


def _relatives(state: ReviewState, relatives: Relatives, look: Action | None) -> Row:
    role = {True: "good", False: "medium", None: "muted"}[relatives.looked_at]
    row = [Span(relatives.label, role), *([Span(" at"), words.link(look, " step")] if look else [])]
    return joined([row, [Span(state.mask.line(listing(relatives.paths, 2)), "muted")] * bool(relatives.paths)])


def _judged_facts(state: ReviewState, judged: ActionReport) -> Iterator[Block]:
    mask = state.mask
    if judged.facets:
        yield fact("Changes", Span(mask.line(listing(judged.facets, 6))))
    if judged.risks:
        yield fact("Risk", Span(mask.line(listing(judged.risks, 6)), "bad"))
    for run in judged.runs:
        hidden = Span(", though the command reported success" * run.failure_hidden)
        proof = [Span(" "), words.quoted(run.proof, mask)] * bool(run.proof)
        yield fact("Result", Span(run.label, OUTCOME_ROLES[run.outcome]), *proof, hidden)


def _tier(state: ReviewState, action: Action, tier: Tier) -> Block:
    mask = state.mask
    verb = "denied" if action.status is Status.DENIED else "allowed"
    parts = [
        [Span(tier, "bad" if tier is Tier.HIGH_RISK else "")],
        [Span(f"{mask.line(action.permission_mode)} mode", "muted")] * bool(action.permission_mode),
        [Span(f"{verb} by {mask.line(action.decided_by)}", "muted")] * bool(action.decided_by),
        [Span("in the background", "muted")] * action.background,
        [Span("may change files it does not name", "muted")] * action.opaque,
    ]
    return fact("Access", *joined(parts))
