"""Which commit of a branch made each line of its diff."""

import codecs
import os
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.session.spool import decode
from replay.worktree.branch import Branch
from replay.worktree.diff import Line
from replay.worktree.git import NotFetched, Repository

_FORMAT = "--format=%x00%H%x00%an%x00%at%x00%s"
_BLAMED = regex(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+)")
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
    """Lines are matched by their text. Where several commits added the same text, git's blame settles it."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._by_key: dict[str, Commit] = {}
        self._by_id: dict[str, Commit] = {}
        self._repeated: set[tuple[str, str]] = set()
        self._blame = cache(self._blamed)

    def of_line(self, path: str, line: Line) -> Commit | None:
        """None if it is only in the work tree."""
        key = path, line.sign + line.text.rstrip()
        found = self._index.get(key)
        if key in self._repeated and line.new and self._branch.head:
            found = self._blame(path).get(line.new, found)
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
        span = f"{base}..{head}" if base else head
        try:
            for found, path, line in changed_lines(repository, span):
                commit = self._by_id[found.id] = self._one_for_its_key(found)
                if line and index.get((path, line), commit) is not commit:
                    self._repeated.add((path, line))
                index[path, line] = commit
        except NotFetched:
            return self._by_file_alone(span)
        return index

    def _blamed(self, path: str) -> dict[int, Commit]:
        base, head = self._branch.base, self._branch.head
        options = ("--porcelain", "--no-textconv", "--ignore-revs-file=", f"{base}..{head}" if base else f"{head}")
        blame = self._branch.repository.ask("blame", *options, "--", path) or ""
        return {int(number): self._by_id[id_] for id_, number in _BLAMED.findall(blame) if id_ in self._by_id}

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


def commits_of(branch: Branch) -> list[tuple[Commit | None, Branch]]:
    """Returns each commit with its own diff, oldest first and without merges. None stands for uncommitted work."""
    repository = branch.repository
    head = branch.head or repository.commit("HEAD")
    span = f"{branch.base}..{head}" if branch.base else head
    log = repository.ask("log", "--reverse", "--no-merges", f"{_FORMAT}%x00%P", span, "--") if span and head else None
    rows = (row.split("\0")[1:] for row in (log or "").split("\n") if row)
    steps: list[tuple[Commit | None, Branch]] = [
        (Commit(*fields), Branch(repository, parent or None, fields[0])) for *fields, parent in rows
    ]
    return steps if branch.head else [*steps, (None, Branch(repository, head, None, branch.left_out))]


def changed_lines(repository: Repository, span: str, paths: Sequence[str] = ()) -> Iterator[tuple[Commit, str, str]]:
    """Each commit, oldest first, with each path and signed line that it changed. An empty line stands for the file."""
    log = repository.run("log", *_LOG_OPTIONS, span, "--", *(f":(literal){path}" for path in paths))
    commit, path, in_hunk = Commit("", "", "", ""), "", False
    for line in decode(log).split("\n"):
        if line.startswith("\0") and len(fields := line.split("\0")) == 5:
            commit = Commit(*fields[1:])
        elif line.startswith("diff --git "):
            path, in_hunk = _path_in(line.removeprefix("diff --git ")), False
            yield commit, path, ""
        elif line.startswith("@@"):
            in_hunk = True
        elif in_hunk and line.startswith(("+", "-")):
            yield commit, path, line.rstrip()


def _path_in(both: str) -> str:
    """With renames off, the header gives one path twice. Git quotes unusual ones as C does."""
    second = both[len(both) // 2 + 1 :]
    if second.startswith('"'):
        second = os.fsdecode(codecs.escape_decode(os.fsencode(second[1:-1]))[0])
    return second.removeprefix("b/")
