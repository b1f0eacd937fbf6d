"""The three diffs beside a step: its own, the whole tree so far, and the final one."""

from bisect import bisect_right
from collections.abc import Sequence

from replay.session.steps import Action, Step
from replay.session.timeline import Timeline
from replay.worktree.branch import Branch
from replay.worktree.changes import Change, span
from replay.worktree.diff import FileDiff, least_certain
from replay.worktree.roles import in_repository, is_scratch
from replay.worktree.shipping import Shipping
from replay.worktree.tracing import Trace, Tracer
from replay.worktree.worktree import Worktree


class Diffs:
    """Lists of paths are cheap, and a file's diff is only worked out when it is asked for."""

    def __init__(self, worktree: Worktree, timeline: Timeline, branch: Branch | None) -> None:
        self._worktree, self._timeline, self._branch = worktree, timeline, branch
        self.shipping = Shipping(worktree, timeline, branch)
        self._traces: dict[str, Trace] = {}
        self._tracer, self._traced_changes = Tracer(worktree, timeline, self.shipping, branch), 0

    def of_step(self, step: Step) -> list[FileDiff]:
        """With any change from outside the log that this step brought to light."""
        changes = list(self._worktree.changes_by(step)) if isinstance(step, Action) else []
        touched = (*step.reads, *step.writes) if isinstance(step, Action) else ()
        histories = [self._worktree.files[path] for path in touched if path in self._worktree.files]
        outside = [c for history in histories for c in history.changes if not c.action and c.step == step.number]
        return [change.diff() for change in outside + changes]

    def paths_so_far(self, number: int) -> list[str]:
        files = list(self._worktree.files.values())
        return sorted(file.path for file in files if file.changes and file.changes[0].step <= number)

    def changes_so_far(self, path: str, number: int) -> Sequence[Change]:
        """Its length makes a good cache key for `so_far`."""
        changes = self._worktree.files[path].changes
        return changes[: bisect_right(changes, number, key=lambda change: change.step)]

    def so_far(self, path: str, number: int) -> FileDiff:
        return self.across(list(self.changes_so_far(path, number)))

    def across(self, changes: list[Change]) -> FileDiff:
        """Returns the net effect of consecutive changes to one file."""
        known = changes[0].before.known and changes[-1].after.known
        certainty = changes[-1].certainty if known else least_certain(change.certainty for change in changes)
        return span(changes[0].path, changes, certainty)

    def final_paths(self) -> list[str]:
        """What git says, or with no repository, what the log does."""
        if self._branch:
            return list(self._branch.files)
        changed = [file for file in self._worktree.files.values() if file.changes and in_repository(file.path)]
        return sorted(
            file.path
            for file in changed
            if not is_scratch(file.path) and not (file.changes[0].created and file.changes[-1].deleted)
        )

    def final(self, path: str) -> FileDiff:
        if self._branch:
            return self._branch.diff(path)
        return self.so_far(path, self._worktree.files[path].changes[-1].step)

    def trace(self, path: str) -> Trace:
        """Who wrote each line of `final(path)`: look up the lines that `numbered` gives for its hunks."""
        if self._traced_changes != len(self._worktree.changes):
            self._traced_changes = len(self._worktree.changes)
            self._tracer, self._traces = Tracer(self._worktree, self._timeline, self.shipping, self._branch), {}
        traces = self._traces
        if path not in traces:
            traces[path] = self._tracer.trace(self.final(path))
        return traces[path]
