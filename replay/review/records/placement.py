"""Whether a change on a new base is in the place where it was reviewed.

The same lines between the same neighbours are not enough: two functions can have the same body.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.worktree.diff import hunks_between, split_lines

# Such a line closes a long heading, or is a comment, and names nothing.
_NO_HEADING = regex(r"\s*(?:$|[)\]{}>#*]|//|/\*|--|\"\"\"|''')")
# How far on each side the surroundings of two places that read alike are compared.
_REACH = 200


class _Spot(Struct, frozen=True, dict=True):
    """The lines that a hunk replaces, its neighbours included."""

    lines: list[str]
    start: int
    length: int
    # How far its first changed line is indented.
    depth: int

    @cached_property
    def headings(self) -> list[str]:
        """The lines that open the blocks around it, from the innermost out."""
        headings, depth = [], self.depth
        for line in self.lines[self.start :: -1] if depth else ():
            if _indent(line) < depth and not _NO_HEADING.match(line):
                headings.append(line)
                depth = _indent(line)
        return headings

    @property
    def paragraph(self) -> list[str]:
        """The lines above it, up to a blank one. They hold its heading in a file that does not indent."""
        return list(islice(takewhile(str.strip, reversed(self.lines[: self.start])), _REACH))

    def look_alikes(self, lines: list[str]) -> list["_Spot"]:
        wanted = self.lines[self.start : self.start + self.length]
        starts = range(len(lines) - self.length + 1)
        return [_Spot(lines, at, self.length, self.depth) for at in starts if lines[at : at + self.length] == wanted]

    def counterpart_in(self, lines: list[str]) -> "_Spot | None":
        return max(self.look_alikes(lines), key=self._likeness, default=None)

    def _likeness(self, other: "_Spot") -> tuple[int, int, int]:
        alike = sum(_common_length(ours, theirs) for ours, theirs in zip(self._around, other._around, strict=True))
        return len(set(self.headings) & set(other.headings)), alike, -abs(self.start - other.start)

    @cached_property
    def _around(self) -> tuple[list[str], list[str]]:
        end = self.start + self.length
        return self.lines[max(0, self.start - _REACH) : self.start][::-1], self.lines[end : end + _REACH]


def carried_back(reviewed_base: str, base: str, head: str) -> str | None:
    """`reviewed_base` with the change from `base` to `head`. None if a hunk has no place of its own there."""
    old = split_lines(reviewed_base)
    pieces: list[str] = []
    done = 0
    for spot, replacement in _spots(base, head):
        earlier = spot.counterpart_in(old)
        if not earlier or earlier.start < done or _has_lost_its_heading(earlier, spot):
            return None
        # The base may have added a twin of the place, which has no other to go back to.
        later = earlier.counterpart_in(spot.lines)
        if not later or later.start != spot.start:
            return None
        pieces += [*old[done : earlier.start], *replacement]
        done = earlier.start + earlier.length
    return "".join([*pieces, *old[done:]])


def headings_of(base: str, head: str) -> list[str]:
    """Of each hunk. They place a change when the version that it was reviewed against is gone."""
    return ["".join(spot.headings) for spot, _ in _spots(base, head)]


def has_one_place(base: str, head: str, *, by_headings: bool) -> bool:
    """Whether each hunk fits nowhere else in the file, or `by_headings`, nowhere else under its headings."""
    for spot, _ in _spots(base, head):
        rivals = [each for each in spot.look_alikes(spot.lines) if not by_headings or each.headings == spot.headings]
        if len(rivals) > 1:
            return False
    return True


def _spots(base: str, head: str) -> Iterator[tuple[_Spot, list[str]]]:
    lines = split_lines(base)
    for hunk in hunks_between(base, head, 1):
        changed = next((line[1:] for line in hunk.lines if line[0] != " " and line[1:].strip()), "")
        length = sum(line[0] != "+" for line in hunk.lines)
        spot = _Spot(lines, (hunk.old_start or 1) - 1, length, _indent(changed))
        yield spot, [line[1:] for line in hunk.lines if line[0] != "-"]


def _has_lost_its_heading(earlier: _Spot, spot: _Spot) -> bool:
    """A heading that the base reworded is gone from the file. One that is still there now heads other lines."""
    for heading in set(earlier.headings) - set(spot.headings):
        if spot.lines.count(heading) >= earlier.lines.count(heading):
            return True
    below = set(spot.lines[spot.start + spot.length :]) - set(spot.lines[: spot.start])
    return any(line in below and earlier.lines.count(line) == 1 for line in earlier.paragraph)


def _common_length(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
