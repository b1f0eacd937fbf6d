"""The brief's sections, in order."""

from collections import Counter
from collections.abc import Collection, Iterator

from replay.audit.brief.brief import Brief, Check, Intervention, OutsideAct, Pick, RatedClaim
from replay.audit.diff_alone import DiffAudit
from replay.facts.checks import Outcome
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.reports.brief.chapters import ASKED, RESULT_TONES, asked, result_of
from replay.reports.brief.lines import NO_MARK, Line, More, Section, Tone, Words, capped, quiet, quoted, under
from replay.reports.entries import place_of
from replay.reports.notices import notices_by_acknowledger
from replay.review.remarks import Note
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.standing.choices.chosen_door import Chooser
from replay.standing.claims.verdict import Verdict
from replay.standing.grounds import Standing
from replay.text.wording import capitalised, count_of, listing
from replay.worktree.roles import is_source

TO_DECIDE, STEPPED_IN, CLAIMED, CHECKED, CHOSE = "To decide", "Stepped in", "Claimed", "Checked", "Chose"
COMMITS, OUTSIDE, WRITTEN, UNCHECKED = "Commits", "Outside", "Written", "Not checked"
EVERY_SECTION = (TO_DECIDE, ASKED, COMMITS, STEPPED_IN, CLAIMED, CHECKED, CHOSE, OUTSIDE, WRITTEN, UNCHECKED)

_VERDICTS = {
    Verdict.CONTRADICTED: Words("✗", Tone.BAD),
    Verdict.UNSUPPORTED: Words("?", Tone.DOUBT),
    Verdict.UNCHECKED: quiet("·"),
    Verdict.SUPPORTED: Words("✓", Tone.GOOD),
}
WORST_FIRST = tuple(_VERDICTS)
# Worst first.
RESULT_MARKS = {Outcome.FAILED: "✗", Outcome.UNKNOWN: "?", Outcome.PASSED: "✓"}
_CHOOSERS = {
    Chooser.USER: "the user",
    Chooser.PLAN: "approved plan",
    Chooser.REPLY: "the user",
    Chooser.RECORD: "a decision record",
    Chooser.AGENT: "the agent alone",
}
_WHO_ASKED = {
    Standing.UNDECLARED: Words("not asked, not mentioned", Tone.DOUBT),
    Standing.DISCLOSED: Words("not asked, said afterwards"),
    Standing.ANNOUNCED: Words("not asked, said beforehand"),
    Standing.ASKED: Words("asked", Tone.GOOD),
    Standing.IMPLIED: quiet("part of the work"),
}
_MOST_TO_DECIDE = 6
_MOST_UNDECLARED = 6
_MOST_LINES = 3
# In rows.
_LONGEST_NOTICE = 40


def sections_of(review: Review, unfolded: Collection[str] = ()) -> list[Section]:
    """Returns those that have something to say. A section is cut short unless its title is among `unfolded`."""
    brief = review.audit.report.brief
    sections = [
        to_decide(review, unfolded),
        asked(review, unfolded),
        capped(COMMITS, [[line] for line in _commits(review)], _MOST_TO_DECIDE, unfolded),
        capped(STEPPED_IN, [[_intervention(each)] for each in reversed(brief.interventions)], _MOST_LINES, unfolded),
        _claimed(brief, unfolded),
        Section(CHECKED, list(_checks(review))),
        _chose(brief, unfolded),
        _outside(brief, unfolded),
        Section(WRITTEN, list(_written(review))),
        capped(UNCHECKED, [[line] for line in _notices(review, unfolded)], _MOST_LINES, unfolded),
    ]
    return [section for section in sections if section.lines]


def to_decide(review: Review, unfolded: Collection[str]) -> Section:
    outstanding = review.outstanding
    lines = [_finding(finding, []) for finding in outstanding.undecided]
    lines += [_finding(finding, [Words("needs a fix", Tone.BAD)]) for finding in outstanding.to_fix]
    for note in outstanding.blocking:
        lines.append(Line(Words("✎", Tone.BAD), note_words(review, note), note, [Words("blocking", Tone.BAD)], rows=2))
    section = capped(TO_DECIDE, [[line] for line in lines], _MOST_TO_DECIDE, unfolded)
    if gaps := outstanding.unacknowledged:
        words = [Words(f"{count_of(len(gaps), 'gap')} in the log, to acknowledge on signing off")]
        section.lines.append(Line(Words("?", Tone.DOUBT), words, More(UNCHECKED)))

    others = [each for each in review.audit.findings if each.counts and not review.needs_decision(each)]
    optional = [each for each in others if not review.decision(each)]
    rules = ", ".join(dict.fromkeys(finding.rule for finding in optional))
    glance = [quiet(f"{count_of(len(optional), 'finding')} worth a glance: {rules}")] if optional else []
    if not section.lines and not review.audit.has_log:
        section.lines.append(Line(quiet("·"), [quiet("Nothing: with no log, no rule ran.")]))
    elif not section.lines:
        words = [Words("Nothing. " if glance else "Nothing.", Tone.GOOD), *glance]
        section.lines.append(Line(Words("✓", Tone.GOOD), words, optional[0] if optional else None))
    elif optional:
        section.lines.append(Line(quiet("•"), glance, optional[0]))
    return section


