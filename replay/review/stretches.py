"""What a viewed mark is on: a stretch of changed lines, known by their text and that of the line on each side.

So a mark outlasts a rebase, and lapses when the lines change or move.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from replay.parsers.file_ops import Hunk
from replay.review.remarks import short_digest
from replay.worktree.diff import FileDiff, Line, numbered


class Stretch(NamedTuple):
    key: str
    # Empty for a change that has no lines, such as a binary file's.
    lines: list[Line]


@lru_cache(maxsize=8192)
def stretches_of(diff: FileDiff) -> list[Stretch]:
    seen: Counter[str] = Counter()
    stretches = []
    for hunk in diff.hunks:
        groups = [list(lines) for _, lines in groupby(numbered(hunk), lambda line: line.sign == " ")]
        for at, run in enumerate(groups):
            if run[0].sign != " ":
                before, after = groups[at - 1][-1:] if at else [], groups[at + 1][:1] if at + 1 < len(groups) else []
                text = "".join(line.sign + line.text for line in (*before, *run, *after))
                seen[text] += 1
                stretches.append(Stretch(short_digest(f"{seen[text]}\0{text}"), run))
    if diff.note.startswith("mode") or not stretches:
        content = "" if stretches else f"{diff.before}\0{diff.after}"
        stretches.append(Stretch(short_digest(f"{diff.old_path}\0{diff.note}\0{content}"), []))
    return stretches


def shown_by(hunk: Hunk, stretches: Iterable[Stretch]) -> list[Stretch]:
    """Returns those that a hunk of the same two versions has lines of, whatever its context and spacing."""
    if hunk.old_start is None or hunk.new_start is None:
        texts = set(hunk.lines)
        return [each for each in stretches if each.lines and all(line.sign + line.text in texts for line in each.lines)]
    old = range(hunk.old_start, hunk.old_start + sum(not line.startswith("+") for line in hunk.lines))
    new = range(hunk.new_start, hunk.new_start + sum(not line.startswith("-") for line in hunk.lines))
    return [each for each in stretches if any(line.new in new if line.new else line.old in old for line in each.lines)]
