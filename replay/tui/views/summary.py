"""The audit as a whole: what it covers, what could not be checked, and where the review stands."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from replay.audit.profile.figures import NOT_RECORDED, describe
from replay.audit.profile.profile import Profile
from replay.facts.tiers import Tier
from replay.history.stats.unusual import unusual_in
from replay.policy.severity import Severity
from replay.reports.contents import Contents
from replay.reports.notices import notices_by_acknowledger
from replay.review.record import Record
from replay.review.records.reopening import RecordedAudit
from replay.review.remarks import Note
from replay.session.steps import Session
from replay.session.titles import opening_request
from replay.text.wording import count_of, duration, listing
from replay.tui.drawing.blocks import GAP, Block, Each, fact, heading, paragraph
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span, joined
from replay.tui.state.query import Query, term
from replay.tui.state.review_state import ReviewState, Tab
from replay.tui.views import words
from replay.tui.views.cards import note_rows

_TASK_LENGTH = 600
_BAR_WIDTH = 20
_FIGURE_WIDTH = 21


def summary_page(state: ReviewState) -> Page:
    sections = [task(state), standing(state), notices(state), _tiers(state), _notes(state)]
    sections += [_session(state, session) for session in state.audit.timeline.sessions]
    return Page([block for section in map(list, sections) if section for block in (*section, GAP)])


def task(state: ReviewState) -> Iterator[Block]:
    prompts = [turn.prompt for turn in state.audit.timeline.turns if turn.prompt]
    yield heading("Task", f"{len(prompts)} prompts" if len(prompts) > 1 else "")
    text = state.mask.line(state.audit.task, _TASK_LENGTH) or "The log holds no prompt."
    yield paragraph(Span(text), target=opening_request(state.audit.timeline.turns))


def standing(state: ReviewState) -> Iterator[Block]:
    audit, review, mask = state.audit, state.review, state.mask
    yield heading("Review")
    yield fact("Actions", Span(mask.line(state.audit.report.ledger.headline)), target=Tab.LEDGER)
    yield fact("Findings", *tally(state), target=Tab.FINDINGS)
    yield fact("Diff", Span(mask.line(Contents(review).diff)), target=Tab.FILES)
    if audit.report.scope:
        yield fact("Scope", Span(mask.line(", ".join(audit.report.scope))))
    for record in [review.latest, *review.earlier.objections] if review.latest else ():
        yield fact("Sign-off" if record is review.latest else "In force", *signed_off(state, record))
        yield from [fact("", words.quoted(record.message, mask))] * bool(record.message)
    if reason := review.earlier.why_set_aside:
        yield fact("", Span(f"Not in force: {reason}.", "medium"))
    if state.record:
        yield fact("Record", Span(state.record.name, "muted"))
        return
    if review.latest:
        yield _since(state)
    yield fact("Reviewers" if len(review.reviewers) > 1 else "Reviewer", Span(mask.line(listing(review.reviewers, 8))))
    if open_items := review.outstanding:
        yield fact("Open", Span(open_items.summary, "medium"), target=Tab.FINDINGS)
    elif not state.up_to_date and audit.target:
        yield fact("Open", Span("Nothing stands in the way of an approval. S signs off.", "good"))


def tally(state: ReviewState) -> Row:
    counts = Counter(finding.severity for finding in state.audit.findings if finding.counts)
    parts = [[Span(f"{counts[level]} {level}", level)] for level in reversed(Severity) if counts[level]]
    uncounted = len(state.audit.findings) - counts.total()
    return joined([*(parts or [[Span("none", "good")]]), [Span(f"{uncounted} not counted", "muted")] * bool(uncounted)])


def signed_off(state: ReviewState, record: Record) -> Row:
    how = ["signature attached" if record.signature else "unsigned", *["by a script"] * record.scripted]
    if isinstance(state.audit, RecordedAudit) and (signer := state.audit.signer):
        how[0] = f"signed by {listing(signer.principals) or 'a key that is not among the allowed signers'}"
    about = state.mask.line(f"by {listing(record.reviewers, 8)}, {record.time[:10]} ({', '.join(how)})")
    return [Span(record.verdict.label, f"{words.VERDICT_ROLES[record.verdict]} strong"), Span(f" {about}")]


def notices(state: ReviewState) -> Iterator[Block]:
    if state.audit.report.notices:
        yield heading("Could not be checked")
    for message, by in notices_by_acknowledger(
        state.review, state.audit.report.notices, lambda m: state.mask.line(m, _TASK_LENGTH)
    ):
        row = [Span(message)]
        if by:
            row.append(Span(f" Acknowledged by {state.mask.line(by)}.", "good"))
        yield paragraph(*row, lead=[Span("? ", "medium strong")])


def _since(state: ReviewState) -> Block:
    if new := Contents(state.review).since_sign_off:
        return fact("Since", Span(new, "link"), target=Query("is:new"))
    return fact("Since", Span("nothing is new", "good"))


def _tiers(state: ReviewState) -> Iterator[Block]:
    modes: dict[Tier, Counter[str]] = {tier: Counter() for tier in Tier}
    for action in state.audit.timeline.actions:
        modes[state.audit.report.actions[action].tier][action.permission_mode] += 1
    most = max(counts.total() for counts in modes.values())
    if most:
        yield heading("Permission tiers")
    for tier, counts in modes.items():
        if total := counts.total():
            bar = "■" * max(1, round(_BAR_WIDTH * total / most))
            named = ", ".join(
                f"{mode} {number}" if len(counts) > 1 else mode for mode, number in counts.items() if mode
            )
            yield fact(
                tier,
                Span(f"{total:>{len(str(most))}} "),
                Span(bar, "bad" if tier is Tier.HIGH_RISK else "faint"),
                Span(f" {state.mask.line(named)}", "muted"),
                target=Query(term("tier", tier)),
            )


def _notes(state: ReviewState) -> Iterator[Block]:
    if state.review.notes:
        yield from (heading("Notes"), Each(state.review.notes, partial(_note, state)))


def _note(state: ReviewState, note: Note, width: int) -> list[Row]:
    finding, step = state.review.finding_of(note), state.review.step_of(note)
    where = f"{note.path}:{note.line}" if note.path else finding.rule if finding else f"step {step and step.number}"
    return [[Span(state.mask.line(where), "link")], *note_rows(note, state.mask, width)]


def _session(state: ReviewState, session: Session) -> Iterator[Block]:
    tokens = session.tokens
    length = "" if session.seconds is None else duration(session.seconds)
    facts = {
        "Id": session.id,
        "Agent": f"{session.agent} {session.version}",
        "Models": ", ".join(session.models),
        "Settings": ", ".join(f"{name} {value}" for name, value in session.options.items()),
        "Time": ", ".join(filter(None, [words.clock(session.started), length, count_of(len(session.turns), "turn")])),
        "Folder": session.cwd,
        "Tokens": f"{tokens.input:,} in, {tokens.cached:,} cached, {tokens.output:,} out" if tokens else "",
    }
    yield heading("Session")
    yield from (fact(label, Span(state.mask.line(value))) for label, value in facts.items() if value)
    if state.audit.report.ended:
        profile = state.audit.report.profiles[session]
        yield from (GAP, heading("Profile"), *profile_blocks(profile))
        yield from (fact("Unusual", Span(odd.words, "medium")) for odd in unusual_in(state.audit, session, profile))


def profile_blocks(profile: Profile) -> Iterator[Block]:
    for _, label, text in describe(profile):
        role = "muted" if text == NOT_RECORDED else ""
        yield paragraph(Span(text, role), lead=[Span(label.ljust(_FIGURE_WIDTH), "muted")])
