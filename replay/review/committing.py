"""The commit that adds a record, as a command to print or as something to do."""

import shlex
from pathlib import Path
from typing import NamedTuple

from replay.audit.target import Target
from replay.parsers.errors import ReplayError
from replay.policy.locations import AUDITS_FOLDER
from replay.review.record import Record
from replay.worktree.bookkeeping import ATTRIBUTES_PATH, SIGNATURE_SUFFIX, is_own_attributes
from replay.worktree.checkout import Checkout
from replay.worktree.git import FILE_MODE, GitError, Repository


class RecordCommit(NamedTuple):
    """It holds these paths alone, whatever else is staged."""

    repository: Repository
    paths: tuple[str, ...]
    add_options: tuple[str, ...]
    subject: str

    @classmethod
    def of(cls, repository: Repository, record: Record) -> "RecordCommit":
        """With those that it stands beside, in case they were never committed. One that it replaces is left out."""
        names = [record.name, *record.predicate["follows"]]
        wanted = (f"{AUDITS_FOLDER}/{name}{ending}" for name in names for ending in ("", SIGNATURE_SUFFIX))
        committed = repository.tree(head) if (head := repository.commit("HEAD")) else {}
        paths = [path for path in wanted if path not in committed and (repository.top / path).is_file()]
        if is_own_attributes(Checkout(repository).read(ATTRIBUTES_PATH, FILE_MODE) or b""):
            paths.append(ATTRIBUTES_PATH)
        options = ["-f"] if repository.ignored(paths) else []
        if repository.ask("config", "--type=bool", "core.sparseCheckout") == "true":
            options.append("--sparse")
        return cls(repository, tuple(paths), tuple(options), f"Audit: {record.verdict.label}")

    @property
    def command(self) -> str:
        top = self.repository.top
        git = ["git"] if Path.cwd() == top else ["git", "-C", str(top)]
        return " && ".join(shlex.join([*git, *arguments]) for arguments in self._steps)

    @property
    def needs_terminal(self) -> bool:
        """Git may ask for a passphrase."""
        return self.repository.ask("config", "--type=bool", "commit.gpgSign") == "true"

    def make(self) -> str:
        """Returns the commit's id. No hook runs, as a hook may be the branch's own code."""
        try:
            for arguments in self._steps:
                self.repository.run(*arguments)
        except GitError as error:
            raise ReplayError(f"The record was not committed: {error}. It is written, and kept.") from None
        return self.repository.require_commit("HEAD")

    @property
    def _steps(self) -> list[list[str]]:
        return [["add", *self.add_options, *self.paths], ["commit", "-m", self.subject, "--", *self.paths]]


def is_checked_out(target: Target) -> bool:
    """Whether a commit made now would go on the branch under review."""
    here = target.repository.ask("symbolic-ref", "--short", "HEAD")
    return here is not None and here == target.branch_name
