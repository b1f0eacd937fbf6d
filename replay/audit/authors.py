"""Which sessions wrote the diff under review."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.audit.target import Target
from replay.parsers.discovery import FoundSession
from replay.parsers.file_ops import Hunk
from replay.parsers.logs import open_log
from replay.session.spool import encode
from replay.worktree.branch import Branch
from replay.worktree.changes import Change

# How long before a branch's first commit, or its base, the work on it may have been done.
_HEAD_START = 14 * 24 * 3600
# Shorter lines, such as `else:` or `return None`, are written by everyone.
_TELLING_LENGTH = 16
_BEFORE_A_BRANCH = rb'(?:[bB]ranch": ?"|(?:checkout|switch|worktree add[^"]{0,200}?)(?: -\w{1,4}){0,3} )'


def sessions_that_wrote(target: Target, sessions: Sequence[FoundSession]) -> list[FoundSession]:
    """`sessions` and the result are latest first."""
    diff = target.whole_diff()
    forked, began = target.fork_time, target.began

    authorship = _Authorship(target, diff, forked)
    since = [found for found in sessions if found.modified >= forked]
    before = [found for found in sessions if began - _HEAD_START <= found.modified < forked]
    chosen = [found for found in since if diff.files and authorship.includes(found.path, found.id)]
    # A rebase, or a pull before the first commit, puts the base later than the work.
    if diff.files and (began < forked or not chosen):
        chosen += (found for found in before if authorship.includes(found.path, found.id))
    elif diff.files and target.is_own_branch:
        # So does a squash, which leaves no early commit to show it.
        candidates = (found for found in before if may_be_on(found, target.branch_name))
        chosen += (found for found in candidates if authorship.shipped_lines_of(found.path, found.id))
    if not chosen and not target.has_base:
        return next(([found] for found in since + before if _was_committed(found, target)), [])
    return chosen


def wrote_shipped_lines(target: Target, log: Path, session_id: str) -> bool:
    return _Authorship(target, target.whole_diff(), target.fork_time).shipped_lines_of(log, session_id)


def wrote_part_of(target: Target, log: Path, session_id: str) -> bool:
    """Unlike `wrote_shipped_lines`, it is enough to have changed one of the diff's files on this branch."""
    return _Authorship(target, target.whole_diff(), target.fork_time).includes(log, session_id)


class _Authorship:
    def __init__(self, target: Target, diff: Branch, forked: float) -> None:
        self._target, self._diff, self._forked = target, diff, forked
        self._shipped = cache(lambda path: _telling_lines(diff.diff(path).hunks))
        self._branches = {None, "HEAD", target.branch_name, target.name, target.local_name}

    def includes(self, log: Path, session_id: str) -> bool:
        return any(map(self._is_part, _changes(_audit_of(log, session_id, self._target))))

    def shipped_lines_of(self, log: Path, session_id: str) -> bool:
        changes = _changes(_audit_of(log, session_id, self._target))
        return any(change.action and self._is_shipped(change) for change in changes)

    def _is_part(self, change: Change) -> bool:
        """Having touched the file is not enough from before the base, or from another branch."""
        if not change.action or not self._diff.contains(change.path):
            return False
        action, own_name = change.action, self._target.branch_name
        is_recent = (action.time or self._forked) >= self._forked
        if is_recent and action.turn.branch in self._branches:
            return True
        if action.turn.branch == own_name and self._target.fork_point != self._target.commit:
            return True
        return self._is_shipped(change)

    def _is_shipped(self, change: Change) -> bool:
        return change.path in self._diff.files and bool(_telling_lines(change.hunks) & self._shipped(change.path))


def may_be_on(found: FoundSession, branch: str | None) -> bool:
    """Much quicker than loading it. A session can begin on one branch and go on to make another."""
    if found.branch == branch or found.path.suffix != ".jsonl":
        return found.branch in (branch, "")
    name = encode(branch or "")
    # A name such as `dev` is in most logs, so it has to be there as a branch's.
    as_branch = re.compile(_BEFORE_A_BRANCH + re.escape(name) + rb"(?![\w/.-])")
    with found.path.open("rb") as log:
        return any(name in line and as_branch.search(line) for line in log)


def _was_committed(found: FoundSession, target: Target) -> bool:
    """On the target branch itself, the diff starts where the session did."""
    audit = _audit_of(found.path, found.id, target)
    written = {change.path for change in _changes(audit) if change.action}
    start = next(iter(audit.worktree.start.commits.values()), None)
    return any(map(Branch(target.repository, start, target.commit).contains, written))


def _audit_of(log: Path, session_id: str, target: Target) -> Audit:
    return Audit([open_log(log, session_id)], target, Request())


def _changes(audit: Audit) -> Iterator[Change]:
    """Reads no more of the log than the caller takes."""
    taken = 0
    for _ in audit.read():
        fresh, taken = audit.worktree.changes[taken:], len(audit.worktree.changes)
        yield from fresh


def _telling_lines(hunks: Iterable[Hunk]) -> set[tuple[str, str]]:
    lines = ((line[:1], line[1:].strip()) for hunk in hunks for line in hunk.lines)
    return {(sign, text) for sign, text in lines if sign != " " and len(text) >= _TELLING_LENGTH}
