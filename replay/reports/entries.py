"""A finding as the reports tell it. All text here is masked, and safe to print."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from replay.facts.context import Context
from replay.policy.severity import Confidence, Severity
from replay.reports.quoting import Quoter
from replay.review.remarks import Choice, Note
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.text.masking import QUOTE_LENGTH
from replay.text.wording import numbers_named

UNCOUNTED = {
    "suppressed": "suppressed by policy",
    "earlier": "from before this change",
    "elsewhere": "on other branches",
    "info": "for information",
}
_CONTEXTS = {Context.EARLIER: "before this change", Context.ELSEWHERE: "on another branch", None: ""}
_STEPS_NAMED = 6


class Remark(NamedTuple):
    """A quotation or a note, and the words that introduce it."""

    lead: str
    text: str


class Entry(NamedTuple):
    """A finding, with what the reviewer made of it."""

    finding: Finding
    message: str
    # Its steps, and whatever qualifies it: "step 32", "low confidence", "new".
    tags: list[str]
    evidence: list[Remark]
    advice: str
    choice: Choice | None
    # The decision in force, or else the one that new evidence has set aside.
    decision: Remark | None
    # Each note, and then its replies.
    notes: list[Remark]

    @property
    def remarks(self) -> list[Remark]:
        return [self.decision, *self.notes] if self.decision else self.notes


def entry_of(quoter: Quoter, finding: Finding) -> Entry:
    review, line, decision = quoter.review, quoter.line, quoter.review.decision(finding)
    tags = [
        steps_named(finding.steps or finding.related),
        "" if finding.confidence is Confidence.HIGH else f"{finding.confidence} confidence",
        "new since the sign-off" if review.is_new(finding) else "",
        "reopened by new evidence" if review.reopened(finding) else "",
        _CONTEXTS[finding.context],
        finding.suppressed and line(f"suppressed: {finding.suppressed}"),
    ]
    # Reports open with the task, so a shortened copy of it adds nothing.
    task = review.audit.masker.quote(review.audit.task, 2 * QUOTE_LENGTH)
    evidence = [
        Remark(line(", ".join(filter(None, [label, steps_named([step] if step else [])]))), line(text))
        for text, step, label in finding.quotes
        if not (text.endswith("…") and task.startswith(text[:-1]))
    ]
    notes = [each for note in review.notes_on(finding) for each in remarks_of(quoter, note, "")]
    message, advice = line(finding.message), line(finding.advice)
    choice = decision.choice if decision else None
    return Entry(
        finding, message, list(filter(None, tags)), evidence, advice, choice, _decision_on(quoter, finding), notes
    )


def _decision_on(quoter: Quoter, finding: Finding) -> Remark | None:
    if decision := quoter.review.decision(finding):
        lead = f"{decision.choice.label.capitalize()} ({decision.author})"
    elif decision := quoter.review.reopened(finding):
        lead = f"Before it was reopened: {decision.choice.label} ({decision.author})"
    else:
        return None
    return Remark(quoter.line(lead), quoter.paragraphs(decision.reason))


def remarks_of(quoter: Quoter, note: Note, place: str) -> list[Remark]:
    """Returns the note, any concern that it rewords, and then its replies."""
    kind = "Blocking note" if note.blocks_approval else "Note"
    lead = f"{kind} on {place} ({note.author})" if place else f"{kind} ({note.author})"
    if note.concern:
        lead += f", from a concern that a model raised (`{note.concern.command}`)"
    said = [(lead if note.is_open else f"{lead}, resolved by {note.resolved_by}", note.text)]
    if note.reworded_concern:
        said.append(("The model said", note.reworded_concern))
    said += ((f"Reply ({reply.author})", reply.text) for reply in note.replies)
    return [Remark(quoter.line(lead), quoter.paragraphs(text)) for lead, text in said]


def place_of(review: Review, note: Note) -> str:
    if note.path:
        remarks = [f"({remark})" for remark, holds in (("removed", note.removed), ("outdated", note.outdated)) if holds]
        return " ".join([place_in(note.path, note.lines), *remarks])
    step = review.step_of(note)
    return f"step {step.number}" if step else note.finding_id or "a step of another session"


def place_in(path: str, lines: range) -> str:
    return f"{path}:{lines[0]}-{lines[-1]}" if len(lines) > 1 else f"{path}:{lines[0]}"


def by_severity(entries: Sequence[Entry]) -> str:
    """`1 high, 2 low`"""
    counts = Counter(entry.finding.severity for entry in entries)
    return ", ".join(f"{counts[severity]} {severity}" for severity in reversed(Severity) if counts[severity])


def uncounted_tally(findings: Sequence[Finding]) -> dict[str, int]:
    reasons = Counter(why_uncounted(finding) for finding in findings if not finding.counts)
    return {reason: reasons[reason] for reason in UNCOUNTED}


def why_uncounted(finding: Finding) -> str:
    return "suppressed" if finding.suppressed else str(finding.context or "info")


def steps_named(steps: Sequence[Step]) -> str:
    return numbers_named("step", [step.number for step in steps], _STEPS_NAMED)
