"""Keeps a reader's place in a timeline that grows and is revised."""

from operator import attrgetter

from replay.session.steps import Session, Step
from replay.session.timeline import Timeline


class Backlog:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._taken = 0
        self._revisions: dict[Session, int] = {}

    def take(self) -> list[Step]:
        """The steps that are new or revised since the last call, in order."""
        revised: set[Step] = set()
        for session in self._timeline.sessions:
            start, end = self._revisions.get(session, 0), len(session.revised)
            if self._taken:
                revised.update(step for step in session.revised[start:end] if step.number <= self._taken)
            self._revisions[session] = end
        new = self._timeline.steps[self._taken :]
        self._taken += len(new)
        return sorted(revised, key=attrgetter("number")) + new