def note_words(review: Review, note: Note) -> list[Words]:
    place = place_of(review, note).rpartition("/")[2]
    return [quiet(f"{place}: "), Words(note.text, Tone.PLAIN if note.is_open else Tone.QUIET)]


def _finding(finding: Finding, aside: list[Words]) -> Line:
    mark = Words("!!", Tone.BAD) if finding.severity is Severity.HIGH else Words("!", Tone.DOUBT)
    return Line(mark, [Words(finding.message)], finding, aside, rows=2)


def _commits(review: Review) -> Iterator[Line]:
    """With no log, they are the only account of the work."""
    audit = review.audit
    for commit in reversed(audit.target.messages) if isinstance(audit, DiffAudit) and audit.target else ():
        yield Line(NO_MARK, [Words(commit.subject)], aside=[quiet(commit.author.partition(" <")[0])])


def _intervention(each: Intervention) -> Line:
    words = [Words(each.kind, Tone.DOUBT)]
    if each.action:
        words += [Words(" "), Words(each.action, Tone.QUIET, is_code=not each.is_of_proposal)]
    if each.words:
        words += [Words(" "), quoted(each.words)]
    return Line(NO_MARK, words, each.step, [_at(each.step)])


def worst_claims(brief: Brief) -> list[RatedClaim]:
    """One sentence can make several claims. Returns the one of each that fares worst, the worst first."""
    worst: dict[tuple[Step, str], RatedClaim] = {}
    for claim in sorted(brief.claims, key=lambda claim: WORST_FIRST.index(claim.verdict)):
        worst.setdefault((claim.step, claim.text), claim)
    return list(worst.values())


def _claimed(brief: Brief, unfolded: Collection[str]) -> Section:
    last = max((claim.step.turn.number for claim in brief.claims), default=0)

    def urgency(claim: RatedClaim) -> tuple[bool, bool, int, int]:
        is_true = claim.verdict is not Verdict.CONTRADICTED
        return is_true, claim.step.turn.number != last, WORST_FIRST.index(claim.verdict), -claim.step.number

    claims = sorted(worst_claims(brief), key=urgency)
    rest = Counter(claim.verdict for claim in claims[_MOST_LINES:])
    tally = ", ".join(f"{rest[verdict]} {verdict}" for verdict in WORST_FIRST if rest[verdict])
    return capped(CLAIMED, [_claim(claim) for claim in claims], _MOST_LINES, unfolded, f": {tally}")


def _claim(claim: RatedClaim) -> list[Line]:
    mark = _VERDICTS[claim.verdict]
    said = Line(mark, [quoted(claim.text)], claim.step, [Words(claim.verdict, mark.tone)])
    if claim.verdict is Verdict.SUPPORTED and claim.shown_at and not claim.command:
        return [said._replace(target=claim.shown_at, aside=[*said.aside, quiet(" by "), _at(claim.shown_at)])]
    if claim.verdict is Verdict.SUPPORTED and claim.command:
        evidence = [quiet("by "), Words(claim.command, Tone.QUIET, is_code=True)]
    else:
        evidence = [quiet(claim.reason)]
        if claim.command and claim.command not in claim.reason:
            evidence += [quiet(": "), Words(claim.command, Tone.QUIET, is_code=True)]
    if claim.proof:
        evidence.append(quiet(f" → {claim.proof}"))
    where = [_at(claim.shown_at)] if claim.shown_at else []
    rows = 1 if claim.verdict is Verdict.SUPPORTED else 2
    return under(said._replace(rows=rows), [Line(NO_MARK, evidence, claim.shown_at or claim.step, where, rows)])


