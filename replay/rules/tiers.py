"""The permission tier that an action needs."""

from enum import StrEnum

from replay.parsers.events import Kind
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.rules.evidence import Evidence, per_action
from replay.rules.risk import risks_of
from replay.session.steps import Action


class Tier(StrEnum):
    """From least to most."""

    READ_ONLY = "read-only"
    WRITE = "write"
    TEST = "test"
    COMMAND = "command"
    HIGH_RISK = "high-risk"


_ORDER = list(Tier)
_BY_KIND = {
    **dict.fromkeys((Kind.READ, Kind.SEARCH, Kind.PLAN, Kind.WEB, Kind.SUBAGENT), Tier.READ_ONLY),
    Kind.WRITE: Tier.WRITE,
}
_BY_PURPOSE = {
    Purpose.LOOK: Tier.READ_ONLY,
    **dict.fromkeys((Purpose.FILES, Purpose.FORMAT), Tier.WRITE),
    **dict.fromkeys((Purpose.TEST, Purpose.BUILD, Purpose.LINT), Tier.TEST),
}


@per_action
def tier_of(evidence: Evidence, action: Action) -> Tier:
    """That of its most demanding part. What could not be read is never taken for read-only."""
    if any(risk.severity is not Severity.LOW for risk in risks_of(evidence, action)):
        return Tier.HIGH_RISK
    if action.kind is not Kind.SHELL:
        return _BY_KIND.get(action.kind, Tier.COMMAND)
    if action.unreadable:
        return Tier.COMMAND
    tiers = [_BY_PURPOSE.get(command.purpose, Tier.COMMAND) for command in action.commands]
    return max([Tier.WRITE if action.writes or action.deletes else Tier.READ_ONLY, *tiers], key=_ORDER.index)
