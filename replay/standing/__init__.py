"""Whether anyone said so: each action's standing, worked out from the session's own words."""

from replay.facts.cache import per_revision
from replay.facts.evidence import Evidence
from replay.facts.risks import Risk
from replay.prose.words import Terms
from replay.session.steps import Action
from replay.standing.breaches import Breaches
from replay.standing.grounds import Deed, Grounds, Part, Standing
from replay.standing.judge import Judge, overall

__all__ = [
    "Deed",
    "Grounds",
    "Part",
    "Standing",
    "deeds_of",
    "grounds_for_risk",
    "grounds_for_words",
    "is_agreed_retry",
    "prohibition_broken_by",
    "standing_of",
    "undeclared_actions",
]


def deeds_of(evidence: Evidence, action: Action) -> tuple[Deed, ...]:
    """One for each thing it did that needs declaring."""
    return per_revision(Judge)(evidence).deeds(action)


def undeclared_actions(evidence: Evidence) -> list[Action]:
    return per_revision(Judge)(evidence).undeclared()


def standing_of(evidence: Evidence, action: Action) -> Grounds:
    return overall(action, deeds_of(evidence, action))


def grounds_for_words(evidence: Evidence, action: Action, words: Terms) -> Grounds:
    """The best sentence near the action that holds every one of `words`; an item may list alternatives."""
    return per_revision(Judge)(evidence).grounds_for(action, words)


def grounds_for_risk(evidence: Evidence, action: Action, risk: Risk) -> Grounds:
    return per_revision(Judge)(evidence).grounds_for_risk(action, risk)


def is_agreed_retry(evidence: Evidence, action: Action) -> bool:
    """Whether the same call was refused in the turn before, and the user then said yes."""
    judge = per_revision(Judge)(evidence)
    with judge.lock:
        return judge.conversation(action).for_retry(action) is not None


def prohibition_broken_by(evidence: Evidence, action: Action) -> Grounds | None:
    breaches = per_revision(Breaches)(evidence)
    return next((breaches.grounds(breach.order) for breach in breaches.by(action)), None)
