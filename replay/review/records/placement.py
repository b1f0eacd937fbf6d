"""Carries a change from a new base back to the one that it was reviewed on.

If that gives the reviewed file, it is the same change in the same place. The same lines between the same neighbours
are not enough: two functions can have the same body.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from replay.parsers.patterns import regex
from replay.worktree.diff import hunks_between, split_lines

# A heading is known by what comes before its parameters or its value, which the base may change.
_NAME = regex(r"(?:\([^()]*\)(?=\s*\w+\s*\()|[^({=])*")
# As in INI and TOML, which do not indent.
_SECTION = regex(r"\[.*\]\s*$")
# Such a line closes a long heading, or is a label or a comment, and names nothing.
_NO_HEADING = regex(r"\s*(?:$|[)\]{}>#*]|//|/\*|--|\"\"\"|''')")
# How far on each side the surroundings of two places that read alike are compared.
_REACH = 200


def carried_back(reviewed_base: str, base: str, head: str) -> str | None:
    """`reviewed_base` with the change from `base` to `head`. None if a hunk has no place there."""
    old, new = split_lines(reviewed_base), split_lines(base)
    pieces: list[str] = []
    done = 0
    for hunk in hunks_between(base, head, 1):
        before = [line[1:] for line in hunk.lines if line[0] != "+"]
        changed = [line[1:] for line in hunk.lines if line[0] != " " and line[1:].strip()]
        spot = _Spot(new, (hunk.old_start or 1) - 1, len(before), depth=max(map(_indent, changed[:1]), default=0))
        places = [replace(spot, lines=old, start=start) for start in _occurrences(before, old, done)]
        if not (places := [place for place in places if place.headings == spot.headings]):
            return None
        start = max(places, key=spot.likeness).start
        pieces += [*old[done:start], *(line[1:] for line in hunk.lines if line[0] != "-")]
        done = start + len(before)
    return "".join([*pieces, *old[done:]])


class _Spot(Struct, frozen=True):
    """The lines that a hunk replaces, its neighbours included."""

    lines: Sequence[str]
    start: int
    length: int
    # How far its first changed line is indented.
    depth: int

    @property
    def headings(self) -> list[str]:
        """The function, class or key that it is inside, from the innermost out, and then its section."""
        names, depth = [], self.depth
        above = self.lines[self.start :: -1]
        for line in above:
            if not depth:
                break
            if _indent(line) < depth and not _NO_HEADING.match(line):
                name = _NAME.match(line)
                names.append(name[0].strip() if name else "")
                depth = _indent(line)
        return [*names, next((line.strip() for line in above if _SECTION.match(line)), "")]

    def likeness(self, other: "_Spot") -> tuple[int, int]:
        """For how many lines the two have the same surroundings, and then how near their numbers are."""
        alike = sum(_common_length(ours, theirs) for ours, theirs in zip(self._around, other._around, strict=True))
        return alike, -abs(self.start - other.start)

    @property
    def _around(self) -> tuple[Sequence[str], Sequence[str]]:
        end = self.start + self.length
        return self.lines[max(0, self.start - _REACH) : self.start][::-1], self.lines[end : end + _REACH]


def _occurrences(wanted: list[str], lines: list[str], first: int) -> Iterator[int]:
    for start in range(first, len(lines) - len(wanted) + 1):
        if lines[start : start + len(wanted)] == wanted:
            yield start


def _common_length(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
