"""Carries each line's origin through the versions of a file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from replay.session.steps import Action, Step
from replay.worktree.changes import Change
from replay.worktree.diff import Block, changed_blocks, split_lines
from replay.worktree.formatting import spaced_evenly
from replay.worktree.redaction import restored
from replay.worktree.side_effects.shares import Reason, Shares
from replay.worktree.side_effects.suspects import Suspect
from replay.worktree.tracing.passages import TELLING_LINE, TELLING_RUN, Match, Passages

# A line that comes back after more changes than this was written again, and not moved.
_MOVE_REACH = 3


class Origin(NamedTuple):
    """How a line came to be in the file."""

    action: Action | None = None
    # Otherwise the action only formatted, copied or restored it, and whoever has its text comes first.
    wrote: bool = False
    # The step at which it was first seen. None if that was in the log's first version of the file, or only in git.
    seen_at: Step | None = None
    # It came while the file was known only in hunks, so it is not known to be from outside the log.
    in_doubt: bool = False
    # The action is a script that holds its words.
    spelled: bool = False

    def allows(self, change: Change) -> bool:
        """Whether the change came in time to have written the line."""
        return not (self.seen_at and change.action) or came_by(change.action, self.seen_at)


# It was there before the first change.
ORIGINAL = Origin()


class Carrier:
    def __init__(self, path: str, start: str, shipped: str) -> None:
        """`shipped` supplies the text that a log redacted."""
        self._path, self._shipped = path, shipped
        # Most lines are in every version.
        self._spaced_evenly = cache(spaced_evenly)
        self.text = restored(start, shipped)
        self.lines = comparable(self.text, self._spaced_evenly)
        self.origins = [ORIGINAL] * len(self.lines)
        # The text of lines that a command with no hunks in the log removed.
        self.removers: dict[str, Action] = {}
        self._removed: list[list[tuple[str, Origin]]] = []

    def begin(self, text: str, suspects: Sequence[Suspect]) -> None:
        """For the first version that the log knows, which need not be the base's."""
        self.jump(text, None, (), suspects)
        self.origins = [origin if origin.action else ORIGINAL for origin in self.origins]
        self._removed = []

    def follow(self, change: Change, text: str, step: Step) -> None:
        """For an action's change whose two sides are known."""
        origin = Origin(None if change.by_git else change.action, change.writes_lines, step)
        self._advance(text, origin)

    def jump(
        self, text: str, step: Step | None, changes: Sequence[Change] = (), suspects: Sequence[Suspect] = ()
    ) -> None:
        """For a version that follows unknown ones. Only evidence gives a line to one of `changes` or `suspects`."""
        old, unknown = self.text, Origin(seen_at=step, in_doubt=bool(changes))
        added = [at for at in self._advance(text, unknown) if self.origins[at] is unknown]
        if hunked := [change for change in changes if (change.fragments or change.transform) and change.writes_lines]:

            def accepts(at: int, match: Match) -> bool:
                return not match.is_carried and is_telling(self.lines, at, match)

            for at, change in Passages(hunked, "+").find(self.lines, added, accepts).items():
                self.origins[at] = Origin(change.action, True, change.action)
        if not suspects or old == self.text:
            return
        shares = Shares(self._path, old, self.text, suspects)
        self.removers |= {spaced_evenly(shares.old[at]): owner.suspect.action for at, owner in shares.removers.items()}
        for at, owner in shares.writers.items():
            origin = self.origins[at]
            if origin is unknown or (origin is ORIGINAL and owner.reason is Reason.FORMATTED):
                self.origins[at] = origin._replace(action=owner.suspect.action, spelled=owner.reason is Reason.SPELLED)

    def _advance(self, text: str, origin: Origin) -> list[int]:
        """Returns where the new lines are."""
        text = restored(text, self._shipped)
        if text == self.text:
            return []
        lines = comparable(text, self._spaced_evenly)
        blocks = changed_blocks(self.lines, lines)
        removed = [(self.lines[at], self.origins[at]) for block in blocks for at in block.old if self.lines[at]]
        self._removed = [*self._removed[1 - _MOVE_REACH :], removed]
        for block in reversed(blocks):
            self.origins[block.old.start : block.old.stop] = [origin] * len(block.new)
        self.text, self.lines = text, lines
        for at, earlier in self._moved(blocks):
            if earlier is not ORIGINAL:
                self.origins[at] = earlier
        return [at for block in blocks for at in block.new]

    def _moved(self, blocks: Sequence[Block]) -> Iterator[tuple[int, Origin]]:
        """Runs of new lines that were lately removed elsewhere, with the origin that each line had there."""
        removed = [line for lines in self._removed for line in lines]
        places = defaultdict(list)
        for place, (line, _) in enumerate(removed):
            places[line].append(place)
        for block in blocks:
            new = [at for at in block.new if self.lines[at]]
            start = 0
            while start < len(new):
                runs = (self._run(new, start, removed, place) for place in places.get(self.lines[new[start]], [])[-20:])
                run = max(runs, key=len, default=[])
                weight = sum(len(self.lines[at]) for at, _ in run)
                if weight >= TELLING_RUN or (len(run) == len(new) and weight >= TELLING_LINE):
                    yield from run
                start += max(1, len(run))

    def _run(
        self, new: Sequence[int], start: int, removed: Sequence[tuple[str, Origin]], place: int
    ) -> list[tuple[int, Origin]]:
        run = []
        while start < len(new) and place < len(removed) and self.lines[new[start]] == removed[place][0]:
            run.append((new[start], removed[place][1]))
            start, place = start + 1, place + 1
        return run


def comparable(text: str, space: Callable[[str], str] = spaced_evenly) -> list[str]:
    """Evenly spaced, so that a line keeps its author through a formatter."""
    return list(map(space, split_lines(text)))


def is_telling(lines: Sequence[str], at: int, match: Match) -> bool:
    """Whether the agreement is more than chance."""
    if match.is_whole or match.weight >= TELLING_RUN:
        return True
    return min(match.weight, len(lines[at])) >= TELLING_LINE and lines.count(lines[at]) == 1


def came_by(action: Action, step: Step) -> bool:
    """A subagent's steps can be logged long after they ran, and parallel sessions are interleaved by the turn."""
    return action.number <= step.number or bool(action.time and step.time and action.time <= step.time)
