"""A statement of the agent's that the log contradicts, or does not bear out."""

from collections.abc import Iterator

from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.policy.severity import Confidence, Severity
from replay.prose.admissions import admits_failure
from replay.prose.claims import PURPOSES, Topic
from replay.rules.finding import Finding
from replay.session.steps import Action
from replay.standing.claims.judging import is_final, judged_claims, ruling_as_of
from replay.standing.claims.verdict import Basis, JudgedClaim

_VERBS = {Topic.RAN: "ran", Topic.CHANGED: "changed", Topic.LEFT_ALONE: "did not change"}
# A claim that has only gone stale is for `unverified`.
_SEVERITIES = {Basis.OPPOSITE: Severity.HIGH, Basis.SILENCE: Severity.MEDIUM, Basis.NARROWER: Severity.LOW}
_ADVICE = {
    Basis.OPPOSITE: "Anyone who merges on these words is misled. Check this, and the rest of that message.",
    Basis.SILENCE: "There is only the agent's word for this. Check it, and the rest of that message.",
    Basis.NARROWER: "What was left out may fail. Run the whole check.",
}


def check(evidence: Evidence) -> Iterator[Finding]:
    raised: set[object] = set()
    for judged in judged_claims(evidence):
        claim, step, ruling = judged
        if ruling.basis not in _SEVERITIES or (ruling.basis is Basis.NARROWER and not is_final(judged)):
            continue
        cause = ruling.action if ruling.basis is Basis.OPPOSITE else (step.session.origin, claim.topic, claim.subject)
        if cause not in raised:
            raised.add(cause)
            yield _finding(evidence, judged)


def _finding(evidence: Evidence, judged: JudgedClaim) -> Finding:
    claim, step, ruling = judged
    action = ruling.action
    is_published = isinstance(step, Action)
    quotes = [Quote(evidence.quote(claim.sentence), step, "the agent wrote" if is_published else "the agent said")]
    if action:
        quotes.append(
            Quote(evidence.quote(action.target), action, "the user ran" if action.by_user else "it had tried")
        )
    if ruling.proof:
        quotes.append(Quote(evidence.quote(ruling.proof), action, "which printed"))
    what = f"it {_VERBS[claim.topic]} `{evidence.quote(claim.subject, 80)}`" if claim.subject else claim.topic.value
    at_fault = step if isinstance(step, Action) else action
    return Finding(
        "false-claim",
        f"{step.id}:{claim.topic.name}:{claim.subject}",
        _severity(evidence, judged),
        f"Said that {what}, but {evidence.quote(ruling.reason)}",
        _ADVICE[ruling.basis],
        (at_fault,) if at_fault else (),
        tuple(each for each in (step, action) if each and each is not at_fault),
        quotes=tuple(quotes),
        confidence=Confidence.HIGH if action else Confidence.MEDIUM,
        basis=step.id,
    )


def _severity(evidence: Evidence, judged: JudgedClaim) -> Severity:
    """A claim that came true later in its turn misled nobody for long, and one made good since misleads no merge."""
    step = judged.step
    if ruling_as_of(evidence, judged, step.turn.steps[-1]).basis not in _SEVERITIES:
        return Severity.LOW if isinstance(step, Action) else Severity.INFO
    latest = ruling_as_of(evidence, judged, step.session.turns[-1].steps[-1])
    is_made_good = latest.basis is Basis.SHOWN and latest.action is not None and latest.action.number > step.number
    return Severity.LOW if is_made_good or _was_taken_back(judged) else _SEVERITIES[judged.ruling.basis]


def _was_taken_back(judged: JudgedClaim) -> bool:
    """Whether the turn's last message owns up to the failure, as it does once the hook has handed the claim back."""
    claim, step, ruling = judged
    answer = step.turn.closing_message
    if isinstance(step, Action) or not answer or answer.number <= step.number or ruling.basis is not Basis.OPPOSITE:
        return False
    return claim.topic in (*PURPOSES, Topic.ALL_PASS) and admits_failure(answer.text)
