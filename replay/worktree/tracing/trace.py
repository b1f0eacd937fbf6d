"""Who wrote each changed line of one file."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from replay.session.steps import Action
from replay.worktree.diff import FileDiff, Line, runs_in
from replay.worktree.formatting import without_spacing


class Trace:
    """It keeps no text of the file but the changed lines, as an audit holds one for every file."""

    def __init__(self, diff: FileDiff, authors: dict[Line, Action | None], respaced: set[Line] | None = None) -> None:
        """`authors` has every changed line, with None where no action accounts for it."""
        self.authors = authors
        # Lines of the base whose spacing changed with no action, as by an editor or a hook. Nobody wrote them anew.
        self.respaced = _respaced(diff, authors) if respaced is None else respaced

    @cached_property
    def unexplained(self) -> list[Line]:
        return [line for line, author in self.authors.items() if author is None and line not in self.respaced]

    def carried_to(self, other: FileDiff, same: Mapping[Line, Line]) -> "Trace":
        """Returns what is known of another diff's lines, given those of them that are lines of this one."""
        respaced = {line for line, own in same.items() if own in self.respaced}
        return Trace(other, {line: self.authors[own] for line, own in same.items()}, respaced)


def _respaced(diff: FileDiff, authors: Mapping[Line, Action | None]) -> set[Line]:
    found: set[Line] = set()
    for run in runs_in(diff.hunks) if None in authors.values() else ():
        keys = {line: without_spacing(line.text, diff.path) for line in run}
        sides = {sign: Counter(keys[line] for line in run if line.sign == sign) for sign in "+-"}
        for line in run:
            other_side = sides["-" if line.sign == "+" else "+"]
            if not authors[line] and (other_side[keys[line]] > 0 or not line.text.strip()):
                other_side[keys[line]] -= 1
                found.add(line)
    return found
