"""Opens a session as it ran, whatever has become of its repository since."""

from functools import lru_cache
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.target import Target
from replay.worktree.git import Repository


class RunAudit(Audit):
    """Git supplies the files that the session began with. Today's diff is other work too, so it is left out."""

    def _square_with_git(self, target: Target) -> None:
        pass


def own_target(top: Path, branch: str = "") -> Target:
    """A head as its own target, so that a session from before this branch forked still starts where it really did.

    That is the session's `branch` if it is still there: the one that is checked out may hold another run's work.
    """
    repository = Repository(top)
    commit = (branch and repository.commit(f"refs/heads/{branch}")) or repository.commit("HEAD")
    return Target(repository, "HEAD", commit, commit, None, base_given=False, head_given=False)


@lru_cache(maxsize=256)
def checkout_of(folder: str) -> Path | None:
    """The top of the checkout that a session ran in, if that is on this machine."""
    found = Repository.find(Path(folder)) if Path(folder).is_absolute() and "\0" not in folder else None
    return found.top if found else None
