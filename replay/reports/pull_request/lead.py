"""What an export opens with: about a dozen lines, however large the branch."""

from collections.abc import Iterator, Sequence
from math import ceil

from replay.audit.brief.brief import Check, RatedClaim
from replay.audit.diff_alone import NO_LOG
from replay.facts.checks import Outcome
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.reports.brief.chapters import result_of
from replay.reports.brief.sections import RESULT_MARKS, WORST_FIRST, worst_claims
from replay.reports.concerns import concerns_in
from replay.reports.contents import Contents
from replay.reports.entries import UNCOUNTED, Entry, Remark, by_severity, uncounted_tally
from replay.reports.markup import code, prose, quoted
from replay.reports.pull_request.agenda import Agenda
from replay.review.remarks import Choice
from replay.review.review import Review
from replay.standing.claims.verdict import Verdict
from replay.text.masking import shortened
from replay.text.sanitising import one_line
from replay.text.wording import capitalised, count_of, listing
from replay.worktree.roles import Role, is_source, role_of

# Roughly how many characters GitHub shows on one line of a comment: after a label, and with the label and its markup.
_ROW_LENGTH, _LABELLED_LENGTH = 100, 130
_SIGN_OFF_LENGTH = 2 * _ROW_LENGTH
_LINES = 12
_FILES_NAMED, _NAME_LENGTH = 2, 30
_FEWEST_LISTED, _MOST_LISTED = 2, 4
_SHORT_ID = 8


def lead_of(contents: Contents, agenda: Agenda) -> list[str]:
    """Returns its blocks. Nothing that the reviewer has dismissed is quoted in them."""
    blocks = [f"## Session audit: {_verdict(contents)}"]
    blocks += (quoted(_sign_off(remark)) for remark in _foremost_sign_offs(contents))
    if since := contents.since_sign_off:
        blocks.append(f"**Since then:** {since}, which that sign-off does not cover.")
    facts = {
        "Asked" if contents.audit.has_log else "Change": _asked(contents),
        "Agent said": _outcome(contents),
        "Built": _built(contents),
        "Checks": _checks(contents),
        "Claims": _claims(contents),
        "Second opinion (a model)": _second_opinion(contents),
        "Not checked": _not_checked(contents),
        "Settled": _settled(contents, agenda),
        "Open": _open(contents, agenda),
    }
    lines = [f"- **{label}:** {fact}" for label, fact in facts.items() if fact]
    spare = _LINES - sum(ceil(len(line) / _LABELLED_LENGTH) for line in (*blocks, *lines))
    listed = list(_open_items(agenda))[: min(max(spare, _FEWEST_LISTED), _MOST_LISTED)]
    return [*blocks, "\n".join([*lines, *(f"  - {item}" for item in listed)])]


def sign_offs_cut_short(contents: Contents) -> list[Remark]:
    """Returns those that the lead does not give in full."""
    whole = [remark for remark in _foremost_sign_offs(contents) if _fitted(remark) == remark]
    return [remark for remark in (*contents.objections, contents.sign_off) if remark and remark not in whole]


def _verdict(contents: Contents) -> str:
    record, earlier = contents.review.latest, contents.review.earlier
    if not record:
        return "not signed off"
    if earlier.objections:
        return f"{earlier.objections[-1].verdict.label}, in spite of an approval"
    if contents.since_sign_off:
        return "changed since its sign-off"
    return f"{record.verdict.label}, but not in force" if earlier.why_set_aside else record.verdict.label


def _foremost_sign_offs(contents: Contents) -> list[Remark]:
    return [remark for remark in (*contents.objections[-1:], contents.sign_off) if remark]


