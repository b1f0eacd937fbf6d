"""Turns a request into an audit that is ready to load."""

import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.authors import sessions_that_wrote
from replay.audit.bystanders import left_out
from replay.audit.finding_logs import log_at, logs_in, no_session, session_named, sessions_of
from replay.audit.packs.unpacking import is_pack, unpack
from replay.audit.request import Request, is_session_id
from replay.audit.target import Target
from replay.parsers.discovery import FoundSession
from replay.parsers.errors import ReplayError
from replay.parsers.logs import Log, open_log, open_stream
from replay.worktree.bookkeeping import record_name
from replay.worktree.branch import Branch
from replay.worktree.git import Repository, find_repository, why_no_repository


def open_audit(request: Request) -> Audit:
    """Quick whatever the size of the logs that it names: it recognises them, and reads no further."""
    repository = find_repository(request.repo)
    target = Target.resolve(repository, request.base, request.head) if repository else None
    # By file and session, as one session can be named in several ways and one store can hold several.
    logs: dict[tuple[Path, str], Log] = {}
    for name in dict.fromkeys(request.logs or filter(None, [request.session])):
        if name != "-" and is_pack(Path(name)):
            opened, packed = unpack(Path(name), request.session, repository)
            scope, struck = request.scope + packed.scope, request.struck + packed.struck
            request = replace(request, task=request.task or packed.task, scope=scope, struck=struck)
        else:
            opened = _open(name, request.session, repository)
        logs |= {(log.path.resolve(), session_id): log for session_id, log in opened}
    return Audit([*logs.values()], target, request) if logs else _of_the_diff(target, request)


def _open(name: str, session: str | None, repository: Repository | None) -> list[tuple[str, Log]]:
    path = Path(name)
    if name == "-":
        return [("", standard_input())]
    if is_session_id(name):
        found = session_named(name, repository)
        return [(found.id, open_log(found.path, found.id))]
    return logs_in(path, session) if path.is_dir() else [log_at(path, session)]


def standard_input() -> Log:
    if os.isatty(0):
        raise ReplayError("`-` reads a log from standard input, and nothing is piped in. Try: cat LOG | replay audit -")
    # A copy, so that a screen can point the original at the keyboard.
    return open_stream(os.fdopen(os.dup(0), "rb"))


def _of_the_diff(target: Target | None, request: Request) -> Audit:
    sessions = sessions_of(target.repository if target else None)
    if not target:
        raise no_session(f"There is no diff to find sessions for. {why_no_repository()}", sessions)
    if not (chosen := sessions_that_wrote(target, sessions)):
        raise _no_author(target, sessions)
    audit = Audit([open_log(found.path, found.id) for found in chosen], target, request)
    audit.find_left_out = partial(left_out, target, sessions, chosen)
    return audit


def _no_author(target: Target, sessions: list[FoundSession]) -> ReplayError:
    reason = "No session wrote the files in the diff under review."
    branch = Branch(target.repository, target.fork_point, target.commit) if target.commit else None
    records = [path for path in (branch.every_file if branch else ()) if record_name(path) and path.endswith(".json")]
    if not records:
        return no_session(reason, sessions)
    if len(records) > 1:
        how = "`replay verify` names those in force, and `replay audit RECORD` opens one without its log."
        return ReplayError(f"{reason} The branch holds {len(records)} records. {how}")
    path = os.path.relpath(target.repository.top / records[0])
    where = "" if Path(path).exists() else " once it is checked out"
    return ReplayError(f"{reason} The branch holds a record, which opens without its log{where}: replay audit {path}")
