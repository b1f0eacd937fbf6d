"""Turns a request into an audit that is ready to load."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.authors import sessions_that_wrote
from replay.audit.bystanders import left_out, unread_stores
from replay.audit.choosing import ChosenLogs
from replay.audit.diff_alone import DiffAudit
from replay.audit.finding_logs import (
    local_sessions_named,
    log_at,
    logs_in,
    no_session,
    only_id,
    sessions_of,
)
from replay.audit.from_git.stored import Opened, is_location
from replay.audit.no_session import NoSession
from replay.audit.packs.unpacking import is_pack, only_session, unpack
from replay.audit.request import Request, is_session_id
from replay.audit.target import Target
from replay.parsers.agents.base import is_beside
from replay.parsers.agents.registry import recognise
from replay.parsers.discovery import FoundSession, Refusal
from replay.parsers.errors import ReplayError, UnusableLog
from replay.parsers.logs import Log, open_log, open_stream
from replay.parsers.scratch import private_folder
from replay.session.timeline import Notice
from replay.text.wording import count_of
from replay.worktree.git import Repository, find_repository, why_no_repository


def open_audit(request: Request) -> Audit:
    """Quick whatever the size of the files that it names: it recognises them, and reads no further."""
    repository = find_repository(request.repo)
    target = Target.resolve(repository, request.base, request.head) if repository else None
    names = list(dict.fromkeys(request.logs or filter(None, [request.session])))
    if request.no_log:
        if names or request.task or request.scope:
            raise ReplayError("--no-log reviews the diff alone. Leave out the log, --session, --task and --scope.")
        audit = DiffAudit(target, request)
        audit.find_left_out = partial(_logs_passed_over, target, request)
        return audit
    if not names:
        return _of_the_diff(target, request)
    chosen = ChosenLogs()
    for name in names:
        if not is_session_id(name):
            chosen.add(_open(name, request.session, repository))
            continue
        for copy in _copies_of(name, repository):
            chosen.add_if_fuller(copy)
    return _audit_of(chosen, target, request, [])


def standard_input() -> Log:
    if os.isatty(0):
        raise ReplayError("`-` reads a log from standard input, and nothing is piped in. Try: cat LOG | replay audit -")
    # A copy, so that a screen can point the original at the keyboard.
    return open_stream(os.fdopen(os.dup(0), "rb"))


def _open(name: str, session: str | None, repository: Repository | None) -> Opened:
    path = Path(name)
    if name == "-":
        return Opened([("", standard_input())])
    if repository and is_location(name):
        from replay.audit.from_git.catalogue import Catalogue

        opened = Catalogue(repository).at(name).open(private_folder("replay-git-"))
        return opened._replace(logs=only_session(opened.logs, session, name)) if opened.manifest else opened
    if is_pack(path):
        logs, manifest = unpack(path, private_folder("replay-pack-"), repository, name=name)
        return Opened(only_session(logs, session, name), manifest=manifest)
    return Opened(logs_in(path, session) if path.is_dir() else [log_at(path, session)])


def _copies_of(prefix: str, repository: Repository | None) -> Iterator[Opened]:
    """Yields every copy of the one session whose id starts so, this machine's first."""
    from replay.audit.from_git.catalogue import Catalogue

    stored = Catalogue(repository).starting_with(prefix) if repository else {}
    local = local_sessions_named(prefix, repository, anywhere=not stored)
    session_id = only_id(prefix, local, stored)
    if session_id in local:
        yield _local(local[session_id])
    for each in stored.get(session_id, ()):
        try:
            opened = each.open(private_folder("replay-git-"))
        except UnusableLog:
            if session_id in local:
                continue
            raise
        yield opened._replace(logs=[(id_, log) for id_, log in opened.logs if id_ == session_id])


def _of_the_diff(target: Target | None, request: Request) -> Audit:
    from replay.audit.from_git.branch_logs import branch_logs

    refused: list[Refusal] = []
    sessions = sessions_of(target.repository if target else None, refused)
    if not target:
        raise no_session(f"There is no diff to find sessions for. {why_no_repository()}", sessions)
    chosen = ChosenLogs()
    for found in sessions_that_wrote(target, sessions):
        chosen.add(_local(found))
    # On the target branch itself the audit is of the latest session, and not of all that fed a commit.
    in_git, notices = ([], []) if chosen.logs and not target.has_base else branch_logs(target)
    for opened in in_git:
        for session_id in [id_ for id_, _ in opened.logs if id_ not in chosen.ids]:
            for copy in _local_copies(session_id, sessions, target.repository):
                chosen.add_if_fuller(copy)
        chosen.add_if_fuller(opened)
    notices += unread_stores(target, refused)
    if not chosen.logs:
        raise NoSession(target, sessions, notices)
    audit = _audit_of(chosen, target, request, notices)
    audit.find_left_out = partial(left_out, target, sessions, chosen.ids)
    return audit


def _logs_passed_over(target: Target | None, request: Request) -> list[Notice]:
    if not target or not target.is_branch_work:
        return []
    try:
        found = count_of(len(_of_the_diff(target, request).logs), "session")
    except ReplayError:
        return []
    return [Notice("left-out", f"This diff has logs here ({found}). Leave out --no-log to audit them.")]


def _local_copies(session_id: str, sessions: list[FoundSession], repository: Repository) -> Iterator[Opened]:
    """The agent's own, and the one that Entire keeps in the work tree before it redacts it."""
    yield from (_local(found) for found in sessions if found.id == session_id)
    kept = repository.top / ".entire/metadata"
    path = kept / session_id / "full.jsonl"
    if is_beside(path, repository.top) and path.resolve().is_relative_to(kept) and (found := recognise(path, None)):
        yield Opened([(session_id, Log(*found))])


def _local(found: FoundSession) -> Opened:
    return Opened([(found.id, open_log(found.path, found.id))])


def _audit_of(chosen: ChosenLogs, target: Target | None, request: Request, notices: list[Notice]) -> Audit:
    audit = Audit(chosen.logs, target, chosen.completed(request))
    for notice in (*notices, *chosen.notices):
        audit.timeline.warn(notice.kind, notice.message)
    return audit
