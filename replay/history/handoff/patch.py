"""A session's work as a patch that `git apply` accepts."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from replay.audit.audit import Audit
from replay.audit.outgoing import Outgoing
from replay.history.handoff.moves import moved_out, other_halves
from replay.history.results import is_whole, results_of
from replay.parsers.file_ops import Hunk
from replay.session.spool import encode
from replay.text.secrets import is_credential_file
from replay.worktree.checkout import Checkout
from replay.worktree.diff import FileDiff
from replay.worktree.git import FILE_MODE, LINK_MODE

_PLAIN = frozenset(range(0x21, 0x7F)) - set(b'"\\')


class Patch(NamedTuple):
    data: bytes
    files: list[str]
    # Each file that is not in it, and why.
    left_out: dict[str, str]
    # The commit that the session began on, if that is known.
    base: str | None


def patch_of(audit: Audit) -> Patch:
    diffs = results_of(audit)
    outgoing = Outgoing(audit)
    left_out = {path: reason for path, diff in diffs.items() if (reason := _obstacle(audit, outgoing, diff))}
    left_out |= moved_out(audit, diffs)
    left_out |= other_halves(audit, diffs, left_out)
    files = [path for path in diffs if path not in left_out]
    base = audit.worktree.start.commits.get(audit.timeline.sessions[0])
    text = "".join(line for path in files for line in _file_lines(diffs[path], *_modes(audit, base, diffs[path])))
    return Patch(encode(text), files, left_out, base)


def unified(hunk: Hunk) -> Iterator[str]:
    """Lines, each with its ending."""
    old, new = (sum(not line.startswith(sign) for line in hunk.lines) for sign in "+-")
    # An empty side is placed by the line before it.
    yield f"@@ -{(hunk.old_start or 1) - (not old)},{old} +{(hunk.new_start or 1) - (not new)},{new} @@\n"
    yield from (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunk.lines)


def _obstacle(audit: Audit, outgoing: Outgoing, diff: FileDiff) -> str:
    if ".git" in PurePosixPath(diff.path.lower()).parts:
        return "it is inside git's own folder"
    if diff.before is None:
        return "what it held before is not known"
    if not is_whole(diff):
        return "the log does not show all that happened to it"
    if diff.binary:
        return "it is binary"
    # Masking would leave a patch that applies and is wrong.
    shown = "".join(line for hunk in diff.hunks for line in hunk.lines)
    if is_credential_file(diff.path) or audit.mask(shown) != shown:
        return "it holds a secret"
    return "it holds a token that may be a secret" if outgoing.mask(shown) != shown else ""


def _modes(audit: Audit, base: str | None, diff: FileDiff) -> tuple[str, str]:
    """Before and after. A file that was moved here keeps its mode, unless the work tree shows another."""
    if not audit.target:
        return FILE_MODE, FILE_MODE
    repository, path = audit.target.repository, diff.path
    tree = repository.tree(base) if base else {}
    source = audit.worktree.files[path].changes[0].source if audit.worktree.was_written(path) else None
    entry = tree.get(path) or tree.get(diff.old_path or source or "")
    before, checkout = entry.mode if entry else FILE_MODE, Checkout(repository)
    is_as_left = diff.after and checkout.read(path, before) == encode(diff.after)
    if is_as_left and repository.keeps_modes and (after := checkout.mode(path)) != LINK_MODE:
        return before, after
    return before, before


def _file_lines(diff: FileDiff, old_mode: str, new_mode: str) -> Iterator[str]:
    old, new = _quoted(f"a/{diff.old_path or diff.path}"), _quoted(f"b/{diff.path}")
    yield f"diff --git {old} {new}\n"
    if diff.created or diff.deleted:
        yield f"new file mode {new_mode}\n" if diff.created else f"deleted file mode {old_mode}\n"
    elif old_mode != new_mode:
        yield f"old mode {old_mode}\nnew mode {new_mode}\n"
    if diff.old_path:
        yield f"rename from {_quoted(diff.old_path)}\nrename to {_quoted(diff.path)}\n"
    if diff.hunks:
        yield f"--- {'/dev/null' if diff.created else old}\n+++ {'/dev/null' if diff.deleted else new}\n"
    for hunk in diff.hunks:
        yield from unified(hunk)


def _quoted(path: str) -> str:
    """As C does, so that no name can start a line of the patch."""
    data = encode(path)
    if _PLAIN.issuperset(data):
        return path
    return '"' + "".join(chr(byte) if byte in _PLAIN or byte == 0x20 else f"\\{byte:03o}" for byte in data) + '"'
