"""Keeps a patch from holding half of a move, which would delete code and not bring it back."""

from collections.abc import Collection, Iterator, Mapping

from replay.audit.audit import Audit
from replay.worktree.diff import FileDiff, signed_lines

# Shorter lines, such as `return None`, are in two files by chance.
_TELLING_LENGTH = 16
# So many telling lines, or half of them, going from one file to another make a move.
_MOVED_LINES = 3


def moved_out(audit: Audit, diffs: Mapping[str, FileDiff]) -> dict[str, str]:
    """Files that were moved to where no patch can follow, each with the reason."""
    found = {}
    for path in (path for path, diff in diffs.items() if diff.deleted):
        ends = [audit.worktree.files[end] for end in _linked_to(audit, path) if end in audit.worktree.files]
        if beyond := next((end.path for end in ends if end.current.exists and end.path not in diffs), None):
            found[path] = f"it was moved to {beyond}, which a patch cannot hold"
    return found


def other_halves(audit: Audit, diffs: Mapping[str, FileDiff], left_out: Collection[str]) -> dict[str, str]:
    """The files that have to be left out along with these, each with the reason."""
    found: dict[str, str] = {}
    pending = list(left_out)
    while pending:
        path = pending.pop()
        linked = set(_linked_to(audit, path))
        for other, diff in diffs.items():
            if other in left_out or other in found:
                continue
            if other in linked or _may_have_gone_into(diff, diffs[path]) or _went_into(diffs[path], diff):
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


def _may_have_gone_into(source: FileDiff, target: FileDiff) -> bool:
    """A deleted file may live on in any new one, split up or translated. Keeping it costs nothing."""
    return (source.deleted and target.created) or _went_into(source, target)


def _went_into(source: FileDiff, target: FileDiff) -> bool:
    """As when the agent writes the code in its new place itself, and cuts it out of the old."""
    lost = {line for line in _lines(source, "-") - _lines(source, "+") if len(line) >= _TELLING_LENGTH}
    moved = len(lost & _lines(target, "+"))
    return moved > 0 and (moved >= _MOVED_LINES or 2 * moved >= len(lost))


def _lines(diff: FileDiff, sign: str) -> set[str]:
    return {line.strip() for line in signed_lines(diff.hunks, sign)} - {""}
