"""A file that several approved changes went into, one after another, as on a release branch."""

import tempfile
from collections.abc import Callable, Sequence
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
        self._changes: dict[tuple[str, str], dict[str, FileChange]] = {}
        self._lines: dict[tuple[str, ...], dict[str, list[str]]] = {}

    def approvals_behind(self, path: str, result: Entry | None) -> list[Attestation]:
        """Those that lead from the base's version of `path` to `result`. Empty if anything else changed it."""
        if not self._branch.base:
            return []
        links, made = (
            self._links(path, self._commit),
            self._file(path, self._repository.tree(self._branch.base).get(path)),
        )
        try:
            for link in links:
                made = self._applied(link.change.file, made)
        except _Conflict:
            return []
        is_committed = self._repository.tree(self._commit).get(path) == result
        if not is_committed or made != self._file(path, result):
            return []
        return [approval for link in links for approval in link.approvals]

    def latest_of(self, approvals: Sequence[Attestation]) -> list[Attestation]:
        """Those whose records came into the branch last. One that is not committed yet comes after all."""
        arrivals = {each: self._changing(each.record.path, self._commit) for each in approvals}
        order = list(self._parents(self._commit))
        ages = {each: order.index(commits[0]) if commits else -1 for each, commits in arrivals.items()}
        return [each for each, age in ages.items() if age == min(ages.values())]

    def _links(self, path: str, tip: str, *excluded: str) -> list[_Link]:
        """Oldest first. From the newest commit back, each is the shortest run of them that an approval covers."""
        parents, commits = self._parents(tip, *excluded), self._changing(path, tip, *excluded)
        links: list[_Link] = []
        while commits:
            lengths = range(1, min(len(commits), _MOST_COMMITS) + 1)
            runs = ((length, self._link(path, parents[commits[length - 1]][0], commits[0])) for length in lengths)
            length, link = next((run for run in runs if run[1]), (1, None))
            if link:
                links.insert(0, link)
            elif len(parents[commits[0]]) == 2:
                # A merge of a branch that is itself made of approved changes.
                ours, theirs = parents[commits[0]]
                links[:0] = self._links(path, theirs, ours, *excluded)
            del commits[:length]
        return links

    def _link(self, path: str, start: str, end: str) -> _Link | None:
        if (start, end) not in self._changes:
            self._changes[start, end] = changes_in(Branch(self._repository, start, end))
        change = self._changes[start, end].get(path)
        return _Link(change, approvals) if change and (approvals := self._covering(change)) else None

    def _parents(self, tip: str, *excluded: str) -> dict[str, list[str]]:
        """Of `tip` and its first parents, newest first, as far as the base."""
        if (tip, *excluded) not in self._lines:
            stops = (f"^{commit}" for commit in filter(None, (self._branch.base, *excluded)))
            listing = self._repository.run("rev-list", "--first-parent", "--parents", tip, *stops).decode()
            rows = map(str.split, listing.splitlines())
            self._lines[tip, *excluded] = {commit: parents for commit, *parents in rows if parents}
        return self._lines[tip, *excluded]

    def _changing(self, path: str, tip: str, *excluded: str) -> list[str]:
        """Those of `_parents` that change the file. Given a path, `rev-list` itself would leave out some merges."""
        steps = "".join(f"{commit} {parents[0]}\n" for commit, parents in self._parents(tip, *excluded).items())
        query = ("diff-tree", "--stdin", "-r", "-s", "--", f":(literal){path}")
        return self._repository.run(*query, stdin=steps.encode()).decode().split()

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
