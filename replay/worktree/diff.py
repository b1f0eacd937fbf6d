"""Line diffs: computing them, and the form in which they are shown."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from io import StringIO
from itertools import chain, compress, count, groupby
from operator import ne
from typing import NamedTuple

from msgspec import Struct

from replay.parsers.file_ops import Hunk

CONTEXT_LINES = 3
_MANY_PAIRS = 5_000**2


class Certainty(StrEnum):
    """From best to worst."""

    EXACT = "exact"
    INFERRED = "inferred"
    PARTIAL = "partial"
    UNKNOWN = "unknown"


def least_certain(certainties: Iterable[Certainty]) -> Certainty:
    return max(certainties, key=list(Certainty).index, default=Certainty.EXACT)


class Line(NamedTuple):
    # " ", "-" or "+"
    sign: str
    # With its line ending, if it has one.
    text: str
    # 1-based. None on the side that lacks the line, and where the log does not place the hunk.
    old: int | None
    new: int | None


class Block(NamedTuple):
    """Lines `old` of one version became lines `new` of the next (0-based)."""

    old: range
    new: range


def split_lines(text: str) -> list[str]:
    """Only LF ends a line, unlike in `str.splitlines`."""
    return StringIO(text, newline="\n").readlines()


def changed_blocks(old: Sequence[str], new: Sequence[str]) -> list[Block]:
    # Most edits touch a few lines of a long file.
    start = _alike_at_start(old, new)
    end = _alike_at_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    blocks, old_from, new_from = [], 0, 0
    for old_at, new_at in chain(_common_lines(old, new) if old and new else (), [(len(old), len(new))]):
        if old_at != old_from or new_at != new_from:
            blocks.append(Block(range(start + old_from, start + old_at), range(start + new_from, start + new_at)))
        old_from, new_from = old_at + 1, new_at + 1
    return blocks


def _alike_at_start(old: Sequence[str], new: Sequence[str]) -> int:
    return next(compress(count(), map(ne, old, new)), min(len(old), len(new)))


def _common_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each line of a longest common subsequence is, on both sides."""
    from rapidfuzz.distance import Indel

    # Lines that one side lacks cannot match. Leaving them out saves much time, but they help to settle ties.
    compared = set(old).intersection(new) if len(old) * len(new) > _MANY_PAIRS else {*old, *new}
    numbers = dict(zip(compared, count(1)))
    old_ids, new_ids = [*map(numbers.get, old)], [*map(numbers.get, new)]
    old_places, new_places = [*compress(count(), old_ids)], [*compress(count(), new_ids)]
    runs = Indel.opcodes([*filter(None, old_ids)], [*filter(None, new_ids)]).as_matching_blocks()
    return chain.from_iterable(
        zip(old_places[run.a : run.a + run.size], new_places[run.b : run.b + run.size], strict=True) for run in runs
    )


def hunks_between(
    before: str, after: str, context: int = CONTEXT_LINES, *, ignoring_space: bool = False
) -> tuple[Hunk, ...]:
    old, new = split_lines(before), split_lines(after)
    compared = (["".join(line.split()) for line in side] if ignoring_space else side for side in (old, new))
    groups: list[list[Block]] = []
    for block in changed_blocks(*compared):
        if groups and block.old.start - groups[-1][-1].old.stop <= 2 * context:
            groups[-1].append(block)
        else:
            groups.append([block])
    return tuple(_hunk(group, old, new, context) for group in groups)


def _hunk(blocks: list[Block], old: list[str], new: list[str], context: int) -> Hunk:
    lead = min(context, blocks[0].new.start)
    position = blocks[0].new.start - lead
    lines: list[str] = []
    for block in blocks:
        lines += [" " + line for line in new[position : block.new.start]]
        lines += ["-" + line for line in old[block.old.start : block.old.stop]]
        lines += ["+" + line for line in new[block.new.start : block.new.stop]]
        position = block.new.stop
    lines += [" " + line for line in new[position : position + context]]
    return Hunk(tuple(lines), blocks[0].old.start - lead + 1, blocks[0].new.start - lead + 1)


def numbered(hunk: Hunk) -> Iterator[Line]:
    old, new = hunk.old_start, hunk.new_start
    for line in hunk.lines:
        sign = line[:1]
        yield Line(sign, line[1:], None if sign == "+" else old, None if sign == "-" else new)
        if old is not None and sign != "+":
            old += 1
        if new is not None and sign != "-":
            new += 1


def runs_in(hunks: Iterable[Hunk]) -> Iterator[list[Line]]:
    """Yields each stretch of changed lines."""
    for hunk in hunks:
        for is_changed, lines in groupby(numbered(hunk), lambda line: line.sign != " "):
            if is_changed:
                yield list(lines)


def signed_lines(hunks: Iterable[Hunk], sign: str) -> list[str]:
    return [line[1:] for hunk in hunks for line in hunk.lines if line and line[0] == sign]


def signs_of(hunks: Iterable[Hunk]) -> str:
    """One for each line."""
    return "".join([line[0] if line else " " for hunk in hunks for line in hunk.lines])


def joined(hunks: Iterable[Hunk]) -> str:
    """Every line with its sign, for looking through."""
    return "".join(["".join(hunk.lines) for hunk in hunks])


class FileDiff(Struct, eq=False, dict=True):
    """One file's part in a diff, whether of a step, of the session so far, or of the branch."""

    path: str
    certainty: Certainty
    # The whole file on each side; empty on a side where it does not exist, None where it is not known.
    before: str | None = None
    after: str | None = None
    # Stand in for a side that is not known.
    fragments: tuple[Hunk, ...] = ()
    created: bool = False
    deleted: bool = False
    old_path: str | None = None
    # Anything else that a reader should know, in a few words.
    note: str = ""
    # How its hunks are cut, where both sides are known.
    context: int = CONTEXT_LINES
    ignores_space: bool = False

    @property
    def binary(self) -> bool:
        return any("\0" in side[:8000] for side in (self.before, self.after) if side)

    @cached_property
    def hunks(self) -> tuple[Hunk, ...]:
        if self.binary:
            return ()
        if self.before is None or self.after is None:
            return self.fragments
        return hunks_between(self.before, self.after, self.context, ignoring_space=self.ignores_space)

    @property
    def added(self) -> int:
        return self._signs.count("+")

    @property
    def removed(self) -> int:
        return self._signs.count("-")

    @cached_property
    def _signs(self) -> str:
        return signs_of(self.hunks)
