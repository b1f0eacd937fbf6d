"""Everything that `replay live` keeps up with, on threads of its own."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.live.changes import changes_in
from replay.live.follower import Follower
from replay.live.scout import sessions_as_they_change
from replay.parsers.discovery import FoundSession
from replay.parsers.logs import Log
from replay.worktree.git import Repository

# A session whose log changed this recently is taken to be running.
ACTIVE_SECONDS = 30 * 60
_SHOW_EVERY_SECONDS = 0.1
_FRAME_SECONDS = 0.1


class Watch:
    """With no `source`, it follows the repository's active session, and moves on when the next begins."""

    def __init__(self, source: Path | Log | None, repository: Repository | None, request: Request) -> None:
        self.repository, self._request = repository, request
        self.follower = Follower(source, repository, request) if source else None
        self.is_roaming = source is None
        self.sessions: list[FoundSession] = []
        # Why a store that may hold a session here is not read, if one is not.
        self.refusal = ""
        self.error: Exception | None = None
        # The follower whose log has been read to the end and judged. What it finds from then on is news.
        self.caught_up: Follower | None = None
        # Set by whoever shows it. New steps are drawn before they are judged, as judging would hold the frame up.
        self.drawn = threading.Event()
        self._changed: Callable[[], object] = lambda: None
        self._following: tuple[str, Path] | None = None
        self._seen: dict[tuple[str, Path], float] | None = None
        self._stop, self._switched = threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []

    @property
    def audit(self) -> Audit | None:
        return self.follower.audit if self.follower else None

    @property
    def others(self) -> list[FoundSession]:
        """Those that are running too."""
        recent = time.time() - ACTIVE_SECONDS
        return [found for found in self.sessions if found.modified > recent and not self.follows(found)]

    def follows(self, found: FoundSession) -> bool:
        return _key(found) == self._following

    def start(self, changed: Callable[[], object]) -> None:
        """`changed` is called from other threads."""
        self._changed = changed
        for work in (self._follow, self._scout) if self.is_roaming else (self._follow,):
            self._threads.append(threading.Thread(target=self._guarded, args=(work,), daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        self._stop.set()
        self._switched.set()
        self.drawn.set()
        # Python aborts if it exits while a thread is inside the watcher's native code.
        for thread in self._threads:
            thread.join(2)

    def switch(self, found: FoundSession) -> None:
        self._following = _key(found)
        self.follower = Follower(found.path, self.repository, replace(self._request, session=found.id))
        self._switched.set()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:  # raised again by whoever shows it
            self.error = error
            self._changed()

    def _follow(self) -> None:
        while not self._stop.is_set():
            self._switched.clear()
            if follower := self.follower:
                self._keep_up(follower)
            elif not self._stop.is_set():
                self._switched.wait()

    def _keep_up(self, follower: Follower) -> None:
        def is_dropped() -> bool:
            return self._stop.is_set() or self.follower is not follower

        for _ in changes_in(lambda: follower.folders, self._switched, recursive=False, step_ms=20):
            shown, is_news = 0.0, False
            for _ in follower.read():
                if is_dropped():
                    return
                if is_news := time.monotonic() - shown < _SHOW_EVERY_SECONDS:
                    continue
                self._show()
                shown = time.monotonic()
            if is_news:
                self._show()
            if is_dropped():
                return
            if follower.judge():
                self._changed()
            if self.caught_up is not follower:
                self.caught_up = follower
                self._changed()

    def _show(self) -> None:
        self.drawn.clear()
        self._changed()
        self.drawn.wait(_FRAME_SECONDS)

    def _scout(self) -> None:
        def followed() -> list[Path]:
            audit = self.audit
            return [path for log in audit.logs for path in log.files] if audit else []

        for sessions, refused in sessions_as_they_change(self.repository, followed, self._stop):
            seen, self._seen = self._seen, {_key(found): found.modified for found in sessions}
            self.sessions = sessions
            refusal, self.refusal = self.refusal, refused[0].message if refused else ""
            woken = [found for found in self.others if seen is None or _has_woken(found, seen)]
            if woken and not self._is_busy():
                self.switch(woken[0])
            if seen != self._seen or refusal != self.refusal:
                self._changed()

    def _is_busy(self) -> bool:
        """A session in the middle of its work is not left for another."""
        audit = self.audit
        if not (self.follower and audit and audit.timeline.steps) or self.follower.is_idle:
            return bool(self.follower and not audit and not self.follower.problem)
        last = audit.timeline.steps[-1]
        return not last.turn.closed and last.leaves_agent_busy


def _key(found: FoundSession) -> tuple[str, Path]:
    return found.id, found.path


def _has_woken(found: FoundSession, seen: dict[tuple[str, Path], float]) -> bool:
    """It is new, or resumed after a long rest. One that merely runs alongside does not take the pane."""
    return found.modified - seen.get(_key(found), 0.0) > ACTIVE_SECONDS
