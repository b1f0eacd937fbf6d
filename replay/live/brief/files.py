"""The files that a running session has changed, and by how much."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from replay.facts.evidence import Evidence
from replay.session.steps import Action, Step
from replay.worktree.changes import Change
from replay.worktree.diff import Certainty, FileDiff
from replay.worktree.roles import in_repository, is_scratch


class ChangedFile(NamedTuple):
    path: str
    # The last action that changed it.
    action: Action
    # The step of its last change that a check could notice, which a formatter's is not.
    edited_at: int
    added: int
    removed: int
    created: bool
    deleted: bool


class ChangedFiles:
    def __init__(self) -> None:
        self._files: dict[str, ChangedFile] = {}
        # For a file whose whole text is not known: how many changes were counted, and the lines added and removed.
        self._sums: dict[str, tuple[int, int, int]] = {}

    def update(self, evidence: Evidence, steps: Iterable[Step]) -> tuple[ChangedFile, ...]:
        """Takes the steps that are new or revised. Returns the files that a diff would show, the latest first."""
        worktree = evidence.worktree
        actions = [step for step in steps if isinstance(step, Action)]
        changed = [change.path for action in actions for change in worktree.changes_by(action)]
        # A read can show what an earlier change made of a file.
        read = [path for action in actions for path in action.reads if path in self._files]
        for path in dict.fromkeys(in_diff(evidence, changed) + read):
            if file := self._describe(path, worktree.files[path].changes):
                self._files[path] = file
            else:
                self._files.pop(path, None)
        return tuple(sorted(self._files.values(), key=lambda file: -file.action.number))

    def _describe(self, path: str, changes: Sequence[Change]) -> ChangedFile | None:
        """Returns None for a file that is back as it was."""
        first, last = changes[0], changes[-1]
        action = next((change.action for change in reversed(changes) if change.action), None)
        before, after = first.before.text, last.after.text
        is_known = before is not None and after is not None
        if not action or (first.created and last.deleted) or (is_known and before == after and not first.created):
            return None
        if is_known:
            diff = FileDiff(path, Certainty.EXACT, before, after)
            added, removed = diff.added, diff.removed
        else:
            added, removed = self._sum(path, changes)
        edited_at = next((each.step for each in reversed(changes) if _is_an_edit(each)), 0)
        return ChangedFile(path, action, edited_at, added, removed, first.created, last.deleted)

    def _sum(self, path: str, changes: Sequence[Change]) -> tuple[int, int]:
        counted, added, removed = self._sums.get(path, (0, 0, 0))
        for diff in map(Change.diff, changes[counted:]):
            added, removed = added + diff.added, removed + diff.removed
        self._sums[path] = len(changes), added, removed
        return added, removed


def _is_an_edit(change: Change) -> bool:
    before, after = change.before, change.after
    changes_nothing = before.known and before.exists == after.exists and before.text == after.text
    return not (change.formats or change.by_git or changes_nothing)


def in_diff(evidence: Evidence, paths: list[str]) -> list[str]:
    """Returns those that the branch's diff can show. With no repository, it goes by their names."""
    inside = [path for path in paths if in_repository(path)]
    if not any(evidence.worktree.start.commits.values()):
        return [path for path in inside if not is_scratch(path)]
    ignored = evidence.worktree.start.ignored(list(dict.fromkeys(inside)))
    return [path for path in inside if path not in ignored]
