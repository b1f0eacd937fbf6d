"""A hunk's lines: coloured, paired up, and with their changed words emphasised."""

import re
from functools import cached_property
from itertools import accumulate, groupby, zip_longest

from replay.parsers.file_ops import Hunk
from replay.tui.drawing.code import Source
from replay.tui.drawing.spans import Row, Span, emphasise, text_of
from replay.tui.drawing.veil import PIECE, Veil
from replay.worktree.diff import FileDiff, Line, changed_blocks, numbered

_WORD = re.compile(r"\w+|\s+|.")
# Lines that have less than this in common are different lines, and emphasis would only be noise.
_ALIKE = 0.4


class Sides:
    """The whole file where it is known, as colours and masking depend on what surrounds a line."""

    def __init__(self, diff: FileDiff, veil: Veil) -> None:
        self._diff, self._veil = diff, veil

    @cached_property
    def _whole_files(self) -> tuple[Source, Source]:
        return self._source(self._diff.before or ""), self._source(self._diff.after or "")

    def _source(self, text: str) -> Source:
        return Source(_file_lines(text), self._veil, self._diff.path)

    def of(self, hunk: Hunk) -> tuple[Source, int, Source, int]:
        """The old side and the line of it that the hunk starts at; then the same for the new."""
        if self._diff.before is not None and self._diff.after is not None:
            return self._whole_files[0], hunk.old_start or 1, self._whole_files[1], hunk.new_start or 1
        old, new = (
            "".join(line[1:].removesuffix("\n") + "\n" for line in hunk.lines if line[:1] != other) for other in "+-"
        )
        return self._source(old), 1, self._source(new), 1


class DrawnHunk:
    def __init__(self, hunk: Hunk, sides: Sides) -> None:
        self.hunk, self._sides = hunk, sides

    @cached_property
    def lines(self) -> list[Line]:
        """Numbered as positions in `sides`, even where the log does not place the hunk."""
        _, old_start, _, new_start = self.sides
        return list(numbered(self.hunk._replace(old_start=old_start, new_start=new_start)))

    @cached_property
    def sides(self) -> tuple[Source, int, Source, int]:
        return self._sides.of(self.hunk)

    @cached_property
    def pairs(self) -> list[tuple[int | None, int | None]]:
        """Indexes of the lines that go side by side."""
        signs = [line[:1] for line in self.hunk.lines]
        pairs: list[tuple[int | None, int | None]] = []
        for unchanged, indexes in groupby(range(len(signs)), lambda index: signs[index] == " "):
            run = list(indexes)
            removed, added = (run if unchanged else [at for at in run if signs[at] == sign] for sign in "-+")
            pairs += zip_longest(removed, added)
        return pairs

    @cached_property
    def _partners(self) -> dict[int, int]:
        changed = {old: new for old, new in self.pairs if old is not None and new is not None and old != new}
        return changed | {new: old for old, new in changed.items()}

    def line(self, index: int) -> Line:
        """With the numbers that it has in the file."""
        line, (_, old_start, _, new_start) = self.lines[index], self.sides
        old, new = self.hunk.old_start, self.hunk.new_start
        return line._replace(
            old=line.old - old_start + old if line.old and old is not None else None,
            new=line.new - new_start + new if line.new and new is not None else None,
        )

    def code(self, index: int) -> Row:
        row, line = self._plain(index), self.lines[index]
        if len(line.text) > PIECE + 1:
            return [*row, Span(f" … {len(line.text):,} characters in all: r shows the whole line", "medium")]
        if (partner := self._partners.get(index)) is None:
            return row
        role = "added-word" if line.sign == "+" else "removed-word"
        row = emphasise(row, _changed_words(text_of(row), text_of(self._plain(partner))), role)
        if (ending := _ending(line.text)) != _ending(self.lines[partner].text) and ending:
            row.append(Span(ending, f"muted {role}"))
        return row

    def _plain(self, index: int) -> Row:
        line, (old, _, new, _) = self.lines[index], self.sides
        return new.row(line.new - 1) if line.new else old.row((line.old or 1) - 1)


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
