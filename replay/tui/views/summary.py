"""The audit as a whole: what it covers, what could not be checked, and where the review stands."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from replay.audit.profile.figures import NOT_RECORDED, describe
from replay.audit.profile.measuring import profiles_of
from replay.audit.profile.profile import Profile
from replay.history.stats.unusual import unusual_in
from replay.policy.severity import Severity
from replay.reports.contents import Contents
from replay.reports.notices import notices_by_acknowledger
from replay.review.record import Record
from replay.review.records.reopening import RecordedAudit
from replay.review.remarks import Note
from replay.rules.tiers import Tier, tier_of
from replay.session.steps import Session
from replay.session.titles import opening_request
from replay.text.wording import count_of, duration, listing
from replay.tui.drawing.blocks import GAP, Block, Each, fact, heading, paragraph
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span, joined
from replay.tui.state.desk import Desk, Tab
from replay.tui.state.query import Query, term
from replay.tui.views import words
from replay.tui.views.cards import note_rows

_TASK_LENGTH = 600
_BAR_WIDTH = 20
_FIGURE_WIDTH = 21


def summary_page(desk: Desk) -> Page:
    sections = [task(desk), standing(desk), notices(desk), _tiers(desk), _notes(desk)]
    sections += [_session(desk, session) for session in desk.audit.timeline.sessions]
    return Page([block for section in map(list, sections) if section for block in (*section, GAP)])


def task(desk: Desk) -> Iterator[Block]:
    prompts = [turn.prompt for turn in desk.audit.timeline.turns if turn.prompt]
    yield heading("Task", f"{len(prompts)} prompts" if len(prompts) > 1 else "")
    text = desk.veil.line(desk.audit.task, _TASK_LENGTH) or "The log holds no prompt."
    yield paragraph(Span(text), target=opening_request(desk.audit.timeline.turns))


def standing(desk: Desk) -> Iterator[Block]:
    audit, review, veil = desk.audit, desk.review, desk.veil
    yield heading("Review")
    yield fact("Actions", Span(veil.line(desk.ledger.headline)), target=Tab.LEDGER)
    yield fact("Findings", *tally(desk), target=Tab.FINDINGS)
    yield fact("Diff", Span(veil.line(Contents(review).diff)), target=Tab.FILES)
    if audit.evidence.scope:
        yield fact("Scope", Span(veil.line(", ".join(audit.evidence.scope))))
    for record in [review.latest, *review.earlier.objections] if review.latest else ():
        yield fact("Sign-off" if record is review.latest else "In force", *signed_off(desk, record))
        yield from [fact("", words.quoted(record.message, veil))] * bool(record.message)
    if reason := review.earlier.why_set_aside:
        yield fact("", Span(f"Not in force: {reason}.", "medium"))
    if desk.record:
        yield fact("Record", Span(desk.record.name, "muted"))
        return
    if review.latest:
        yield _since(desk)
    yield fact("Reviewers" if len(review.reviewers) > 1 else "Reviewer", Span(veil.line(listing(review.reviewers, 8))))
    if open_items := review.outstanding:
        yield fact("Open", Span(open_items.summary, "medium"), target=Tab.FINDINGS)
    elif not desk.up_to_date and audit.target:
        yield fact("Open", Span("Nothing stands in the way of an approval. S signs off.", "good"))


def tally(desk: Desk) -> Row:
    counts = Counter(finding.severity for finding in desk.audit.findings if finding.counts)
    parts = [[Span(f"{counts[level]} {level}", level)] for level in reversed(Severity) if counts[level]]
    uncounted = len(desk.audit.findings) - counts.total()
    return joined([*(parts or [[Span("none", "good")]]), [Span(f"{uncounted} not counted", "muted")] * bool(uncounted)])


def signed_off(desk: Desk, record: Record) -> Row:
    how = ["signature attached" if record.signature else "unsigned", *["by a script"] * record.scripted]
    if isinstance(desk.audit, RecordedAudit) and (signer := desk.audit.signer):
        how[0] = f"signed by {listing(signer.principals) or 'a key that is not among the allowed signers'}"
    about = desk.veil.line(f"by {listing(record.reviewers, 8)}, {record.time[:10]} ({', '.join(how)})")
    return [Span(record.verdict.label, f"{words.VERDICT_ROLES[record.verdict]} strong"), Span(f" {about}")]


def notices(desk: Desk) -> Iterator[Block]:
    if desk.caveats:
        yield heading("Could not be checked")
    for message, by in notices_by_acknowledger(desk.review, desk.caveats, lambda m: desk.veil.line(m, _TASK_LENGTH)):
        row = [Span(message)]
        if by:
            row.append(Span(f" Acknowledged by {desk.veil.line(by)}.", "good"))
        yield paragraph(*row, lead=[Span("? ", "medium strong")])


def _since(desk: Desk) -> Block:
    if new := Contents(desk.review).since_sign_off:
        return fact("Since", Span(new, "link"), target=Query("is:new"))
    return fact("Since", Span("nothing is new", "good"))


def _tiers(desk: Desk) -> Iterator[Block]:
    modes: dict[Tier, Counter[str]] = {tier: Counter() for tier in Tier}
    for action in desk.audit.timeline.actions:
        modes[tier_of(desk.audit.evidence, action)][action.permission_mode] += 1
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
                Span(f" {desk.veil.line(named)}", "muted"),
                target=Query(term("tier", tier)),
            )


def _notes(desk: Desk) -> Iterator[Block]:
    if desk.review.notes:
        yield from (heading("Notes"), Each(desk.review.notes, partial(_note, desk)))


def _note(desk: Desk, note: Note, width: int) -> list[Row]:
    finding, step = desk.review.finding_of(note), desk.review.step_of(note)
    where = f"{note.path}:{note.line}" if note.path else finding.rule if finding else f"step {step and step.number}"
    return [[Span(desk.veil.line(where), "link")], *note_rows(note, desk.veil, width)]


def _session(desk: Desk, session: Session) -> Iterator[Block]:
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
    yield from (fact(label, Span(desk.veil.line(value))) for label, value in facts.items() if value)
    if desk.audit.evidence.ended:
        profile = profiles_of(desk.audit)[session]
        yield from (GAP, heading("Profile"), *profile_blocks(profile))
        yield from (fact("Unusual", Span(odd.words, "medium")) for odd in unusual_in(desk.audit, session, profile))


def profile_blocks(profile: Profile) -> Iterator[Block]:
    for _, label, text in describe(profile):
        role = "muted" if text == NOT_RECORDED else ""
        yield paragraph(Span(text, role), lead=[Span(label.ljust(_FIGURE_WIDTH), "muted")])
