"""Finds a version of a file that was reviewed earlier."""

import hashlib

from replay.audit.audit import Audit
from replay.session.spool import decode, encode

_SHA1_LENGTH = 40


def text_of_blob(audit: Audit, path: str, blob: str | None) -> str | None:
    """Git never had a version that was reviewed before it was committed, but the log may. None if neither does."""
    if not (blob and audit.target):
        return None
    if (data := audit.target.repository.blob(blob)) is not None:
        return decode(data)
    history = audit.worktree.files.get(path)
    versions = (
        side.text for change in reversed(history.changes if history else []) for side in (change.after, change.before)
    )
    return next((text for text in versions if text is not None and _id_like(blob, encode(text)) == blob), None)


def _id_like(other: str, data: bytes) -> str:
    algorithm = "sha1" if len(other) == _SHA1_LENGTH else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def later_name(audit: Audit, path: str, blob: str | None) -> str | None:
    """Returns what a reviewed file that has left the diff is now called in it, if git, its content or the log tells."""
    files = audit.branch.files if audit.branch else {}
    history = audit.worktree.files.get(path)
    by_git = [file.path for file in files.values() if file.old_path == path]
    by_log = [history.changes[-1].moved_to] if history and history.changes else []
    same = [file.path for file in files.values() if blob and file.new and file.new.blob == blob]
    return next((name for name in (*by_git, *by_log, *(same if len(same) == 1 else ())) if name in files), None)
