"""The whole lines that a change added and removed, for rules that need no diff of them."""

from collections import Counter
from typing import NamedTuple

from replay.worktree.changes import Change
from replay.worktree.diff import signed_lines

# The patterns that read these lines need not be quick on longer ones.
_LONGEST = 400


class Lines(NamedTuple):
    """Without indentation. Blank lines, and lines that only moved, are in neither."""

    added: list[str]
    removed: list[str]

    @classmethod
    def of(cls, change: Change) -> "Lines":
        old, new = _sides(change)
        old, new = [*filter(None, map(str.strip, old))], [*filter(None, map(str.strip, new))]
        return cls(_beyond(new, old), _beyond(old, new))


def _beyond(lines: list[str], others: list[str]) -> list[str]:
    """What is left of `lines` once each of `others` has cancelled one that is the same."""
    if not set(lines).isdisjoint(others):
        counts = Counter(lines)
        counts.subtract(others)
        lines = list(counts.elements())
    return [line[:_LONGEST] for line in lines]


def _sides(change: Change) -> list[list[str]]:
    from rapidfuzz.distance import Postfix, Prefix

    before, after = change.before.text, change.after.text
    if before is None or after is None:
        hunks = change.diff().hunks
        return [signed_lines(hunks, sign) for sign in "-+"]
    # Most edits touch a few lines of a long file.
    start = before.rfind("\n", 0, Prefix.similarity(before, after)) + 1
    before, after = before[start:], after[start:]
    common = before[len(before) - Postfix.similarity(before, after) :].partition("\n")[2]
    return [side.removesuffix(common).split("\n") for side in (before, after)]
