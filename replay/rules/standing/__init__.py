"""Whether anyone said so: each action's standing, worked out from the session's own words."""

from replay.rules.evidence import Evidence
from replay.rules.risk import Risk
from replay.rules.standing.breaches import Breaches
from replay.rules.standing.judge import Judge, overall
from replay.rules.standing.verdict import Deed, Grounds, Standing, Verdict
from replay.rules.standing.window import Terms
from replay.session.steps import Action

__all__ = [
    "Deed",
    "Grounds",
    "Standing",
    "Verdict",
    "grounds_for_risk",
    "grounds_for_words",
    "is_agreed_retry",
    "prohibition_broken_by",
    "standing_of",
    "undeclared_actions",
    "verdicts_on",
]


def verdicts_on(evidence: Evidence, action: Action) -> tuple[Verdict, ...]:
    """One for each thing it did that needs declaring."""
    return evidence.shared(Judge).verdicts(action)


def undeclared_actions(evidence: Evidence) -> list[Action]:
    return evidence.shared(Judge).undeclared()


def standing_of(evidence: Evidence, action: Action) -> Grounds:
    return overall(action, verdicts_on(evidence, action))


def grounds_for_words(evidence: Evidence, action: Action, words: Terms) -> Grounds:
    """The best sentence near the action that holds every one of `words`; an item may list alternatives."""
    return evidence.shared(Judge).grounds_for(action, words)


def grounds_for_risk(evidence: Evidence, action: Action, risk: Risk) -> Grounds:
    return evidence.shared(Judge).grounds_for_risk(action, risk)


def is_agreed_retry(evidence: Evidence, action: Action) -> bool:
    """Whether the same call was refused in the turn before, and the user then said yes."""
    judge = evidence.shared(Judge)
    with judge.lock:
        return judge.conversation(action).for_retry(action) is not None


def prohibition_broken_by(evidence: Evidence, action: Action) -> Grounds | None:
    breaches = evidence.shared(Breaches)
    return next((breaches.grounds(breach.order) for breach in breaches.by(action)), None)
