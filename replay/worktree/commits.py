"""Which commit of a branch made each line of its diff."""

import codecs
import os
from functools import cached_property
from typing import NamedTuple

from replay.session.spool import decode
from replay.worktree.branch import Branch
from replay.worktree.diff import Line

_LOG_OPTIONS = (
    *("--reverse", "--no-merges", "--patch", "--unified=0", "--no-renames", "--no-color", "--no-ext-diff"),
    *("--no-textconv", "--no-notes", "--src-prefix=a/", "--dst-prefix=b/", "--format=%x00%H%x00%an%x00%at%x00%s"),
)


class Commit(NamedTuple):
    id: str
    author: str
    authored: str
    subject: str


class Commits:
    """Lines are matched by their text, so the last commit to add or remove one is taken to have made it."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch

    def of_line(self, path: str, line: Line) -> Commit | None:
        """None if it is only in the work tree."""
        found = self._index.get((path, line.sign + line.text.rstrip()))
        return found or (self.of_file(path) if self._branch.head else None)

    def of_file(self, path: str) -> Commit | None:
        return self._index.get((path, ""))

    @cached_property
    def _index(self) -> dict[tuple[str, str], Commit]:
        repository, base = self._branch.repository, self._branch.base
        head = self._branch.head or repository.commit("HEAD")
        if not head:
            return {}
        index: dict[tuple[str, str], Commit] = {}
        commit, path = Commit("", "", "", ""), ""
        log = repository.run("log", *_LOG_OPTIONS, f"{base}..{head}" if base else head, "--")
        for line in decode(log).split("\n"):
            if line.startswith("\0") and len(fields := line.split("\0")) == 5:
                commit = Commit(*fields[1:])
            elif line.startswith("diff --git "):
                path = _path_in(line.removeprefix("diff --git "))
                index[path, ""] = commit
            elif line.startswith(("+", "-")):
                index[path, line.rstrip()] = commit
        return index


def _path_in(both: str) -> str:
    """With renames off, the header gives one path twice. Git quotes unusual ones as C does."""
    second = both[len(both) // 2 + 1 :]
    if second.startswith('"'):
        second = os.fsdecode(codecs.escape_decode(os.fsencode(second[1:-1]))[0])
    return second.removeprefix("b/")
