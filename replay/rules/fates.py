"""What became of each file that the session changed."""

from enum import StrEnum

from replay.rules.evidence import Evidence
from replay.worktree.changes import FileHistory
from replay.worktree.roles import in_repository


class Fate(StrEnum):
    SHIPPED = "in the diff"
    OUTSIDE = "outside the repository"
    IN_SUBMODULE = "in a submodule"
    IGNORED = "ignored by git"
    UNDONE = "undone"
    MOVED = "moved"
    # It differs from where it began, yet the diff lacks it: not committed, or undone outside the log.
    LEFT_OUT = "not in the diff"
    UNCHECKED = "not checked"


def fates_of(evidence: Evidence) -> dict[str, Fate]:
    return evidence.shared(_Fates).current()


class _Fates:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._known: tuple[object, dict[str, Fate]] = (None, {})
        self._ignored: dict[str, bool] = {}

    def current(self) -> dict[str, Fate]:
        worktree = self._evidence.worktree
        stamp = len(worktree.changes), self._evidence.branch
        if self._known[0] != stamp:
            files = [file for file in list(worktree.files.values()) if any(change.action for change in file.changes)]
            unasked = [file.path for file in files if file.path not in self._ignored]
            ignored = worktree.start.ignored(unasked)
            self._ignored |= {path: path in ignored for path in unasked}
            self._known = stamp, {file.path: self._fate(file) for file in files}
        return self._known[1]

    def _fate(self, file: FileHistory) -> Fate:
        branch = self._evidence.branch
        first, last = file.changes[0], file.changes[-1]
        if not in_repository(file.path):
            return Fate.OUTSIDE
        if branch and branch.contains(file.path):
            return Fate.SHIPPED
        if branch and branch.submodule_holding(file.path):
            return Fate.IN_SUBMODULE
        if last.moved_to and (first.created or not branch):
            return Fate.MOVED
        if self._ignored[file.path]:
            return Fate.IGNORED
        if first.created and last.deleted:
            return Fate.UNDONE
        if len(file.changes) > 1 and _same_content(file):
            return Fate.UNDONE
        return Fate.LEFT_OUT if branch else Fate.UNCHECKED


def _same_content(file: FileHistory) -> bool:
    before, after = file.changes[0].before, file.changes[-1].after
    if not (before.body and after.body):
        return False
    return abs(before.body.size - after.body.size) < 2 and before.text == after.text