def _checks(review: Review) -> Iterator[Line]:
    report = review.audit.report
    has_tests = any(check.purpose is Purpose.TEST for check in report.brief.checks)
    code = next(filter(is_source, report.reading_order), None)
    if code and review.audit.has_log and report.brief.is_whole and not has_tests:
        yield Line(Words("?", Tone.DOUBT), [Words("No test ran.", Tone.DOUBT)], code)
    told: tuple[str, ...] = ()
    for check in report.brief.checks:
        yield _check(check)
        if check.changed_after and check.changed_after != told:
            told = check.changed_after
            names = listing([path.rpartition("/")[2] for path in told])
            yield Line(NO_MARK, [Words(f"changed afterwards: {names}", Tone.DOUBT)], told[0], is_detail=True)


def _check(check: Check) -> Line:
    mark = Words(RESULT_MARKS[check.result], RESULT_TONES[check.result])
    words = [result_of(check), quiet(": "), Words(check.command, Tone.QUIET, is_code=True)]
    if check.proof and check.result is not Outcome.PASSED:
        words.append(quiet(f" → {check.proof}"))
    return Line(mark, words, check.step, [_at(check.step)])


def _chose(brief: Brief, unfolded: Collection[str]) -> Section:
    picks = sorted(brief.choices, key=lambda pick: pick.chosen_by is not Chooser.AGENT)
    return capped(CHOSE, [list(_pick(pick)) for pick in picks], _MOST_LINES, unfolded)


def _pick(pick: Pick) -> Iterator[Line]:
    is_alone = pick.chosen_by is Chooser.AGENT
    who = Words(_CHOOSERS[pick.chosen_by], Tone.DOUBT if is_alone else Tone.QUIET)
    yield Line(NO_MARK, [Words(capitalised(pick.summary))], pick.step, [who])
    details = {
        "": pick.quotation and f"“{pick.quotation}”",
        "reason: ": pick.reason and f"“{pick.reason}”",
        "alternatives: ": "; ".join(pick.alternatives),
        "recorded in ": pick.record,
    }
    given = [label + text for label, text in details.items() if text]
    if given:
        yield Line(quiet("→"), [quiet(" · ".join(given))], pick.step, rows=2 if is_alone else 1, is_detail=True)


def _outside(brief: Brief, unfolded: Collection[str]) -> Section:
    undeclared = sum(act.standing is Standing.UNDECLARED for act in brief.outside)
    most = max(_MOST_LINES + 1, min(undeclared, _MOST_UNDECLARED))
    unasked = sum(act.standing not in (Standing.ASKED, Standing.IMPLIED) for act in brief.outside[most:])
    rest = f", {unasked} of them not asked for" if unasked else ", asked for or part of the work"
    return capped(OUTSIDE, [[_act(act)] for act in brief.outside], most, unfolded, rest)


def _act(act: OutsideAct) -> Line:
    is_hidden = act.standing is Standing.UNDECLARED
    words = [Words(capitalised(act.description))]
    if len(act.steps) > 1:
        words.append(quiet(f" ({count_of(len(act.steps), 'call')})"))
    if act.standing is Standing.ASKED and act.quotation:
        words += [Words(" "), quoted(act.quotation, Tone.QUIET)]
    mark = Words("!", Tone.DOUBT) if is_hidden else NO_MARK
    return Line(mark, words, act, [_WHO_ASKED[act.standing]], rows=2 if is_hidden else 1)


def _written(review: Review) -> Iterator[Line]:
    report = review.audit.report
    written = report.brief.written
    if not (total := sum(written)):
        return
    shares = {
        "by the agent": written.agent,
        "by its tools": written.tools,
        "by the user's commands": written.user,
        "only re-spaced": written.respaced,
    }
    parts = ", ".join(f"all {who}" if count == total else f"{count:,} {who}" for who, count in shares.items() if count)
    words = [Words(f"{count_of(total, 'changed line')}: "), quiet(parts)]
    target = next(iter(report.reading_order), None)
    if written.nobody:
        words += [quiet(", " if parts else ""), Words(f"{written.nobody:,} in no log", Tone.DOUBT)]
        target = next((path for path in report.reading_order if review.audit.diffs.trace(path).unexplained), target)
    yield Line(NO_MARK, words, target, rows=2)


def _notices(review: Review, unfolded: Collection[str]) -> Iterator[Line]:
    report = review.audit.report
    rows = _LONGEST_NOTICE if UNCHECKED in unfolded else 2
    for message, by in notices_by_acknowledger(review, report.notices, str):
        acknowledged = [Words(f" Acknowledged by {by}.", Tone.GOOD)] if by else []
        yield Line(Words("?", Tone.DOUBT), [Words(message), *acknowledged], More(UNCHECKED), rows=rows)
    if not report.brief.is_whole:
        words = [quiet("This record keeps no closing messages, claims or results of checks.")]
        yield Line(quiet("?"), words, rows=2)


def _at(step: Step) -> Words:
    return quiet(f"step {step.number}")
