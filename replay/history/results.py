"""What a session left its files holding, as far as its log shows."""

from replay.audit.audit import Audit
from replay.audit.profile.edits import is_project_file
from replay.worktree.diff import Certainty, FileDiff


def results_of(audit: Audit) -> dict[str, FileDiff]:
    """By path, without files that ended as they began. With a diff under review, that is the result."""
    if audit.branch:
        return {path: audit.diffs.final(path) for path in audit.branch.files}
    written = filter(audit.worktree.was_written, sorted(audit.worktree.files))
    files = [path for path in written if is_project_file(path)]
    ignored = audit.worktree.start.ignored(files)
    diffs = (audit.diffs.final(path) for path in files if path not in ignored)
    return {diff.path: diff for diff in diffs if not _ended_as_it_began(diff)}


def is_whole(diff: FileDiff) -> bool:
    """Whether the file's content afterwards is known."""
    return diff.deleted or (diff.after is not None and diff.certainty in (Certainty.EXACT, Certainty.INFERRED))


def size_of(diff: FileDiff) -> str:
    """`+3 -1`, `new, +12` or `deleted`."""
    if diff.deleted:
        return "deleted"
    counts = " ".join(f"{sign}{count}" for sign, count in (("+", diff.added), ("-", diff.removed)) if count)
    return ", ".join(filter(None, ["new" * diff.created, counts])) or "changed"


def _ended_as_it_began(diff: FileDiff) -> bool:
    if diff.created or diff.deleted:
        return diff.created and diff.deleted
    return diff.before is not None and diff.before == diff.after and is_whole(diff)
