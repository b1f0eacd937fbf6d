"""One session's audit, kept up with its log."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.bystanders import left_out_beside
from replay.audit.request import Request
from replay.audit.target import Target
from replay.live.brief.running import Briefing, RunningBrief
from replay.live.horizon import Horizon
from replay.live.witness import Witness
from replay.parsers.errors import LogRewritten, UnusableLog
from replay.parsers.logs import Log, open_log
from replay.session.steps import Marker
from replay.worktree.git import Repository
from replay.worktree.worktree import Captures

# How long a log has to rest before the agent is taken to have stopped: when it says that the turn is over, when its
# last step is a message that may have been the closing one, and in the middle of a call.
_REST_AFTER_TURN = 1.0
_REST_AFTER_MESSAGE = 15.0
_REST_MID_CALL = 300.0


class Follower:
    """Use it from one thread. Others may look at its public fields."""

    def __init__(self, source: Path | Log, repository: Repository | None, request: Request) -> None:
        """A path need not exist yet. A log that is already open is a pipe's."""
        self.path = source if isinstance(source, Path) else source.path
        self._pipe = source if isinstance(source, Log) else None
        self._repository, self._request = repository, request
        self.audit: Audit | None = None
        self.brief = RunningBrief()
        # The log had rested when it was last judged.
        self.is_idle = False
        # The pipe has closed, and the audit is complete.
        self.has_ended = False
        self.problem = ""
        self.rewrites = 0
        self._horizon: Horizon | None = None
        self._briefing: Briefing | None = None
        self._witness: Witness | None = None
        self._stale, self._judged = True, -1
        self._grew_at = 0.0

    @property
    def folders(self) -> list[Path]:
        logs = self.audit.logs if self.audit else []
        return [self.path.parent, *(folder for log in logs for folder in log.folders)]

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
        audit, horizon, briefing = self.audit, self._horizon, self._briefing
        if not (audit and horizon and briefing) or self.has_ended:
            return False
        has_ended = bool(self._pipe and self._pipe.ended and audit.timeline.steps)
        is_idle = self._is_resting()
        is_same = (audit.timeline.revision, is_idle) == (self._judged, self.is_idle)
        if has_ended:
            audit.load()
        elif is_same and not horizon.is_due_to_move:
            return False
        else:
            horizon.judge(is_resting=is_idle)
        self._judged, self.brief = audit.timeline.revision, briefing.update(audit.evidence)
        self.is_idle, self.has_ended = is_idle or has_ended, has_ended
        return True

    def audit_to_sign(self) -> Audit:
        """A fresh one, not loaded yet, as git's evidence cannot be taken out of this one again.

        It also owns up to the branch's other sessions, as `replay audit` does.
        """
        audit = self._audit_of(open_log(self.path, self._request.session))
        if audit.target:
            audit.find_left_out = partial(left_out_beside, audit.target, audit.logs[0])
        return audit

    def _open(self) -> None:
        log = self._pipe if self._pipe and not self.audit else open_log(self.path, self._request.session)
        self._witness = Witness(self._repository) if self._repository else None
        audit = self._audit_of(log, self._witness)
        self._horizon, self._briefing = Horizon(audit), Briefing(audit.timeline)
        self.audit, self.brief, self.is_idle = audit, RunningBrief(), False
        self._stale, self._judged, self._grew_at = False, -1, 0.0

    def _audit_of(self, log: Log, captures: Captures | None = None) -> Audit:
        repository, request = self._repository, self._request
        target = Target.resolve(repository, request.base, request.head) if repository else None
        return Audit([log], target, request, captures)

    def _read_on(self) -> Iterator[None]:
        assert self.audit
        timeline = self.audit.timeline
        seen = timeline.revision
        for _ in self.audit.read(final=False):
            if timeline.revision != seen:
                seen, self.is_idle = timeline.revision, False
                self._grew_at = self._grew_at and time.time()
                yield
        if self._witness:
            self._witness.begin()
        self._grew_at = self._grew_at or self.audit.logs[0].sources[0].modified

    def _report(self, problem: str) -> Iterator[None]:
        if problem != self.problem:
            self.problem = problem
            yield

    def _is_resting(self) -> bool:
        if not (self.audit and (steps := self.audit.timeline.steps)):
            return False
        last = steps[-1]
        rest = _REST_MID_CALL if last.leaves_agent_busy else _REST_AFTER_MESSAGE
        if last.turn.closed or (isinstance(last, Marker) and last.milestone in ("cut-off", "interrupt")):
            rest = _REST_AFTER_TURN
        return time.time() - self._grew_at >= rest
