"""Whoever publishes a log may replace secrets, and whatever looks like one, with a word that stands for any text."""

import glob
from fnmatch import fnmatchcase

from replay.parsers.patterns import regex
from replay.worktree.diff import changed_blocks, split_lines

_WORD = "REDACTED"
_MARK = regex(r"\[REDACTED_[A-Z_]+\]|REDACTED")
# How many lines of a changed block are tried for each redacted one.
_REACH = 200


def is_redacted(text: str) -> bool:
    return _WORD in text


def without_marks(text: str) -> str:
    return _MARK.sub("", text) if is_redacted(text) else text


def stands_for(logged: str, real: str) -> bool:
    """Whether a line of a log can be a real line, with or without parts of it redacted."""
    if logged == real or not is_redacted(logged):
        return logged == real
    return fnmatchcase(real, "?*".join(map(glob.escape, _MARK.split(logged))))


def restored(logged: str, real: str) -> str:
    """Returns `logged` with each redacted line put back, where `real` has a line that it stands for in that place."""
    if not is_redacted(logged):
        return logged
    lines, real_lines = split_lines(logged), split_lines(real)
    for block in changed_blocks(lines, real_lines):
        untried = block.new
        for at in block.old:
            if not is_redacted(lines[at]):
                continue
            line = lines[at].rstrip("\r\n")
            found = next((n for n in untried[:_REACH] if stands_for(line, real_lines[n].rstrip("\r\n"))), None)
            if found is not None:
                lines[at] = real_lines[found].rstrip("\r\n") + lines[at][len(line) :]
                untried = range(found + 1, untried.stop)
    return "".join(lines)
