"""The audit of a running session, kept up to date between one call of the hook and the next."""

from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.audit.target import Target
from replay.hook.held_calls import RULES
from replay.parsers.errors import LogRewritten
from replay.parsers.logs import open_log
from replay.policy.locations import POLICY_PATH
from replay.worktree.git import Repository


class WatchedSession:
    def __init__(self) -> None:
        # What policy last said. It outlasts an audit that failed.
        self.blocks_on_error = False
        self._audit: Audit | None = None
        self._log: Path | None = None
        self._policy_blob: str | None = None

    def caught_up(self, log: Path | None, folder: Path) -> Audit:
        """`log` is None if a session's first call comes before its log does."""
        audit = self._audit
        if not (audit and log) or log != self._log or self._policy_blob != _policy_blob(audit.target):
            audit = self._open(log, folder)
        try:
            list(audit.read(final=False))
        except LogRewritten:
            audit = self._open(log, folder)
            list(audit.read(final=False))
        # So that judging a call has only that call left to work out.
        audit.findings_by(RULES)
        return audit

    def forget(self) -> None:
        self._audit = None

    def _open(self, log: Path | None, folder: Path) -> Audit:
        repository = Repository.find(folder)
        target = Target.resolve(repository, None, None) if repository else None
        self._log, self._policy_blob = log, _policy_blob(target)
        self.blocks_on_error = bool(target and target.policy().hook.on_error == "block")
        self._audit = Audit([open_log(log)] if log else [], target, Request())
        return self._audit


def _policy_blob(target: Target | None) -> str | None:
    if not (target and target.name):
        return None
    return target.repository.ask("rev-parse", "--verify", "--quiet", f"{target.name}:{POLICY_PATH}")
