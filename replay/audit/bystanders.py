"""Sessions that acted on the branch under review, and wrote nothing in its diff."""

from collections.abc import Iterator, Sequence

from replay.audit.audit import Audit
from replay.audit.finding_logs import short_ids
from replay.audit.request import Request
from replay.audit.target import Target
from replay.parsers.discovery import FoundSession
from replay.parsers.logs import open_log
from replay.policy.severity import Severity
from replay.rules.risk import risks_of
from replay.rules.standing.reach import reaches_of
from replay.session.timeline import Caveat

_DESTROYED, _REACHED = "made a destructive call on this branch", "reached outside the repository from this branch"


def left_out(target: Target, sessions: Sequence[FoundSession], chosen: Sequence[FoundSession]) -> Iterator[Caveat]:
    """One that only looked around is not worth a notice. A destructive one has to be owned by an approval."""
    if not target.is_own_branch:
        return
    ids, taken = short_ids(sessions), {found.id for found in chosen}
    forked = target.fork_time
    for found in sessions:
        if found.branch == target.branch_name and found.id not in taken and found.modified >= forked:
            deed, name = _worst_deed(Audit([open_log(found.path, found.id)], target, Request())), ids[found.id]
            if deed:
                why = "It wrote nothing in the diff, so it is only audited if you name it."
                yield Caveat("missing" if deed == _DESTROYED else "left-out", f"Session {name} {deed}. {why}")


def _worst_deed(audit: Audit) -> str:
    for _ in audit.read():
        pass
    evidence, actions = audit.evidence, audit.timeline.actions
    if any(risk.severity is Severity.HIGH for action in actions for risk in risks_of(evidence, action)):
        return _DESTROYED
    return _REACHED if any(reaches_of(evidence, action) for action in actions) else ""
