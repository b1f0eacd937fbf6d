"""Whether the agent had read what it then changed."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from replay.parsers.events import Kind, Status
from replay.parsers.file_ops import Hunk, Read
from replay.session.steps import Action, Session, Step
from replay.worktree.changes import Change, FileHistory, ReadState
from replay.worktree.diff import joined, signed_lines

# How far back to look. Older output has usually left the agent's context too.
_RECENT_SIGHTINGS = 12
_RECENT_ACTIONS = 150
_SEARCHERS = frozenset({"grep", "egrep", "rg", "ag", "ack", "git", "Select-String"})


class _Sighting(NamedTuple):
    step: Step
    # How many changes the file had had by then.
    revision: int
    whole: bool
    lines: tuple[int, int] | None = None


class ReadLedger:
    def __init__(self) -> None:
        self._sightings: dict[tuple[Session, str], list[_Sighting]] = defaultdict(list)
        self._disturbances: dict[tuple[Session, str], tuple[int, int]] = {}

    def saw(self, step: Step, history: FileHistory, op: Read | None = None) -> None:
        """With no `op`, the agent knows the whole file because it wrote it."""
        whole = op is None or (op.lines is None and not op.excerpt)
        sighting = _Sighting(step, len(history.changes), whole, op.lines if op else None)
        self._sightings[step.session.origin, history.path].append(sighting)

    def moved(self, action: Action, source: str, target: FileHistory) -> None:
        seen = self._sightings[action.session.origin, source]
        self._sightings[action.session.origin, target.path] += [s._replace(revision=len(target.changes)) for s in seen]

    def judge(self, action: Action, change: Change, history: FileHistory) -> tuple[ReadState, Step | None]:
        """Call before `change` joins `history`."""
        sightings = self._sightings[action.session.origin, history.path]
        if not sightings:
            glimpse = _glimpse(action, change)
            return (ReadState.PARTIAL, glimpse) if glimpse else (ReadState.BLIND, None)
        disturbed = self._last_disturbance(action.session.origin, history)
        fresh = sightings[bisect_left(sightings, disturbed, key=attrgetter("revision")) :]
        if not fresh:
            return ReadState.STALE, sightings[-1].step
        for sighting in reversed(fresh):
            if sighting.whole:
                return ReadState.READ, sighting.step
        covering = None if change.replaces else _covering(change, fresh[-_RECENT_SIGHTINGS:], history.changes)
        return (ReadState.READ, covering) if covering else (ReadState.PARTIAL, fresh[-1].step)

    def _last_disturbance(self, origin: Session, history: FileHistory) -> int:
        """How many changes the file had had when something else last changed it."""
        checked, last = self._disturbances.get((origin, history.path), (0, 0))
        for count, change in enumerate(history.changes[checked:], checked + 1):
            if change.side_effect or not change.action or change.action.session.origin is not origin:
                last = count
        self._disturbances[origin, history.path] = len(history.changes), last
        return last


def _landmarks(hunks: Sequence[Hunk]) -> list[str]:
    """The first and last line that were replaced, or for an insertion one that is beside it."""
    if removed := [*filter(None, map(str.strip, signed_lines(hunks, "-")))]:
        return [removed[0], removed[-1]]
    beside = [*filter(None, map(str.strip, signed_lines(hunks, " ")))]
    return beside[len(beside) // 2 :][:1]


def _covering(change: Change, sightings: Sequence[_Sighting], earlier: Sequence[Change]) -> Step | None:
    """Compares text where it can, as the agent's own edits shift the line numbers of what it read."""
    landmarks = _landmarks(change.hunks)
    starts = [hunk.old_start for hunk in change.fragments if hunk.old_start]
    for sighting in reversed(sightings):
        output = sighting.step.output.text if isinstance(sighting.step, Action) else ""
        if landmarks and landmarks[0] in output and landmarks[-1] in output:
            return sighting.step
        lines = sighting.lines
        if lines and starts and sighting.revision == len(earlier) and all(lines[0] <= at <= lines[1] for at in starts):
            return sighting.step
    for own in reversed(earlier[-_RECENT_SIGHTINGS:]):
        written = joined(own.fragments)
        if landmarks and own.action and landmarks[0] in written and landmarks[-1] in written:
            return own.action
    return None


def _glimpse(action: Action, change: Change) -> Action | None:
    """An earlier search hit, diff or read through a wildcard that showed some of the file."""
    name = posixpath.basename(change.path)
    hunks = change.hunks
    landmarks = _landmarks(hunks)
    dropped = [line.strip() for line in signed_lines(hunks, "-")] if change.replaces else []
    for earlier in islice(action.earlier_actions(), _RECENT_ACTIONS):
        searches = earlier.kind is Kind.SEARCH or any(command.program in _SEARCHERS for command in earlier.commands)
        if earlier.status is Status.DENIED or not (searches or "*" in (earlier.command or "")):
            continue
        output = earlier.output.text
        # A hit tells enough to edit its line, but not to write the file anew without the others.
        if not all(line in output for line in dropped):
            continue
        if searches and (f"{name}:" in output or f"+++ b/{change.path}" in output):
            return earlier
        if landmarks and all(len(line) > 8 and line in output for line in landmarks):
            return earlier
    return None
