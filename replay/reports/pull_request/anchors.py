"""Where GitHub will take a comment. One that is outside its diff makes it refuse the whole review."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from replay.audit.target import Target
from replay.parsers.file_ops import Hunk
from replay.parsers.patterns import regex
from replay.session.spool import decode
from replay.worktree.branch import Branch, ShippedFile
from replay.worktree.diff import numbered, split_lines
from replay.worktree.git import EXECUTABLE_MODE, FILE_MODE, GitError

# GitHub does not say how it aligns a diff, so a line has to be in a hunk by each of these, and by our own.
_ALIGNMENTS = (
    ("--diff-algorithm=myers", "--indent-heuristic"),
    ("--diff-algorithm=myers", "--no-indent-heuristic"),
    ("--diff-algorithm=histogram", "--indent-heuristic"),
)
_PATCH_OPTIONS = ("-r", "-p", "-U3", "--inter-hunk-context=0", "--find-renames", "--no-ext-diff", "--no-textconv")
_HUNK_HEADER = regex(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
# GitHub shows no more of one file.
_MOST_BYTES, _MOST_LINES = 500_000, 20_000


class Side(StrEnum):
    # Removed lines, by their old numbers.
    LEFT = "LEFT"
    # Added lines and the context round them, by their new numbers.
    RIGHT = "RIGHT"


class Anchor(NamedTuple):
    # For a renamed file, the new name on either side.
    path: str
    side: Side
    first: int
    last: int


# For each line that takes a comment, which hunk it is in by each alignment.
_Places = dict[tuple[Side, int], tuple[int, ...]]


class PullRequestDiff:
    """From the merge base to the branch's last commit, which need not be the diff that was reviewed."""

    def __init__(self, target: Target) -> None:
        self.branch = Branch(target.repository, target.fork_point, target.commit)
        self._places: dict[str, _Places] = {}

    def anchor(self, path: str, blob: str | None, side: Side, lines: Iterable[int]) -> Anchor | None:
        """Returns the longest part of those lines of `blob` that lies in one hunk."""
        file = self.branch.files.get(path)
        entry = file and (file.old if side is Side.LEFT else file.new)
        if not file or not entry or entry.blob != blob:
            return None
        if path not in self._places:
            self._places[path] = self._places_in(file)
        by_hunk: dict[tuple[int, ...], list[int]] = {}
        for number in lines:
            if hunk := self._places[path].get((side, number)):
                by_hunk.setdefault(hunk, []).append(number)
        longest = max(by_hunk.values(), key=len, default=None)
        return Anchor(path, side, longest[0], longest[-1]) if longest else None

    def _places_in(self, file: ShippedFile) -> _Places:
        is_regular = all(entry.mode in (FILE_MODE, EXECUTABLE_MODE) for entry in (file.old, file.new) if entry)
        if not is_regular or not file.path.isprintable():
            return {}
        try:
            alignments = [_hunk_numbers(_hunks_of(self._patch(file, options))) for options in _ALIGNMENTS]
        except GitError:  # a partial clone may lack the file
            return {}
        first, *others = [*alignments, _hunk_numbers(self.branch.diff(file.path).hunks)]
        shared = set(first).intersection(*others)
        return {place: tuple(each[place] for each in (first, *others)) for place in shared}

    def _patch(self, file: ShippedFile, options: Iterable[str]) -> bytes:
        base, head = self.branch.base, self.branch.head
        assert base and head
        paths = [f":(literal){path}" for path in (file.old_path, file.path) if path]
        return self.branch.repository.run("diff-tree", *_PATCH_OPTIONS, *options, base, head, "--", *paths)


def _hunks_of(patch: bytes) -> list[Hunk]:
    """Empty if it is too large, or is not of exactly one file."""
    lines = split_lines(decode(patch))
    files = sum(line.startswith("diff --git ") for line in lines)
    if files != 1 or len(patch) > _MOST_BYTES or len(lines) > _MOST_LINES:
        return []
    hunks: list[tuple[list[str], int, int]] = []
    for line in lines:
        if header := _HUNK_HEADER.match(line):
            hunks.append(([], int(header[1]), int(header[2])))
        elif hunks and not line.startswith("\\"):
            hunks[-1][0].append(line)
    return [Hunk(tuple(body), old_start, new_start) for body, old_start, new_start in hunks]


def _hunk_numbers(hunks: Iterable[Hunk]) -> dict[tuple[Side, int], int]:
    numbers = {}
    for index, hunk in enumerate(hunks):
        for line in numbered(hunk):
            if line.new:
                numbers[Side.RIGHT, line.new] = index
            elif line.old:
                numbers[Side.LEFT, line.old] = index
    return numbers
