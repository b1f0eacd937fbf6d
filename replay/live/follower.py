"""One session's audit, kept up with its log."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.bystanders import left_out_beside
from replay.audit.request import Request
from replay.audit.target import Target
from replay.live.witness import Witness
from replay.parsers.errors import LogRewritten, UnusableLog
from replay.parsers.logs import Log, open_log
from replay.session.steps import Marker
from replay.worktree.git import Repository
from replay.worktree.worktree import Captures

# How long a log has to rest before it is taken as ended: when it says that the turn is over, when its last step
# is a message that may have been the closing one, and in the middle of a call.
_REST_AFTER_TURN = 1.0
_REST_AFTER_MESSAGE = 15.0
_REST_MID_CALL = 300.0


class Follower:
    """Use it from one thread. Others may look at `audit` and `problem`."""

    def __init__(self, source: Path | Log, repository: Repository | None, request: Request) -> None:
        """A path need not exist yet. A log that is already open is a pipe's."""
        self.path = source if isinstance(source, Path) else source.path
        self._pipe = source if isinstance(source, Log) else None
        self._repository, self._request = repository, request
        self._running: Audit | None = None
        self._witness: Witness | None = None
        self._stale, self._judged = True, -1
        # The same log audited as ended, for as long as it does not grow.
        self._settled: Audit | None = None
        self._grew_at = 0.0
        self.problem = ""
        self.rewrites = 0

    @property
    def audit(self) -> Audit | None:
        return self._settled or self._running

    @property
    def folders(self) -> list[Path]:
        logs = self._running.logs if self._running else []
        return [self.path.parent, *(folder for log in logs for folder in log.folders)]

    @property
    def is_settled(self) -> bool:
        return self._settled is not None

    @property
    def has_ended(self) -> bool:
        return bool(self._pipe and self._pipe.ended and self._settled)

    def read(self) -> Iterator[None]:
        """Takes in what is new, and yields whenever there is more to show."""
        try:
            if self._stale:
                self._open()
            yield from self._read_on()
        except LogRewritten:
            self._stale, self.rewrites = True, self.rewrites + 1
            yield from self.read()
        except UnusableLog as error:
            self._stale = True
            yield from self._report(str(error) if self.path.exists() else f"{self.path} does not exist yet.")
        else:
            yield from self._report("" if self.path.exists() else "The log was moved or deleted. This is what it held.")

    def judge(self) -> bool:
        """Returns whether there was anything new to judge."""
        audit = self._running
        if not audit or self._judged == audit.timeline.revision:
            return False
        self._judged = audit.timeline.revision
        audit.judge()
        return True

    def settle(self, give_up: Callable[[], bool] = lambda: False) -> bool:
        """Once the log rests, audits it afresh as `replay audit` would: git's evidence cannot be taken back."""
        if self._settled or self._stale or not self.path.exists() or not self._is_resting():
            return False
        size = self._size()
        try:
            audit = self.fresh_audit()
            for _ in audit.read():
                if give_up() or self._size() != size:
                    return False
            audit.conclude()
        except (UnusableLog, LogRewritten):
            return False
        self._settled = audit
        return True

    def fresh_audit(self) -> Audit:
        """Not loaded yet."""
        return self._audit_of(open_log(self.path, self._request.session))

    def audit_to_sign(self) -> Audit:
        """A fresh one that also owns up to the branch's other sessions, as `replay audit` does."""
        audit = self.fresh_audit()
        if audit.target:
            audit.find_left_out = partial(left_out_beside, audit.target, audit.logs[0])
        return audit

    def _open(self) -> None:
        log = self._pipe if self._pipe and not self._running else open_log(self.path, self._request.session)
        self._witness = Witness(self._repository) if self._repository else None
        self._running, self._settled = self._audit_of(log, self._witness), None
        self._stale, self._judged, self._grew_at = False, -1, 0.0

    def _audit_of(self, log: Log, captures: Captures | None = None) -> Audit:
        repository, request = self._repository, self._request
        target = Target.resolve(repository, request.base, request.head) if repository else None
        return Audit([log], target, request, captures)

    def _read_on(self) -> Iterator[None]:
        assert self._running
        timeline = self._running.timeline
        seen = timeline.revision
        for _ in self._running.read(final=False):
            if timeline.revision != seen:
                seen, self._settled = timeline.revision, None
                self._grew_at = self._grew_at and time.time()
                yield
        if self._witness:
            self._witness.begin()
        self._grew_at = self._grew_at or self._running.logs[0].sources[0].modified

    def _report(self, problem: str) -> Iterator[None]:
        if problem != self.problem:
            self.problem = problem
            yield

    def _is_resting(self) -> bool:
        if not (self._running and (steps := self._running.timeline.steps)):
            return False
        if self._pipe and self._pipe.ended:
            return True
        last = steps[-1]
        rest = _REST_MID_CALL if last.leaves_agent_busy else _REST_AFTER_MESSAGE
        if last.turn.closed or (isinstance(last, Marker) and last.milestone in ("cut-off", "interrupt")):
            rest = _REST_AFTER_TURN
        return time.time() - self._grew_at >= rest

    def _size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0
