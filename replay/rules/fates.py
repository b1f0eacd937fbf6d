"""What became of each file that the session changed."""

from enum import StrEnum

from replay.rules.evidence import Evidence
from replay.worktree.changes import FileHistory, Version
from replay.worktree.landing import Landing
from replay.worktree.roles import in_repository


class Fate(StrEnum):
    SHIPPED = "in the diff"
    EARLIER = "shipped before this change"
    OTHER_BRANCH = "on another branch"
    AFTER_HEAD = "changed after the head"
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
        # What has landed is settled, so a file's fate is that of the changes since.
        landed = [at for at, change in enumerate(file.changes) if change in self._evidence.landings]
        changes = file.changes[landed[-1] + 1 :] if landed else file.changes
        if not in_repository(file.path):
            return Fate.OUTSIDE
        if branch and branch.contains(file.path):
            return Fate.SHIPPED
        if branch and branch.submodule_holding(file.path):
            return Fate.IN_SUBMODULE
        edits = [change for change in changes if change.action and not change.side_effect]
        if landed and not edits:
            is_in_base = self._evidence.landings[file.changes[landed[-1]]] is Landing.BASE
            return Fate.EARLIER if is_in_base else Fate.OTHER_BRANCH
        first, last = changes[0], next((c for c in reversed(changes) if c.action), changes[-1])
        if last.moved_to and (first.created or not branch):
            return Fate.MOVED
        if self._ignored[file.path]:
            return Fate.IGNORED
        if first.created and last.deleted:
            return Fate.UNDONE
        if len(changes) > 1 and _same_content(first.before, changes[-1].after):
            return Fate.UNDONE
        if edits and self._evidence.diffs.shipping.is_after_head(edits[0].action):
            return Fate.AFTER_HEAD
        return Fate.LEFT_OUT if branch else Fate.UNCHECKED


def _same_content(before: Version, after: Version) -> bool:
    if not (before.body and after.body):
        return False
    return abs(before.body.size - after.body.size) < 2 and before.text == after.text