def _fitted(remark: Remark) -> Remark:
    lead = _cut(remark.lead, _SIGN_OFF_LENGTH)
    return Remark(lead, _cut(remark.text, max(_SIGN_OFF_LENGTH - len(lead), _ROW_LENGTH // 2)))


def _sign_off(remark: Remark) -> str:
    lead, text = map(prose, _fitted(remark))
    return f"**{lead}**: {text}" if text else f"**{lead}**"


def _asked(contents: Contents) -> str:
    others = len(contents.audit.report.brief.chapters) - 1
    return _row(contents.task, f" (and {count_of(others, 'more request')})" if others > 0 else "", rows=2)


def _outcome(contents: Contents) -> str:
    """Returns how the agent summed up the request that wrote most of the diff."""
    chapters = contents.audit.report.brief.chapters
    largest = max(reversed(chapters), key=lambda chapter: chapter.added + chapter.removed, default=None)
    if not largest or not largest.outcome:
        return ""
    caveats = sum(len(chapter.caveats) for chapter in chapters)
    after = f" ({count_of(caveats, 'caveat')} below)" if caveats else ""
    return _row(contents.quoter.line(largest.outcome.text), after)


def _built(contents: Contents) -> str:
    audit = contents.audit
    diffs = [audit.diffs.final(path) for path in audit.diffs.final_paths()]
    if not diffs:
        return "nothing in the diff"
    diffs.sort(key=lambda diff: (role_of(diff.path) is Role.CODE, diff.added + diff.removed), reverse=True)
    names = [code(contents.quoter.line(diff.path.rpartition("/")[2], _NAME_LENGTH)) for diff in diffs[:_FILES_NAMED]]
    if len(diffs) > _FILES_NAMED:
        names.append(count_of(len(diffs) - _FILES_NAMED, "more file"))
    size = f"+{sum(diff.added for diff in diffs):,} -{sum(diff.removed for diff in diffs):,}"
    if audit.branch:
        size += f" at `{audit.branch.head[:_SHORT_ID]}`" if audit.branch.head else " in the work tree"
    parts = [listing(names), size]
    if audit.has_log and (unexplained := audit.report.brief.written.nobody):
        parts.append(f"{count_of(unexplained, 'line')} in no log")
    return " · ".join(parts)


def _checks(contents: Contents) -> str:
    audit, brief = contents.audit, contents.audit.report.brief
    if not audit.has_log:
        return ""
    if not brief.is_whole:
        return "this record keeps no results of checks"
    parts = []
    for purpose in dict.fromkeys(check.purpose for check in brief.checks):
        parts.append(_worst_check([check for check in brief.checks if check.purpose is purpose]))
    if not any(check.purpose is Purpose.TEST for check in brief.checks):
        parts.insert(0, "? no test ran" if any(map(is_source, audit.report.reading_order)) else "no test ran")
    return " · ".join(parts)


def _worst_check(checks: Sequence[Check]) -> str:
    check = min(checks, key=lambda check: (list(RESULT_MARKS).index(check.result), not check.changed_after))
    if not check.changed_after:
        return f"{RESULT_MARKS[check.result]} {result_of(check).text}"
    mark = RESULT_MARKS[Outcome.UNKNOWN if check.result is Outcome.PASSED else check.result]
    return f"{mark} {result_of(check).text}, then more edits"


def _claims(contents: Contents) -> str:
    sentences = worst_claims(contents.audit.report.brief)
    parts, quotation = [], ""
    for verdict in WORST_FIRST:
        claims = [claim for claim in sentences if claim.verdict is verdict]
        standing = [claim for claim in claims if not _is_dismissed(contents.review, claim)]
        if claims:
            dismissed = len(claims) - len(standing)
            parts.append(f"{len(claims)} {verdict}" + (f" ({dismissed} dismissed)" if dismissed else ""))
        if standing and verdict is Verdict.CONTRADICTED:
            quotation = contents.quoter.line(standing[-1].text)
    tally = ", ".join(parts)
    if not quotation:
        return tally
    return f"✗ “{prose(_cut(quotation, max(_ROW_LENGTH - len(tally), _ROW_LENGTH // 2)))}” · {tally}"


def _is_dismissed(review: Review, claim: RatedClaim) -> bool:
    """Claims that one step shows to be false share a finding."""
    if claim.verdict not in (Verdict.CONTRADICTED, Verdict.UNSUPPORTED):
        return False
    cause = claim.shown_at or claim.step
    findings = (finding for finding in review.audit.findings if finding.rule == "false-claim")
    decisions = [review.decision(finding) for finding in findings if cause in (*finding.steps, *finding.related)]
    return bool(decisions) and all(decision and decision.choice is Choice.DISMISS for decision in decisions)


def _second_opinion(contents: Contents) -> str:
    listed = concerns_in(contents.review)
    counts = {
        "taken up": sum(bool(each.note) for each in listed),
        "dismissed": sum(each.is_dismissed and not each.note for each in listed),
    }
    return prose(contents.second_opinion) + "".join(f" · {count} {fate}" for fate, count in counts.items() if count)


def _not_checked(contents: Contents) -> str:
    notices = contents.audit.report.notices
    if not notices:
        return ""
    first = min(notices, key=lambda notice: (notice.kind != NO_LOG.kind, not notice.needs_acknowledging))
    return _row(contents.quoter.line(first.message), f" (and {len(notices) - 1} more)" if len(notices) > 1 else "")


def _settled(contents: Contents, agenda: Agenda) -> str:
    accepted = [entry for entry in agenda.settled_findings if entry.choice is Choice.ACCEPT]
    dismissed = len(agenda.settled_findings) - len(accepted)
    parts = []
    if accepted:
        parts.append(f"{count_of(len(accepted), 'finding')} accepted ({by_severity(accepted)})")
    if dismissed:
        parts.append(f"{count_of(dismissed, 'finding')} dismissed")
    if suppressed := uncounted_tally(contents.audit.findings)["suppressed"]:
        parts.append(f"{count_of(suppressed, 'finding')} {UNCOUNTED['suppressed']}")
    if resolved := sum(not note.is_open for note in contents.review.notes):
        parts.append(f"{count_of(resolved, 'note')} resolved")
    return " · ".join(parts)


def _open(contents: Contents, agenda: Agenda) -> str:
    findings = agenda.open_findings
    parts = []
    if findings:
        parts.append(f"{count_of(len(findings), 'finding')} ({by_severity(findings)})")
    elif contents.audit.has_log:
        parts.append("no findings")
    outstanding = contents.review.outstanding
    if outstanding.undecided:
        parts.append(f"{len(outstanding.undecided)} to decide")
    if outstanding.to_fix:
        parts.append(f"{len(outstanding.to_fix)} to fix")
    notes = {"blocking note": agenda.blocking_notes, "note": agenda.other_notes}
    if counts := [count_of(len(threads), noun) for noun, threads in notes.items() if threads]:
        parts.append(listing(counts))
    if outstanding.unacknowledged:
        parts.append(f"{count_of(len(outstanding.unacknowledged), 'gap')} in the log to acknowledge")
    return " · ".join(parts)


def _open_items(agenda: Agenda) -> Iterator[str]:
    """Yields one urgent finding, the blocking notes, then the other findings, so that a short list has both."""
    items = [(_label(entry), entry.message) for entry in agenda.open_findings]
    places = ((thread.place.rpartition("/")[2], thread.remarks[0].text) for thread in agenda.blocking_notes)
    is_urgent = any(e.choice is Choice.FIX or e.finding.severity is not Severity.LOW for e in agenda.open_findings[:1])
    at = 1 if is_urgent else 0
    items[at:at] = [("Blocking", f"{place}: {text}") for place, text in places]
    for label, text in items:
        yield f"**{label}:** {prose(_cut(text, _ROW_LENGTH - len(label)))}"


def _label(entry: Entry) -> str:
    severity = capitalised(entry.finding.severity)
    return f"{severity}, to fix" if entry.choice is Choice.FIX else severity


def _row(text: str, after: str = "", *, rows: int = 1) -> str:
    """`after` is our own words, and is kept whole."""
    return prose(_cut(text, rows * _ROW_LENGTH - len(after))) + after


def _cut(text: str, length: int) -> str:
    """Returns one line, cut between words if it can be, with no code span left open."""
    line = one_line(text)
    if len(line) <= length:
        return line
    kept = shortened(line, length).removesuffix("…")
    words = kept.rpartition(" ")[0]
    if len(words) > length * 2 // 3 and line[len(kept)] != " ":
        kept = words
    return f"{kept}…`" if kept.count("`") % 2 else f"{kept} …"
