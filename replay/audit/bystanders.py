"""Sessions that acted on the branch under review, and wrote nothing in its diff."""

from collections.abc import Collection, Iterator, Sequence

from replay.audit.audit import Audit
from replay.audit.authors import may_be_on, sessions_that_wrote
from replay.audit.finding_logs import sessions_of, short_ids
from replay.audit.request import Request
from replay.audit.target import Target
from replay.facts.reach import reaches_of
from replay.facts.risks import risks_of
from replay.parsers.discovery import FoundSession, Refusal
from replay.parsers.events import Status
from replay.parsers.logs import Log, open_log
from replay.policy.severity import Severity
from replay.session.timeline import Notice
from replay.text.wording import count_of


def left_out(target: Target, sessions: Sequence[FoundSession], taken: Collection[str]) -> Iterator[Notice]:
    """One that only looked around is not worth a notice. A destructive one has to be owned by an approval."""
    if not target.is_own_branch:
        return
    ids = short_ids(sessions)
    for found in sessions:
        is_other = found.id not in taken and found.modified >= target.fork_time
        if is_other and found.branch and may_be_on(found, target.branch_name):
            kind, deed = _worst_deed(Audit([open_log(found.path, found.id)], target, Request()), target.branch_name)
            if deed:
                why = "It wrote nothing in the diff, so it is only audited if you name it."
                yield Notice(kind, f"Session {ids[found.id]} {deed}. {why}")


def unread_stores(target: Target, refused: Sequence[Refusal]) -> list[Notice]:
    """One that has not been written since the branch began holds nothing of it."""
    recent = [refusal.message for refusal in refused if refusal.modified >= target.began]
    more = f" {count_of(len(recent) - 1, 'other log')} could not be read either." if len(recent) > 1 else ""
    return [Notice("missing", f"Sessions of this branch may be left out: {recent[0]}{more}")] if recent else []


def left_out_beside(target: Target, log: Log) -> Iterator[Notice]:
    """For an audit of one log. What the diff's other authors wrote shows there as unexplained."""
    refused: list[Refusal] = []
    sessions = sessions_of(target.repository, refused)
    own = [found for found in sessions if found.path.resolve() == log.path.resolve()]
    yield from unread_stores(target, refused)
    yield from left_out(target, sessions, {found.id for found in (*own, *sessions_that_wrote(target, sessions))})


def _worst_deed(audit: Audit, branch: str | None) -> tuple[str, str]:
    """The notice's kind and words. They hold a count, so that an acknowledgement does not cover later calls."""
    for _ in audit.read():
        pass
    evidence, actions = audit.evidence, audit.timeline.actions
    # Some logs do not follow the agent from one branch to another.
    actions = [action for action in actions if action.turn.branch == branch] or actions
    risky = [action for action in actions if any(r.severity is Severity.HIGH for r in risks_of(evidence, action))]
    if made := sum(action.status is not Status.DENIED for action in risky):
        return "missing", f"made {count_of(made, 'destructive call')} on this branch"
    if risky:
        return "left-out", "tried a destructive call on this branch, which was refused"
    reached = any(reaches_of(evidence, action) for action in actions)
    return "left-out", "acted outside the repository from this branch" if reached else ""
