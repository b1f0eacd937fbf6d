"""Which repositories a question is about."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from replay.worktree.git import Repository, find_repository


class Scope(NamedTuple):
    repositories: tuple[Repository, ...]
    # Every session on the machine, and the records of every repository that one ran in.
    everywhere: bool = False

    @classmethod
    def of(cls, folders: Sequence[Path | None], *, everywhere: bool = False) -> "Scope":
        """With no `folders`, the current repository."""
        found = map(find_repository, folders or [None])
        return cls(tuple({home_of(each): each for each in found if each}.values()), everywhere)


def home_of(repository: Repository) -> str:
    """The same for all of a repository's worktrees."""
    return next(iter(repository.worktrees), repository.top).as_posix()
