"""What became of each file that the session changed."""

from enum import StrEnum

from replay.facts.cache import per_revision
from replay.facts.evidence import Evidence
from replay.worktree.changes import FileHistory, Version
from replay.worktree.landing import Landing
from replay.worktree.roles import in_repository


class FileOutcome(StrEnum):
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


@per_revision
def file_outcomes(evidence: Evidence) -> dict[str, FileOutcome]:
    worktree = evidence.worktree
    changed = {change.path for action in evidence.actions_since() for change in worktree.changes_by(action)}
    files = [file for path, file in worktree.files.items() if path in changed]
    ignored = worktree.start.ignored([file.path for file in files])
    return {file.path: _outcome(evidence, file, is_ignored=file.path in ignored) for file in files}


def _outcome(evidence: Evidence, file: FileHistory, *, is_ignored: bool) -> FileOutcome:
    branch = evidence.branch
    # What has landed is settled, so a file's outcome is that of the changes since.
    landed = [at for at, change in enumerate(file.changes) if change in evidence.landings] if branch else []
    changes = file.changes[landed[-1] + 1 :] if landed else file.changes
    if not in_repository(file.path):
        return FileOutcome.OUTSIDE
    if branch and branch.contains(file.path):
        return FileOutcome.SHIPPED
    if branch and branch.submodule_holding(file.path):
        return FileOutcome.IN_SUBMODULE
    edits = [change for change in changes if change.action and not change.side_effect]
    if landed and not edits:
        is_in_base = evidence.landings[file.changes[landed[-1]]] is Landing.BASE
        return FileOutcome.EARLIER if is_in_base else FileOutcome.OTHER_BRANCH
    first, last = changes[0], next((c for c in reversed(changes) if c.action), changes[-1])
    if last.moved_to and (first.created or not branch):
        return FileOutcome.MOVED
    if is_ignored:
        return FileOutcome.IGNORED
    if first.created and last.deleted:
        return FileOutcome.UNDONE
    if len(changes) > 1 and _same_content(first.before, changes[-1].after):
        return FileOutcome.UNDONE
    if edits and evidence.diffs.shipping.is_after_head(edits[0].action):
        return FileOutcome.AFTER_HEAD
    return FileOutcome.LEFT_OUT if branch else FileOutcome.UNCHECKED


def _same_content(before: Version, after: Version) -> bool:
    if not (before.body and after.body):
        return False
    return abs(before.body.size - after.body.size) < 2 and before.text == after.text
