"""Opens a session as it ran, whatever has become of its repository since."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.audit.target import Target
from replay.parsers.logs import Log
from replay.worktree.git import Repository


class RunAudit(Audit):
    """Git supplies the files that the session began with. Today's diff is other work too, so it is left out."""

    def __init__(self, logs: Sequence[Log], repository: Repository | None, request: Request) -> None:
        commit = repository and repository.commit("HEAD")
        # As its own target, so that a session from before this branch forked still starts where it really did.
        target = Target(repository, "HEAD", commit, commit, None, False, False) if repository and commit else None
        super().__init__(logs, target, request)

    def _square_with_git(self, target: Target) -> None:
        pass


@lru_cache(maxsize=256)
def checkout_of(folder: str) -> Path | None:
    """The top of the checkout that a session ran in, if that is on this machine."""
    found = Repository.find(Path(folder)) if Path(folder).is_absolute() and "\0" not in folder else None
    return found.top if found else None
