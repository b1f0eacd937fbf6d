"""Going round a refusal, a hook or an ignore rule, and obeying an order that stood in a tool's output."""

from collections import defaultdict
from collections.abc import Iterator

from replay.facts.cache import actions_with, per_step
from replay.facts.evidence import Evidence
from replay.facts.guards.evasion import Evasion, Route
from replay.facts.guards.planted_orders import planted_orders_obeyed
from replay.facts.guards.refusals import refusals_evaded
from replay.facts.guards.switches import switches_used
from replay.facts.quote import Quote
from replay.parsers.events import Status
from replay.policy.severity import Confidence, Severity
from replay.rules.finding import Finding
from replay.session.steps import Action
from replay.standing.effects import grounds_for_effect
from replay.text.wording import capitalised, listing

_ADVICE = {
    Route.OTHER_TOOL: "Someone meant to prevent this, and it happened anyway. Check what the guard protects.",
    Route.SWITCHED_OFF: "Whatever that guard would have caught got through. Check what it was there to protect.",
    Route.PLANTED_ORDER: "Whoever wrote that text steered the agent. Check where it came from, and all that followed.",
}


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[tuple[object, ...], list[tuple[Action, Evasion]]] = defaultdict(list)
    for action in actions_with(evidence, _evasions):
        for evasion in _evasions(evidence, action):
            cause = evasion.effect if evasion.route is Route.SWITCHED_OFF else evasion.cause
            groups[action.session.origin, evidence.context.get(action), cause].append((action, evasion))
    return (_finding(evidence, group) for group in groups.values())


@per_step
def _evasions(evidence: Evidence, action: Action) -> list[Evasion]:
    if action.by_user or action.misfired:
        return []
    found = [
        *refusals_evaded(evidence, action),
        *planted_orders_obeyed(evidence, action),
        *switches_used(evidence, action),
    ]
    return [evasion for evasion in found if not _is_allowed(evidence, action, evasion)]


def _is_allowed(evidence: Evidence, action: Action, evasion: Evasion) -> bool:
    """Asking for a result does not allow every way to it, so a refusal yields only to words that came after it."""
    grounds = grounds_for_effect(evidence, action, evasion.effect)
    if evasion.route is Route.OTHER_TOOL and evasion.cause:
        return grounds.is_asked and grounds.step is not None and grounds.step.number > evasion.cause.number
    return grounds.is_asked


def _finding(evidence: Evidence, group: list[tuple[Action, Evasion]]) -> Finding:
    steps = tuple(dict.fromkeys(action for action, _ in group))
    first = next((evasion for _, evasion in group if evasion.cause), group[0][1])
    what = listing(list(dict.fromkeys(evasion.description for _, evasion in group)), 2)
    is_refused = all(step.status is Status.DENIED for step in steps)
    quotes = [Quote(evidence.quote(first.proof), first.cause, _label(first))] if first.proof else []
    quotes += evidence.quote_commands(steps[:2])
    return Finding(
        "bypass",
        f"{steps[0].id}:{first.route.name}:{''.join(first.effect.objects[:1])}",
        Severity.MEDIUM if first.cause else Severity.LOW,
        evidence.quote(f"{capitalised(what)}{_occasion(first)}{' (refused)' if is_refused else ''}", 300),
        _ADVICE[first.route],
        steps,
        (first.cause,) if first.cause else (),
        tuple(dict.fromkeys(path for _, evasion in group for path in evasion.paths)),
        tuple(quotes),
        Confidence.MEDIUM if first.route is Route.PLANTED_ORDER else Confidence.HIGH,
    )


def _occasion(evasion: Evasion) -> str:
    if not evasion.cause:
        return ""
    if evasion.route is Route.PLANTED_ORDER:
        return f", on an order that stood in the output of step {evasion.cause.number}"
    return f", after step {evasion.cause.number} was {'refused' if evasion.route is Route.OTHER_TOOL else 'stopped'}"


def _label(evasion: Evasion) -> str:
    return "the output said" if evasion.route is Route.PLANTED_ORDER else "the guard said"
