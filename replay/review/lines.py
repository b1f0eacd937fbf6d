"""Pins a note to a line of the final diff, and finds that line again after the file has changed."""

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.parsers.errors import ReplayError
from replay.review.records.account import Account
from replay.review.remarks import Note
from replay.worktree.diff import numbered, split_lines


def pinned(audit: Audit, note: Note, path: str, line: int, *, removed: bool) -> Note:
    if path not in audit.diffs.final_paths():
        raise ReplayError(f"{path} is not in the diff under review. Give its path from the top of the repository.")
    lines = _lines(audit, path, removed)
    if line not in lines:
        raise ReplayError(f"{path} has no line {line} {'before' if removed else 'after'} the change. Check the number.")
    excerpt = audit.masker.quote(lines[line])
    return replace(note, path=path, blob=_blob(audit, path, removed), line=line, removed=removed, excerpt=excerpt)


def followed(audit: Audit, note: Note) -> Note:
    """The note on the nearest line that still reads the same; failing that, marked as outdated."""
    assert note.path and note.line
    if note.path not in audit.diffs.final_paths():
        return replace(note, outdated=True)
    blob = _blob(audit, note.path, note.removed)
    if blob and blob == note.blob:
        return note
    lines, origin = _lines(audit, note.path, note.removed), note.line
    # A record hides more of a line than a draft does.
    clean = Account(audit).clean
    excerpt = clean(note.excerpt)
    for number in sorted(lines, key=lambda number: abs(number - origin)):
        if clean(audit.masker.quote(lines[number])) == excerpt:
            return replace(note, blob=blob, line=number, outdated=False)
    return replace(note, outdated=True)


def _blob(audit: Audit, path: str, removed: bool) -> str | None:
    if not audit.branch:
        return None
    file = audit.branch.files[path]
    entry = file.old if removed else file.new
    return entry.blob if entry else None


def _lines(audit: Audit, path: str, removed: bool) -> dict[int, str]:
    diff = audit.diffs.final(path)
    if (text := diff.before if removed else diff.after) is not None:
        return dict(enumerate(split_lines(text), 1))
    shown = ((line.old if removed else line.new, line.text) for hunk in diff.hunks for line in numbered(hunk))
    return {number: text for number, text in shown if number}
