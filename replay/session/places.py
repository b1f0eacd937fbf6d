"""Maps a log's paths onto the repository under review, from every checkout of it that the session worked in."""

import posixpath
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from replay.parsers import paths
from replay.parsers.file_ops import Copy, FileOp, Patch, Restore
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import folder_of, new_checkout
from replay.parsers.shell.script import Command

# Checkouts that agents make inside the repository, whose files are the repository's own.
_NESTED_WORKTREE = regex(r"\.(?:claude/)?worktrees/[^/]+/")


class Contents(Protocol):
    """What the repository holds, by which its checkouts and files are recognised."""

    def checkout_of(self, path: str, op: FileOp, places: "Places") -> str | None: ...

    def unredacted(self, path: str, op: FileOp) -> str: ...

    def as_spelled(self, path: str) -> str: ...


class Places(Struct):
    root: str = ""
    home: str = "~"
    # Other checkouts of the same repository, deepest first.
    checkouts: tuple[str, ...] = ()
    # Where the session ran git, which a mere copy of the code gives no reason to.
    git_folders: set[str] = set()
    contents: Contents | None = None

    def locate(self, path: str, cwd: str) -> str:
        """`path` relative to the repository when it is inside, otherwise absolute."""
        located = _located(path, cwd, self.root, self.home, self.checkouts)
        return self.contents.as_spelled(located) if self.contents and paths.ignores_case(self.root) else located

    def locate_ops(self, ops: Iterable[FileOp], cwd: str) -> list[FileOp]:
        """Copies of `ops` with their paths located."""
        copies = []
        for op in ops:
            resolved = paths.resolve(op.path, cwd, self.home)
            if self.contents and (checkout := self.contents.checkout_of(resolved, op, self)):
                self._add(checkout)
            located = replace(op, path=self.locate(op.path, cwd))
            if self.contents:
                located.path = self.contents.unredacted(located.path, op)
            if isinstance(located, Copy):
                located.source = self.locate(located.source, cwd)
            elif isinstance(located, Patch) and located.move_to:
                located.move_to = self.locate(located.move_to, cwd)
            elif isinstance(located, Restore) and resolved in self.checkouts:
                located.path = "."
            copies.append(located)
        return copies

    def checkout_holding(self, folder: str) -> str:
        """Returns the top of the checkout that a folder is in, or else the folder."""
        tops = sorted((*self.checkouts, self.root), key=len, reverse=True)
        return next((top for top in tops if paths.inside(folder, top) is not None), folder)

    def follow(self, commands: Iterable[Command]) -> None:
        """Takes note of the checkouts that git commands make."""
        for command in commands:
            if command.program != "git" or command.remote or not (folder := folder_of(command, self.home)):
                continue
            self.git_folders.add(folder)
            if (made := new_checkout(command, self.home)) and self._is_this_repository(made.source):
                self._add(made.folder)

    def _is_this_repository(self, source: str) -> bool:
        """`source` is a folder, or the address of a remote."""
        if paths.is_absolute(source):
            return source in self.checkouts or not paths.is_absolute(self.locate(source, ""))
        return posixpath.basename(source.rstrip("/")).removesuffix(".git") == posixpath.basename(self.root)

    def _add(self, checkout: str) -> None:
        if paths.inside(self.root, checkout) is None:
            self.checkouts = tuple(sorted({*self.checkouts, checkout}, key=lambda top: (-len(top), top)))


@lru_cache(maxsize=2048)
def _located(path: str, cwd: str, root: str, home: str, checkouts: tuple[str, ...]) -> str:
    resolved = paths.resolve(path, cwd, home)
    for top in sorted((*checkouts, root), key=len, reverse=True):
        inside = paths.inside(resolved, top)
        # To delete or move another checkout is not to delete the repository.
        if inside is not None and (inside != "." or top == root):
            nested = _NESTED_WORKTREE.match(inside)
            return inside[nested.end() :] if nested else inside
    return resolved
