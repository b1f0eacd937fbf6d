"""A file that several approved changes went into, one after another, as on a release branch."""

import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from replay.review.records.files import FileChange, changes_in
from replay.review.records.succession import Attestation
from replay.worktree.branch import Branch, ShippedFile
from replay.worktree.git import SUBMODULE_MODE, Entry, GitError

# The approvals that cover a change, or none if they are too few.
Covering = Callable[[FileChange], Sequence[Attestation]]

# Of one pull request that change one file. There are several when it was merged by rebasing.
_MOST_COMMITS = 50


class _Link(NamedTuple):
    change: FileChange
    approvals: Sequence[Attestation]


class _File(NamedTuple):
    mode: str
    data: bytes


class _Conflict(Exception):
    pass


class Chains:
    """Finds approved changes along the branch's first parents, and checks that they alone make the file."""

    def __init__(self, branch: Branch, commit: str, covering: Covering) -> None:
        self._branch, self._commit, self._covering = branch, commit, covering
        self._repository = branch.repository
        self._changes: dict[tuple[str | None, str], dict[str, FileChange]] = {}

    def approvals_behind(self, path: str, result: Entry | None) -> list[Attestation]:
        """Those that lead from the base's version of `path` to `result`. Empty if anything else changed it."""
        if not self._branch.base:
            return []
        links, made = self._links(path), self._file(path, self._repository.tree(self._branch.base).get(path))
        try:
            for link in links:
                made = self._applied(link.change.file, made)
        except _Conflict:
            return []
        is_committed = self._repository.tree(self._commit).get(path) == result
        if not is_committed or made != self._file(path, result):
            return []
        return [approval for link in links for approval in link.approvals]

    def _links(self, path: str) -> list[_Link]:
        """From the newest back, each time the shortest run of commits that an approval covers."""
        changing = self._repository.run(
            "diff-tree", "--stdin", "-r", "-s", "--", f":(literal){path}", stdin=self._steps
        )
        commits = changing.decode().split()
        links: list[_Link] = []
        while commits:
            runs = (self._link(path, commits[:length]) for length in range(1, min(len(commits), _MOST_COMMITS) + 1))
            length, link = next(((length, link) for length, link in enumerate(runs, 1) if link), (1, None))
            links += filter(None, [link])
            del commits[:length]
        return links[::-1]

    @cached_property
    def _steps(self) -> bytes:
        """Each commit and its first parent. Given a path, `rev-list` itself would leave out some merges."""
        listing = self._repository.run(
            "rev-list", "--first-parent", "--parents", f"{self._branch.base}..{self._commit}"
        )
        return b"".join(b" ".join(line.split()[:2]) + b"\n" for line in listing.splitlines())

    def _link(self, path: str, commits: list[str]) -> _Link | None:
        """`commits` are newest first."""
        ends = self._repository.commit(f"{commits[-1]}^"), commits[0]
        if ends not in self._changes:
            self._changes[ends] = changes_in(Branch(self._repository, *ends))
        change = self._changes[ends].get(path)
        return _Link(change, approvals) if change and (approvals := self._covering(change)) else None

    def _applied(self, change: ShippedFile, onto: _File | None) -> _File | None:
        """As a cherry-pick would. The target may have changed the file since."""
        old, new = self._file(change.path, change.old), self._file(change.path, change.new)
        if onto == old:
            return new
        if not (old and new and onto):
            raise _Conflict
        with tempfile.TemporaryDirectory(prefix="replay-") as folder:
            files = [Path(folder, name) for name in ("onto", "old", "new")]
            for file, side in zip(files, (onto, old, new), strict=True):
                file.write_bytes(side.data)
            try:
                merged = self._repository.run("merge-file", "--stdout", *map(str, files))
            except GitError:
                raise _Conflict from None
        return _File(onto.mode if old.mode == new.mode else new.mode, merged)

    def _file(self, path: str, entry: Entry | None) -> _File | None:
        if not entry:
            return None
        if entry.mode == SUBMODULE_MODE:
            return _File(entry.mode, entry.blob.encode())
        return _File(entry.mode, self._repository.require_blob(entry.blob, path))
