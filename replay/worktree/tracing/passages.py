"""Finds lines of a file in the hunks that changes hold, where they cannot be followed from version to version."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from sys import intern
from typing import NamedTuple

from replay.worktree.changes import Change
from replay.worktree.diff import signed_lines, split_lines
from replay.worktree.formatting import spaced_evenly, tokens_of
from replay.worktree.redaction import is_redacted, stands_for, without_marks

# Lines on each side that are compared.
_REACH = 6
# A line such as `}` or `return nil` is in a great many hunks.
_MOST_CANDIDATES = 200
# In characters. Shorter lines, such as `else:` or `return None`, are written by everyone.
TELLING_LINE = 16
TELLING_RUN = 48


class Passage(NamedTuple):
    """One side of a hunk, without its blank lines."""

    change: Change
    lines: list[str]
    # Which of them the change added, or on the old side, removed.
    changed: set[int]
    # Which of them it only moved, re-spaced, or wrote again with the whole file.
    carried: set[int]


class Match(NamedTuple):
    # How many characters agree, in the line and those around it.
    weight: int
    passage: Passage
    position: int
    # Every line that the hunk changed is in the stretch that agrees.
    is_whole: bool

    @property
    def is_carried(self) -> bool:
        return self.position in self.passage.carried


class Passages:
    def __init__(self, changes: Iterable[Change], sign: str) -> None:
        """The lines that `changes` added, for the sign "+", or removed, for "-"."""
        self._passages: list[Passage] = []
        for change in changes:
            transformed = _transformed(self._passages, change) if sign == "+" else []
            self._passages += transformed or _passages_of(change, sign)
        self._places: dict[str, list[tuple[Passage, int]]] = defaultdict(list)
        for passage in self._passages:
            for position in sorted(passage.changed | passage.carried):
                self._places[passage.lines[position]].append((passage, position))
        self._redacted = [line for line in self._places if is_redacted(line)]

    def find(
        self, lines: Sequence[str], wanted: Iterable[int], accepts: Callable[[int, Match], bool]
    ) -> dict[int, Change]:
        """Returns the change that best fits each of the wanted lines. A line of a hunk accounts for one line only."""
        places = [at for at, line in enumerate(lines) if line]
        text, positions = [lines[at] for at in places], {at: position for position, at in enumerate(places)}
        matches = [(match, at) for at in wanted if at in positions for match in self._matches(text, positions[at])]
        matches.sort(key=lambda pair: (not pair[0].is_carried, pair[0].weight, pair[0].passage.change.step))
        found: dict[int, Change] = {}
        taken: set[tuple[int, int]] = set()
        for match, at in reversed(matches):
            place = id(match.passage), match.position
            if at not in found and place not in taken and accepts(at, match):
                found[at] = match.passage.change
                taken.add(place)
        return found

    def find_rewrapped(self, lines: Sequence[str], at: int, accepts: Callable[[Change], bool]) -> Change | None:
        """Returns the last change that has a line's tokens, and enough of those around it."""
        own = tokens_of(lines[at])
        before, near_before = ("".join(map(tokens_of, lines[max(0, at - reach) : at])) for reach in (5, 2))
        after, near_after = ("".join(map(tokens_of, lines[at + 1 : at + 1 + reach])) for reach in (5, 2))
        sides = [(near_before, near_after), (near_before, ""), ("", near_after), (before, ""), ("", after), ("", "")]
        for lead, tail in sides:
            wanted = f"{lead}{own}{tail}"
            if not own or len(wanted) < (TELLING_RUN if lead or tail else 2 * TELLING_LINE):
                continue
            for passage, tokens, ends in reversed(self._tokens):
                if accepts(passage.change) and (start := tokens.find(wanted)) >= 0:
                    first, last = (bisect_right(ends, start + len(lead) + shift) for shift in (0, len(own) - 1))
                    if not passage.changed.isdisjoint(range(first, last + 1)):
                        return passage.change
        return None

    @cached_property
    def _tokens(self) -> list[tuple[Passage, str, list[int]]]:
        """Each passage's tokens, with where each of its lines ends among them."""
        by_line = [(passage, [tokens_of(line) for line in passage.lines]) for passage in self._passages]
        return [(passage, "".join(parts), list(accumulate(map(len, parts)))) for passage, parts in by_line]

    def _matches(self, text: Sequence[str], at: int) -> list[Match]:
        spellings = [text[at], *(line for line in self._redacted if line != text[at] and stands_for(line, text[at]))]
        places = [place for line in spellings for place in self._places.get(line, ())]
        return [_match(text, at, passage, position) for passage, position in places[-_MOST_CANDIDATES:]]


def _match(text: Sequence[str], at: int, passage: Passage, position: int) -> Match:
    def agrees(offset: int) -> bool:
        is_inside = 0 <= at + offset < len(text) and 0 <= position + offset < len(passage.lines)
        return is_inside and stands_for(passage.lines[position + offset], text[at + offset])

    first = last = 0
    while first > -_REACH and agrees(first - 1):
        first -= 1
    while last < _REACH and agrees(last + 1):
        last += 1
    stretch = range(position + first, position + last + 1)
    weight = sum(len(without_marks(passage.lines[each])) for each in stretch)
    is_whole = len(passage.changed) <= len(stretch) and passage.changed.issubset(stretch)
    return Match(weight, passage, position, is_whole)


def _passages_of(change: Change, sign: str) -> list[Passage]:
    hunks, other_sign = change.diff().hunks, "-" if sign == "+" else "+"
    on_other_side = Counter(map(spaced_evenly, signed_lines(hunks, other_sign)))
    passages = []
    for hunk in hunks:
        signed = [(line[0], spaced_evenly(line[1:])) for line in hunk.lines if line[1:].strip()]
        side = [(mark, line) for mark, line in signed if mark != other_sign]
        passage = Passage(change, [intern(line) for _, line in side], set(), set())
        for position, (mark, line) in enumerate(side):
            if mark == sign:
                (passage.carried if on_other_side[line] > 0 else passage.changed).add(position)
                on_other_side[line] -= 1
        passages.append(passage)
    if sign == "+" and change.replaces and change.before.text and change.after.text:
        whole = [intern(line) for line in map(spaced_evenly, split_lines(change.after.text)) if line]
        passages.append(Passage(change, whole, set(), set(range(len(whole)))))
    return passages


def _transformed(earlier: Sequence[Passage], change: Change) -> list[Passage]:
    """What an edit in place, such as `sed -i`, made of the hunks that were written before it."""
    if not change.transform:
        return []
    passages = []
    for passage in (each for each in earlier if each.change.path == change.path):
        lines = [*map(spaced_evenly, split_lines(change.transform("\n".join(passage.lines) + "\n") or ""))]
        if len(lines) == len(passage.lines) and lines != passage.lines:
            changed = {at for at, line in enumerate(lines) if line != passage.lines[at]}
            passages.append(Passage(change, lines, changed, set()))
    return passages
