"""One log on its way into the timeline."""

from collections.abc import Iterator
from itertools import chain

from replay.parsers import paths
from replay.parsers.events import Call, Event, Prompt, Setting
from replay.parsers.logs import Log
from replay.session.recorder import Recorder
from replay.session.steps import Session

# Enough calls to tell which folder the session's paths are relative to.
_OPENING_CALLS = 12
# A log that does not say where it ran may go a long way before it gives a full path.
_CALLS_TO_PLACE = 200


class Feed:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.session = Session(log.agent.name, log.gaps)
        self.recorder: Recorder | None = None
        self.opening: list[Event] = []
        self._rest: Iterator[Event] = iter(())

    @property
    def has_begun(self) -> bool:
        """A growing log can open with settings that do not yet say where it runs."""
        return bool(self.session.cwd) or any(not isinstance(event, Setting) for event in self.opening)

    def read_opening(self, *, final: bool) -> None:
        """It says which session this is, and where it ran."""
        self._rest = self.log.poll(final=final)
        calls = 0
        for event in self._rest:
            self.opening.append(event)
            self._introduce(event)
            calls += isinstance(event, Call)
            if calls >= (_OPENING_CALLS if self.session.cwd else _CALLS_TO_PLACE):
                break
        # Some formats show only in their first records what this version of them lacks.
        self.session.gaps = self.log.gaps

    def turns(self, *, final: bool) -> Iterator[tuple[float, "Feed", Event]]:
        """New events, each with the time at which its turn began: logs are interleaved a whole turn at a time."""
        began = self.session.started or 0.0
        opening, self.opening = self.opening, []
        for event in chain(opening, self._rest, self.log.poll(final=final)):
            if isinstance(event, Prompt) and not event.thread and event.time:
                began = event.time
            yield began, self, event

    def _introduce(self, event: Event) -> None:
        session = self.session
        session.started = session.started or event.time
        if isinstance(event, Setting) and not event.thread:
            session.id = session.id or event.session_id or ""
            session.start_commit = session.start_commit or event.start_commit
            if event.cwd and not session.cwd:
                session.cwd = paths.resolve(event.cwd, event.cwd)
