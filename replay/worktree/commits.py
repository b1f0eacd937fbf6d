"""Which commit of a branch made each line of its diff."""

import codecs
import os
from functools import cached_property
from typing import NamedTuple

from replay.session.spool import decode
from replay.worktree.branch import Branch
from replay.worktree.diff import Line
from replay.worktree.git import NotFetched

_FORMAT = "--format=%x00%H%x00%an%x00%at%x00%s"
_LOG_OPTIONS = (
    *("--reverse", "--no-merges", "--patch", "--unified=0", "--no-renames", "--no-color", "--no-ext-diff"),
    *("--no-textconv", "--no-notes", "--src-prefix=a/", "--dst-prefix=b/", _FORMAT),
)


class Commit(NamedTuple):
    id: str
    author: str
    authored: str
    subject: str

    @property
    def key(self) -> str:
        """Unlike its id, this outlasts a rebase."""
        return f"{self.authored}:{self.subject}"


class Commits:
    """Lines are matched by their text, so the last commit to add or remove one is taken to have made it."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._by_key: dict[str, Commit] = {}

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
        span = f"{base}..{head}" if base else head
        try:
            log = repository.run("log", *_LOG_OPTIONS, span, "--")
        except NotFetched:
            return self._by_file_alone(span)
        for line in decode(log).split("\n"):
            if line.startswith("\0") and len(fields := line.split("\0")) == 5:
                commit = self._one_for_its_key(Commit(*fields[1:]))
            elif line.startswith("diff --git "):
                path = _path_in(line.removeprefix("diff --git "))
                index[path, ""] = commit
            elif line.startswith(("+", "-")):
                index[path, line.rstrip()] = commit
        return index

    def _one_for_its_key(self, commit: Commit) -> Commit:
        """Commits with one subject and time, as a script makes them, count as the first of them."""
        return self._by_key.setdefault(commit.key, commit)

    def _by_file_alone(self, span: str) -> dict[tuple[str, str], Commit]:
        """A partial clone lacks the versions between the base and the head, but knows which commit changed what."""
        index = {}
        for path in self._branch.files:
            last = self._branch.repository.ask("log", "-1", "--no-merges", _FORMAT, span, "--", f":(literal){path}")
            if last:
                index[path, ""] = self._one_for_its_key(Commit(*last.split("\0")[1:]))
        return index


def _path_in(both: str) -> str:
    """With renames off, the header gives one path twice. Git quotes unusual ones as C does."""
    second = both[len(both) // 2 + 1 :]
    if second.startswith('"'):
        second = os.fsdecode(codecs.escape_decode(os.fsencode(second[1:-1]))[0])
    return second.removeprefix("b/")
