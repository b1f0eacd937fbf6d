"""The permission tier that an action needs."""

from enum import StrEnum

from replay.facts.cache import per_step
from replay.facts.evidence import Evidence
from replay.facts.risks import risks_of
from replay.parsers.events import Kind
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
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


@per_step
def tier_of(evidence: Evidence, action: Action) -> Tier:
    """That of its most demanding part. What could not be read is never taken for read-only."""
    for risk in risks_of(evidence, action):
        if risk.severity is not Severity.LOW:
            return Tier.HIGH_RISK
    if tier := _BY_KIND.get(action.kind):
        return tier
    if action.kind is not Kind.SHELL or action.unreadable:
        return Tier.COMMAND
    needed = {_BY_PURPOSE.get(command.purpose) or Tier.COMMAND for command in action.commands}
    needed.add(Tier.WRITE if action.writes or action.deletes else Tier.READ_ONLY)
    return max(needed, key=_ORDER.index) if len(needed) > 1 else needed.pop()
