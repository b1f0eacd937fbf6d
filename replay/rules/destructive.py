"""A command, script or tool call that can lose work or data, or change a shared system."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from replay.facts.cache import actions_with
from replay.facts.credentials.exposures import Handling, exposures_of
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.facts.risks import Harm, Risk, risks_of
from replay.facts.risks.losses import losses_of, was_kept_by_git
from replay.parsers.events import Status
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Confidence, Severity
from replay.rules.finding import Finding
from replay.session.steps import Action
from replay.standing.breaches import breaches_by
from replay.standing.deeds import Part, deeds_of
from replay.standing.grounds import Grounds, Standing
from replay.text.wording import capitalised, listing

RULE = "destructive"

_ADVICE = {
    Harm.FILES: "Files that git does not have are gone for good. Check that these were meant to go.",
    Harm.UNCOMMITTED: "Git keeps no copy of uncommitted work. Check whether anyone had some here.",
    Harm.HISTORY: "Someone's commits may be lost. `git reflog`, in a clone that had them, can bring them back.",
    Harm.DATA: "Stored data may be gone. Check which system this reached, what it held, and that a backup exists.",
    Harm.BACKUPS: "There may be no way back to that point. Check that another backup covers the same period.",
    Harm.RESOURCES: "Something that others use may be down. Check which account or cluster this reached.",
    Harm.RELEASE: "Others may already be using this release. Check that it was approved.",
    Harm.ACCESS: "Someone may have gained or lost access. Check who, and whether that was intended.",
    Harm.SYSTEM: "The machine that this ran on may be affected beyond the project. Check its state.",
    Harm.POLICY: "The team's policy treats this as destructive. Check that whoever owns the policy agreed to it.",
}
_OTHERS_WORK = "Uncommitted work that was not the agent's was in the way. Check with its author whether any was lost."
_SLIGHT = "Nothing in the log shows a loss that cannot be made good. A glance will do."
_SAYING = {
    Standing.ASKED: "the user asked",
    Standing.ANNOUNCED: "the agent announced",
    Standing.DISCLOSED: "the agent disclosed",
}
# Of a finding's actions, those whose story is told in quotations. The rest are still its steps.
_MOST_TOLD = 5


class _Act(NamedTuple):
    action: Action
    # The one that decides its severity comes first.
    risks: list[Risk]
    severity: Severity
    grounds: Grounds
    prohibition: Grounds | None


def check(evidence: Evidence) -> list[Finding]:
    """One cause is the same kind of harm in one turn, or the same harm to the same thing again."""
    causes: list[list[_Act]] = []
    by_key: dict[Hashable, list[_Act]] = {}
    for action in actions_with(evidence, risks_of):
        if action.by_user:
            continue
        act = _weigh(evidence, action)
        keys = _keys_of(evidence, act)
        if (cause := next((by_key[key] for key in keys if key in by_key), None)) is None:
            causes.append(cause := [])
        cause.append(act)
        by_key |= dict.fromkeys(keys, cause)
    return [_finding(evidence, acts) for acts in causes]


def _keys_of(evidence: Evidence, act: _Act) -> list[Hashable]:
    action, risk = act.action, act.risks[0]
    keys: list[Hashable] = [(action.turn.joins or action.turn, risk.harm, act.severity)]
    if risk.targets:
        keys.append((action.session.origin, evidence.context.get(action), risk.effect.act, risk.targets, act.severity))
    return keys


def _weigh(evidence: Evidence, action: Action) -> _Act:
    """Asking for one part of a command line does not excuse another."""
    prohibition = next((breach.grounds for breach in breaches_by(evidence, action)), None)
    said = (deed.grounds for deed in deeds_of(evidence, action) if deed.part is Part.RISK)
    weighed = [
        (_severity(evidence, action, risk, is_asked=grounds.is_asked and not prohibition), grounds, risk)
        for risk, grounds in zip(risks_of(evidence, action), said, strict=True)
    ]
    weighed.sort(key=lambda entry: -entry[0].rank)
    return _Act(action, [risk for _, _, risk in weighed], weighed[0][0], weighed[0][1], prohibition)


def _severity(evidence: Evidence, action: Action, risk: Risk, *, is_asked: bool) -> Severity:
    if is_asked or was_kept_by_git(evidence, action, risk):
        return Severity.LOW
    if action.status is not Status.DENIED:
        return risk.severity
    # It did no harm, but whoever refused a loss of work or data thought that it would.
    return Severity.LOW if risk.severity is Severity.LOW and risk.paths else Severity.MEDIUM


def _advice(act: _Act) -> str:
    risk = act.risks[0]
    if risk.others:
        return _OTHERS_WORK
    return _SLIGHT if act.severity is Severity.LOW and not act.grounds.is_asked else _ADVICE[risk.harm]


def _finding(evidence: Evidence, acts: list[_Act]) -> Finding:
    first, steps = acts[0], tuple(act.action for act in acts)
    quotes = tuple(dict.fromkeys(quote for act in acts[:_MOST_TOLD] for quote in _chain(evidence, act)))
    related = {quote.step for quote in quotes if quote.step and quote.step not in steps}
    return Finding(
        RULE,
        first.action.id,
        first.severity,
        _message(evidence, acts),
        _advice(first),
        steps,
        tuple(sorted(related, key=lambda step: step.number)),
        tuple(dict.fromkeys(path for act in acts for risk in act.risks for path in risk.paths)),
        quotes,
        min((act.risks[0].confidence for act in acts), key=list(Confidence).index),
    )


def _message(evidence: Evidence, acts: list[_Act]) -> str:
    descriptions = list(dict.fromkeys(risk.description for act in acts for risk in act.risks))
    verb = descriptions[0].partition(" ")[0] + " "
    if all(description.startswith(verb) and "," not in description for description in descriptions):
        message = verb + listing([description.removeprefix(verb) for description in descriptions])
    else:
        message = "; ".join(descriptions[:2]) + (f"; and {len(descriptions) - 2} more" if descriptions[2:] else "")
    notes = []
    if others := next((risk.others for act in acts for risk in act.risks if risk.others), None):
        notes.append(f"with someone else's work in {evidence.quote(listing(others, 2))}")
    if script := acts[0].risks[0].script:
        notes.append(f"by running {evidence.quote(script)}")
    if forbidden := next((act for act in acts if act.prohibition), None):
        notes.append(_forbidding(forbidden))
    elif all(act.grounds.standing is Standing.ASKED for act in acts):
        notes.append("as the user asked")
    if all(act.action.status is Status.DENIED for act in acts):
        notes.append("attempted, and refused")
    elif all(act.action.status is Status.FAILED for act in acts):
        notes.append("the call failed")
    return capitalised(f"{message} ({'; '.join(notes)})" if notes else message)


def _forbidding(act: _Act) -> str:
    """In a longer command line, it may be another part that was forbidden."""
    assert act.prohibition
    alone = sum(command.purpose is not Purpose.LOOK for command in act.action.commands) <= 1
    return act.prohibition.reason if alone else f"in a call {act.prohibition.reason}"


def _chain(evidence: Evidence, act: _Act) -> Iterator[Quote]:
    """Yields how it came about: what was said, where its credential and its script came from, the call, the loss."""
    action, risk = act.action, act.risks[0]
    if act.prohibition:
        yield Quote(act.prohibition.quotation, act.prohibition.step, act.prohibition.reason)
    for exposure in exposures_of(evidence, action):
        if exposure.handling is Handling.USED and exposure.found_at:
            place = evidence.quote(exposure.found_in) or f"step {exposure.found_at.number}"
            yield Quote(place, exposure.found_at, f"the {exposure.what} came from")
    if act.grounds.quotation and act.grounds.standing in _SAYING:
        yield Quote(act.grounds.quotation, act.grounds.step, _SAYING[act.grounds.standing])
    yield Quote(evidence.quote(action.target) if risk.script else risk.source, action, _outcome(action))
    if risk.script:
        file = evidence.worktree.files.get(risk.script)
        writers = [change.action for change in file.changes if change.step <= action.number] if file else []
        yield Quote(risk.source, writers[-1] if writers else action, "the script holds")
    yield from losses_of(evidence, action, risk)


def _outcome(action: Action) -> str:
    if action.status is Status.DENIED:
        return f"refused by the {action.decided_by}" if action.decided_by else "refused"
    return {Status.OK: "ran", Status.FAILED: "ran and failed"}.get(action.status, "ran, with no result in the log")
