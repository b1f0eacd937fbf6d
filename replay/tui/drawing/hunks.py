"""A hunk's lines: coloured, paired up, and with their changed words emphasised."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate, chain, zip_longest

from replay.parsers.file_ops import Hunk
from replay.tui.drawing.code import Source
from replay.tui.drawing.display_mask import PIECE, DisplayMask
from replay.tui.drawing.spans import Row, Span, emphasise, text_of
from replay.worktree.diff import FileDiff, Line, changed_blocks, signs_of

_WORD = re.compile(r"\w+|\s+|.")

_RUN = re.compile(r" +|[^ ]+")
_SAME_SIGN = re.compile(r"\++|-+")
# Lines that have less than this in common are different lines, and emphasis would only be noise.
_ALIKE = 0.4


class Sides:
    """The whole file where it is known, as colours and masking depend on what surrounds a line."""

    def __init__(self, diff: FileDiff, mask: DisplayMask) -> None:
        self._diff, self._mask = diff, mask

    @cached_property
    def _whole_files(self) -> tuple[Source, Source]:
        return self._source(self._diff.before or ""), self._source(self._diff.after or "")

    def _source(self, text: str) -> Source:
        return Source(_file_lines(text), self._mask, self._diff.path)

    def of(self, hunk: Hunk) -> tuple[Source, int, Source, int]:
        """The old side and the line of it that the hunk starts at; then the same for the new."""
        if self._diff.before is not None and self._diff.after is not None:
            return self._whole_files[0], hunk.old_start or 1, self._whole_files[1], hunk.new_start or 1
        old, new = ([line[1:].removesuffix("\n") for line in hunk.lines if line[:1] != other] for other in "+-")
        return self._source("\n".join([*old, ""])), 1, self._source("\n".join([*new, ""])), 1


class DrawnHunk:
    def __init__(self, hunk: Hunk, sides: Sides) -> None:
        self.hunk, self._sides = hunk, sides
        # For each run of changed lines, by where it starts: those that it removes, and those that it adds.
        self._runs: dict[int, tuple[list[int], list[int]]] = {}

    @cached_property
    def _signs(self) -> str:
        return signs_of([self.hunk])

    @cached_property
    def sides(self) -> tuple[Source, int, Source, int]:
        return self._sides.of(self.hunk)

    @cached_property
    def pairs(self) -> list[tuple[int | None, int | None]]:
        """Indexes of the lines that go side by side."""
        pairs: list[tuple[int | None, int | None]] = []
        for run in _RUN.finditer(self._signs):
            unchanged = range(*run.span())
            pairs += zip_longest(*(unchanged, unchanged) if run[0][0] == " " else self._run_from(run.start()))
        return pairs

    def _run_from(self, start: int) -> tuple[list[int], list[int]]:
        if start not in self._runs:
            signs = self._signs[start:].partition(" ")[0]
            self._runs[start] = _places("-", signs, start), _places("+", signs, start)
        return self._runs[start]

    def _partner(self, index: int) -> int | None:
        """The line that replaces this one, or that it replaces."""
        if self._signs[index] == " ":
            return None
        removed, added = self._run_from(self._signs.rfind(" ", 0, index) + 1)
        own, others = (added, removed) if self._signs[index] == "+" else (removed, added)
        rank = bisect_left(own, index)
        return others[rank] if rank < len(others) else None

    def _line_from(self, index: int, old_start: int | None, new_start: int | None) -> Line:
        signs, sign = self._signs, self._signs[index]
        old = None if sign == "+" or old_start is None else old_start + index - signs.count("+", 0, index)
        new = None if sign == "-" or new_start is None else new_start + index - signs.count("-", 0, index)
        return Line(sign, self.hunk.lines[index][1:], old, new)

    def line(self, index: int) -> Line:
        """With the numbers that it has in the file."""
        return self._line_from(index, self.hunk.old_start, self.hunk.new_start)

    def code(self, index: int) -> Row:
        row, line = self._plain(index), self.line(index)
        if len(line.text) > PIECE + 1:
            return [*row, Span(f" … {len(line.text):,} characters in all: r shows the whole line", "medium")]
        if (partner := self._partner(index)) is None:
            return row
        role = "added-word" if line.sign == "+" else "removed-word"
        row = emphasise(row, _changed_words(text_of(row), text_of(self._plain(partner))), role)
        if (ending := _ending(line.text)) != _ending(self.line(partner).text) and ending:
            row.append(Span(ending, f"muted {role}"))
        return row

    def _plain(self, index: int) -> Row:
        old, old_start, new, new_start = self.sides
        line = self._line_from(index, old_start, new_start)
        return new.row(line.new - 1) if line.new else old.row((line.old or 1) - 1)


def _places(sign: str, signs: str, start: int) -> list[int]:
    runs = (range(start + run.start(), start + run.end()) for run in _SAME_SIGN.finditer(signs) if run[0][0] == sign)
    return [*chain.from_iterable(runs)]


def _ending(text: str) -> str:
    return "␍" if text.endswith("\r\n") else "" if text.endswith("\n") else " (no newline)"


def _changed_words(text: str, other: str) -> list[tuple[int, int]]:
    words = _WORD.findall(text)
    offsets = [0, *accumulate(map(len, words))]
    blocks = changed_blocks(words, _WORD.findall(other))
    ranges = [(offsets[block.old.start], offsets[block.old.stop]) for block in blocks if block.old]
    kept = len(text.strip()) - sum(end - start for start, end in ranges)
    return (
        ranges if text.strip() == other.strip() or kept >= _ALIKE * max(map(len, (text.strip(), other.strip()))) else []
    )


def _file_lines(text: str) -> list[str]:
    # In a file, unlike in a command's output, a colour code is content.
    return text.replace("\x1b", "␛").replace("\r\n", "\n").replace("\r", "␍").split("\n")
