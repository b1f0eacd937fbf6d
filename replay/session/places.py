"""Maps a log's paths onto the repository under review."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from replay.parsers import paths
from replay.parsers.file_ops import Copy, FileOp, Patch
from replay.parsers.patterns import regex

# Checkouts that agents make inside the repository, whose files are the repository's own.
_NESTED_WORKTREE = regex(r"\.(?:claude/)?worktrees/[^/]+/")


class Places(Struct):
    root: str = ""
    home: str = "~"
    # Other checkouts of the same repository.
    worktrees: tuple[str, ...] = ()

    def locate(self, path: str, cwd: str) -> str:
        """`path` relative to the repository when it is inside, otherwise absolute."""
        return _located(path, cwd, self.root, self.home, self.worktrees)

    def locate_ops(self, ops: Iterable[FileOp], cwd: str) -> list[FileOp]:
        """Copies of `ops` with their paths located."""
        copies = []
        for op in ops:
            located = replace(op, path=self.locate(op.path, cwd))
            if isinstance(located, Copy):
                located.source = self.locate(located.source, cwd)
            elif isinstance(located, Patch) and located.move_to:
                located.move_to = self.locate(located.move_to, cwd)
            copies.append(located)
        return copies


@lru_cache(maxsize=2048)
def _located(path: str, cwd: str, root: str, home: str, worktrees: tuple[str, ...]) -> str:
    resolved = paths.resolve(path, cwd, home)
    for top in (*worktrees, root):
        if (inside := paths.relative(resolved, top)) is not resolved:
            nested = _NESTED_WORKTREE.match(inside)
            return inside[nested.end() :] if nested else inside
    return resolved
