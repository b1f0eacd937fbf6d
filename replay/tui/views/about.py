"""The parts of the brief that only the screen has: sign-offs, notes, and what the audit covers."""

from collections import Counter
from collections.abc import Iterator

from replay.audit.profile.figures import NOT_RECORDED, describe
from replay.audit.profile.profile import Profile
from replay.facts.tiers import Tier
from replay.parsers.events import Json
from replay.reports.brief.lines import FOLD, NO_MARK, Line, More, Section, Tone, Words, capped, quiet, quoted
from replay.reports.brief.sections import note_words
from replay.reports.contents import Contents, how_signed
from replay.review.record import Record
from replay.review.records.reopening import RecordedAudit
from replay.review.remarks import Note, Verdict
from replay.session.steps import Session
from replay.standing.grounds import Standing
from replay.text.wording import count_of, duration, listing
from replay.tui.drawing.blocks import GAP, Block, fact, heading, paragraph
from replay.tui.drawing.spans import Span
from replay.tui.state.query import Query, term
from replay.tui.state.review_state import ReviewState, Tab
from replay.tui.views import words

_ABOUT, _NOTES = "About", "Notes"
_MOST_NOTES = 4
_BAR_WIDTH = 20
_FIGURE_WIDTH = 21
_VERDICT_MARKS = {
    Verdict.APPROVE: Words("✓", Tone.GOOD),
    Verdict.REQUEST_CHANGES: Words("✗", Tone.DOUBT),
    Verdict.REJECT: Words("✗", Tone.BAD),
}


def sign_offs(state: ReviewState) -> list[Section]:
    review = state.review
    if not review.latest:
        return []
    lines = [line for record in (review.latest, *review.earlier.objections) for line in _signed(state, record)]
    if reason := review.earlier.why_set_aside:
        lines.append(Line(Words("!", Tone.DOUBT), [Words(f"Not in force: {reason}.", Tone.DOUBT)], rows=2))
    if new := Contents(review).since_sign_off:
        target = state.reading.since or Query("is:new")
        lines.append(Line(Words("+", Tone.STRONG), [Words(f"Since then: {new}", Tone.STRONG)], target))
    elif not state.record:
        lines.append(Line(NO_MARK, [Words("Nothing is new since.", Tone.GOOD)]))
    return [Section("Sign-off", lines)]


def _signed(state: ReviewState, record: Record) -> Iterator[Line]:
    how, mark = how_signed(record), _VERDICT_MARKS[record.verdict]
    if isinstance(state.audit, RecordedAudit) and (signer := state.audit.signer):
        how[0] = f"signed by {listing(signer.principals) or 'a key that is not among the allowed signers'}"
    by = Words(f" by {listing(record.reviewers, 8)}, {record.time[:10]} ({', '.join(how)})")
    stands = [] if record is state.review.latest else [Words("still in force", mark.tone)]
    yield Line(mark, [Words(record.verdict.label, mark.tone), by], aside=stands, rows=3)
    if record.message:
        yield Line(NO_MARK, [quoted(record.message)], rows=6, is_detail=True)


def notes(state: ReviewState) -> list[Section]:
    """Open ones first. Those that block are listed as things to decide."""
    listed = [note for note in state.review.notes if not note.blocks_approval]
    items = [[_note(state, note)] for note in sorted(listed, key=lambda note: not note.is_open)]
    return [capped(_NOTES, items, _MOST_NOTES, state.unfolded)] if items else []


def _note(state: ReviewState, note: Note) -> Line:
    remarks = [note.author, count_of(len(note.replies), "reply", "replies") if note.replies else ""]
    aside = quiet(", ".join(filter(None, remarks)) if note.is_open else "resolved")
    return Line(Words("✎") if note.is_open else Words("✓", Tone.GOOD), note_words(state.review, note), note, [aside])


def audit_section(state: ReviewState) -> Section:
    audit, contents = state.audit, Contents(state.review)
    steps = Query(term("standing", Standing.UNDECLARED)) if state.undeclared else Tab.STEPS
    lines = [Line(NO_MARK, [quiet(contents.diff)], Tab.CHANGES, rows=2)]
    if audit.has_log:
        lines.append(Line(NO_MARK, [quiet(audit.report.ledger.headline)], steps, rows=2))
    if audit.report.scope:
        lines.append(Line(NO_MARK, [quiet(f"In scope: {', '.join(audit.report.scope)}")], rows=2))
    if state.record:
        lines.append(Line(NO_MARK, [quiet(state.record.name)], rows=2))
        lines += map(_asked_of, state.record.predicate.get("second_opinions", ()))
    lines += (Line(Words("!", Tone.DOUBT), [Words(f"Unusual: {words}")], More(_ABOUT)) for words in contents.unusual)
    if audit.has_log:
        sessions = count_of(len(audit.timeline.sessions), "session")
        lines.append(Line(FOLD, [quiet(f"{sessions}: models, settings, access and figures")], More(_ABOUT)))
    return Section(_ABOUT, lines)


def _asked_of(opinion: Json) -> Line:
    answered = f"{opinion['answered']} of {count_of(opinion['requests'], 'request')} answered"
    raised = count_of(opinion["concerns"], "concern")
    return Line(NO_MARK, [quiet(f"A model was asked, with `{opinion['command']}`: {answered}, {raised}")], rows=2)


def details(state: ReviewState) -> list[Block]:
    if _ABOUT not in state.unfolded:
        return []
    parts = [_tiers(state), *(_session(state, session) for session in state.audit.timeline.sessions)]
    return [block for part in map(list, parts) if part for block in (GAP, *part)]


def _tiers(state: ReviewState) -> Iterator[Block]:
    modes: dict[Tier, Counter[str]] = {tier: Counter() for tier in Tier}
    for action in state.audit.timeline.actions:
        modes[state.audit.report.actions[action].tier][action.permission_mode] += 1
    most = max(counts.total() for counts in modes.values())
    if most:
        yield heading("Actions by access needed")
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
    yield from (GAP, heading("Figures"), *profile_blocks(state.audit.report.profiles[session]))


def profile_blocks(profile: Profile) -> Iterator[Block]:
    for _, label, text in describe(profile):
        role = "muted" if text == NOT_RECORDED else ""
        yield paragraph(Span(text, role), lead=[Span(label.ljust(_FIGURE_WIDTH), "muted")])
