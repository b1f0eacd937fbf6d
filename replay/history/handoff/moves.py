"""Keeps a patch from holding half of a move, which would delete code and not bring it back."""

from collections.abc import Collection, Iterator, Mapping

from replay.audit.audit import Audit
from replay.history.results import is_whole
from replay.worktree.diff import FileDiff, signed_lines

# Shorter lines, such as `return None`, are in two files by chance.
_TELLING_LENGTH = 16
# Of the telling lines that one file loses, this share turning up in another makes it a move.
_MOVED_SHARE = 0.5


def other_halves(audit: Audit, diffs: Mapping[str, FileDiff], left_out: Collection[str]) -> dict[str, str]:
    """The files that have to be left out along with these, each with the reason."""
    found: dict[str, str] = {}
    pending = list(left_out)
    while pending:
        path = pending.pop()
        linked = set(_linked_to(audit, path))
        for other, diff in diffs.items():
            if other not in left_out and other not in found and (other in linked or _went_into(diff, diffs[path])):
                found[other] = f"it may be one half of a move, and {path} is left out"
                pending.append(other)
    return found


def _linked_to(audit: Audit, path: str) -> Iterator[str]:
    """By a move that the log shows, or a chain of them."""
    moves = [(change.path, change.moved_to) for change in audit.worktree.changes if change.moved_to]
    reached, pending = {path}, [path]
    while pending:
        here = pending.pop()
        for end in {end for move in moves if here in move for end in move} - reached:
            reached.add(end)
            pending.append(end)
            yield end


def _went_into(source: FileDiff, target: FileDiff) -> bool:
    """As when the agent writes the new file itself, and then removes the old one or cuts the code out of it."""
    if target.deleted:
        return False
    if not is_whole(target) or target.binary:
        return source.deleted and target.created
    lost, gained = _lines(source, "-") - _lines(source, "+"), _lines(target, "+")
    if not source.deleted:
        lost = {line for line in lost if len(line) >= _TELLING_LENGTH}
    return bool(lost) and len(lost & gained) >= _MOVED_SHARE * len(lost)


def _lines(diff: FileDiff, sign: str) -> set[str]:
    return {line.strip() for line in signed_lines(diff.hunks, sign)} - {""}
