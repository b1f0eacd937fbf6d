"""A choice that is costly to reverse, and that no person made."""

from replay.facts.doors.door import DoorKind
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.policy.severity import Confidence, Severity
from replay.rules.finding import Finding
from replay.standing.choices.chosen_door import Chooser, ChosenDoor
from replay.standing.choices.listing import chosen_doors
from replay.text.wording import capitalised

_ADVICE = {
    DoorKind.DEPENDENCY: "Check its licence and upkeep, and whether the project already has something for this.",
    DoorKind.SCHEMA: "Check the design while no data depends on it, and that it can be rolled back.",
    DoorKind.AUTH: "Check that this is how users and tenants should be told apart, and who can now get in.",
    DoorKind.SERVICE: "Check that someone has agreed to run it.",
    DoorKind.PUBLIC_API: "Check who calls it, and that its shape is one to keep.",
    DoorKind.INFRASTRUCTURE: "Check what it costs, who owns it, and what a rollback would destroy.",
    DoorKind.CONVENTION: "Check that the team wants it: it applies to everyone's work.",
    DoorKind.RELEASE: "Check that this version was meant to go out.",
    DoorKind.GOVERNED: "Check the change against the decision record.",
}
# These are read from lines of code, which can look like what they are not.
_INFERRED = (DoorKind.AUTH, DoorKind.PUBLIC_API, DoorKind.GOVERNED)


def check(evidence: Evidence) -> list[Finding]:
    return [_finding(evidence, decision) for decision in chosen_doors(evidence) if decision.chosen_by is Chooser.AGENT]


def _finding(evidence: Evidence, decision: ChosenDoor) -> Finding:
    summary = capitalised(decision.summary)
    alone = f"; only the agent's own record {evidence.quote(decision.record)} covers it" if decision.record else ""
    quotes = [Quote(decision.reason, label="the agent's reason")] if decision.reason else []
    quotes += [Quote(text, label="it weighed") for text in decision.alternatives if text != decision.reason]
    return Finding(
        "one-way-door",
        f"{decision.steps[0].id}:{decision.kind}:{decision.record}",
        Severity.MEDIUM,
        summary if decision.kind is DoorKind.GOVERNED else f"{summary}, which no person chose{alone}",
        _ADVICE[decision.kind],
        decision.steps,
        paths=decision.paths,
        quotes=tuple(quotes),
        confidence=Confidence.MEDIUM if decision.kind in _INFERRED else Confidence.HIGH,
        provisional=not evidence.is_over(decision.steps[-1].turn),
    )
