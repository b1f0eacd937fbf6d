"""Whether a change on a new base is in the place where it was reviewed.

The same lines between the same neighbours are not enough: two functions can have the same body.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, takewhile

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.worktree.diff import hunks_between, split_lines

# Such a line closes a long heading, or is a comment, and names nothing.
_NO_HEADING = regex(r"\s*(?:$|[)\]{}>#*]|//|/\*|--|\"\"\"|''')")
# How far on each side the surroundings of two places that read alike are compared.
_REACH = 200


class _File(Struct, frozen=True, dict=True):
    lines: list[str]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each line is."""
        places = defaultdict(list)
        for at, line in enumerate(self.lines):
            places[line].append(at)
        return dict(places)

    @cached_property
    def openers(self) -> list[int]:
        """For each line, the nearest at or above it that could head a block; -1 if there is none."""
        return list(accumulate((-1 if _NO_HEADING.match(line) else at for at, line in enumerate(self.lines)), max))

    @cached_property
    def parents(self) -> dict[int, int]:
        """For each such line, the one that heads the block around it."""
        parents, open_blocks = {}, [-1]
        for at in dict.fromkeys(at for at in self.openers if at >= 0):
            while len(open_blocks) > 1 and _indent(self.lines[open_blocks[-1]]) >= _indent(self.lines[at]):
                open_blocks.pop()
            parents[at] = open_blocks[-1]
            open_blocks.append(at)
        return parents

    def count(self, line: str) -> int:
        return len(self.places.get(line, ()))


class _Spot(Struct, frozen=True, dict=True):
    """The lines that a hunk replaces, its neighbours included."""

    file: _File
    start: int
    length: int
    # How far its first changed line is indented.
    depth: int

    @cached_property
    def headings(self) -> list[str]:
        """The lines that open the blocks around it, from the innermost out."""
        headings, at = [], self.file.openers[self.start] if self.length else -1
        while at >= 0:
            if _indent(self.file.lines[at]) < self.depth:
                headings.append(self.file.lines[at])
            at = self.file.parents[at]
        return headings

    @property
    def paragraph(self) -> list[str]:
        """The lines above it, up to a blank one. They hold its heading in a file that does not indent."""
        return list(takewhile(str.strip, self._above))

    def look_alikes(self, file: _File) -> list["_Spot"]:
        wanted = self.file.lines[self.start : self.start + self.length]
        rarest = min(range(self.length), key=lambda at: file.count(wanted[at]), default=None)
        starts = [0] if rarest is None else [at - rarest for at in file.places.get(wanted[rarest], ())]
        fitting = (at for at in starts if at >= 0 and file.lines[at : at + self.length] == wanted)
        return [_Spot(file, at, self.length, self.depth) for at in fitting]

    def counterpart_in(self, file: _File) -> "_Spot | None":
        spots, own = self.look_alikes(file), set(self.headings)
        most = max((len(own.intersection(spot.headings)) for spot in spots), default=0)
        likeliest = (spot for spot in spots if len(own.intersection(spot.headings)) == most)
        return max(likeliest, key=self._likeness, default=None)

    def _likeness(self, other: "_Spot") -> tuple[int, int]:
        """For how many lines the two have the same surroundings, and then how near their numbers are."""
        alike = _common_length(self._above, other._above) + _common_length(self._below, other._below)
        return alike, -abs(self.start - other.start)

    @property
    def _above(self) -> list[str]:
        return self.file.lines[max(0, self.start - _REACH) : self.start][::-1]

    @property
    def _below(self) -> list[str]:
        return self.file.lines[self.start + self.length : self.start + self.length + _REACH]


def carried_back(reviewed_base: str, base: str, head: str) -> str | None:
    """`reviewed_base` with the change from `base` to `head`. None if a hunk has no place of its own there."""
    old = _File(split_lines(reviewed_base))
    pieces: list[str] = []
    done = 0
    for spot, replacement in _spots(base, head):
        earlier = spot.counterpart_in(old)
        if not earlier or earlier.start < done or _has_lost_its_heading(earlier, spot):
            return None
        # The base may have added a twin of the place, which has no other to go back to.
        later = earlier.counterpart_in(spot.file)
        if not later or later.start != spot.start:
            return None
        pieces += [*old.lines[done : earlier.start], *replacement]
        done = earlier.start + earlier.length
    return "".join([*pieces, *old.lines[done:]])


def headings_of(base: str, head: str) -> list[str]:
    """Of each hunk. They place a change when the version that it was reviewed against is gone."""
    return ["".join(spot.headings) for spot, _ in _spots(base, head)]


def has_one_place(base: str, head: str, *, by_headings: bool) -> bool:
    """Whether each hunk fits nowhere else in the file, or `by_headings`, nowhere else under its headings."""
    for spot, _ in _spots(base, head):
        rivals = [each for each in spot.look_alikes(spot.file) if not by_headings or each.headings == spot.headings]
        if len(rivals) > 1:
            return False
    return True


def _spots(base: str, head: str) -> Iterator[tuple[_Spot, list[str]]]:
    file = _File(split_lines(base))
    for hunk in hunks_between(base, head, 1):
        changed = next((line[1:] for line in hunk.lines if line[0] != " " and line[1:].strip()), "")
        length = sum(line[0] != "+" for line in hunk.lines)
        spot = _Spot(file, (hunk.old_start or 1) - 1, length, _indent(changed))
        yield spot, [line[1:] for line in hunk.lines if line[0] != "-"]


def _has_lost_its_heading(earlier: _Spot, spot: _Spot) -> bool:
    """A heading that the base reworded is gone from the file. One that is still there now heads other lines."""
    old, new = earlier.file, spot.file
    if any(new.count(heading) >= old.count(heading) for heading in set(earlier.headings) - set(spot.headings)):
        return True
    unique = (line for line in earlier.paragraph if old.count(line) == 1 and line in new.places)
    return any(new.places[line][0] >= spot.start + spot.length for line in unique)


def _common_length(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
