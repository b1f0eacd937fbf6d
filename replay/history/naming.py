"""Opens the session that a name on the command line stands for, from its log or else from its record."""

from pathlib import Path

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.feed import Feed
from replay.audit.finding_logs import NO_SESSIONS
from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.history.history import History
from replay.history.index.traces import trace_of
from replay.history.namesakes import SessionKey
from replay.history.runs import RunAudit, checkout_of, own_target
from replay.history.sessions import PastSession
from replay.parsers.agents.base import is_plain_name
from replay.parsers.errors import ReplayError
from replay.parsers.events import Setting
from replay.parsers.logs import open_log
from replay.review.record import is_record
from replay.review.records.account import Account
from replay.review.records.reopening import open_record


def latest_in(history: History) -> Request:
    """The session that was last active, going by this machine's logs, or else by those in git, or by records."""
    if history.heads:
        found = max(history.heads, key=lambda head: (not head.is_stored, head.found.modified)).found
        return Request((str(found.path),), session=found.id)
    if history.sessions:
        return Request((history.sessions[-1].source,))
    raise ReplayError(NO_SESSIONS)


def resolved(history: History, request: Request) -> Request:
    """An id whose log is gone becomes the path of its last record."""
    name = request.logs[0]
    if not is_plain_name(name) or Path(name).exists() or any(head.found.id.startswith(name) for head in history.heads):
        return request
    recorded = [session for session in history.sessions if session.id.startswith(name)]
    if len(recorded) > 1:
        raise ReplayError(f"{len(recorded)} sessions start with {name}. Give more of the id.")
    return replace(request, logs=(recorded[0].source,)) if recorded else request


def open_run(request: Request, *, with_diff: bool = False) -> Audit:
    """Loaded. Without `--repo`, a log is set in the checkout that it ran in, or failing that, the current one."""
    if is_record(request.logs[0]):
        return open_record(request).load()
    audit = open_audit(request)
    if with_diff:
        return audit.load()
    folder, branch = ("", "") if audit.logs[0].piped else _ran_in(request)
    top = None if request.repo else checkout_of(folder)
    top = top or (audit.target.repository.top if audit.target else None)
    return RunAudit(audit.logs, own_target(top, branch) if top else None, audit.request).load()


def open_past(session: PastSession, source: str) -> Audit:
    """Not loaded yet. As `replay audit` would open it in its own repository, or with none if that is not here."""
    top = checkout_of(session.repository)
    request = Request((source,), top)
    if is_record(source):
        return open_record(request)
    request = replace(request, session=session.id)
    return open_audit(request) if top else Audit([open_log(Path(source), session.id)], None, request)


def _ran_in(request: Request) -> tuple[str, str]:
    """The folder and the branch."""
    feed = Feed(open_audit(request).logs[0])
    feed.read_opening(final=True)
    branches = (event.branch for event in feed.opening if isinstance(event, Setting) and event.branch)
    return feed.session.cwd, next(branches, "")


def keys_in(history: History, audit: Audit) -> set[SessionKey]:
    """Returns the keys that the history has for the audit's own sessions."""
    account = Account(audit, stays_here=True)
    traces = (trace_of(session, account, is_record=not audit.logs) for session in audit.timeline.sessions)
    return {key for trace in traces for key in history.keys_like(trace)}
