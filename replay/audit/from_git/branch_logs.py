"""Finds in git the logs of the branch under review."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.audit.authors import wrote_shipped_lines
from replay.audit.from_git.checkpointed import sessions_among
from replay.audit.from_git.checkpoints import Checkpoints
from replay.audit.from_git.pack_refs import PACKS, StoredPack, stored_packs
from replay.audit.from_git.remotes import fetch_pack, how_to_get_checkpoints, published_name
from replay.audit.from_git.stored import Opened, Stored
from replay.audit.target import Target
from replay.parsers.errors import UnusableLog
from replay.parsers.limits import MIB, UNPACKED_BYTES
from replay.parsers.scratch import private_folder
from replay.policy.locations import AUDITS_FOLDER
from replay.session.timeline import Notice
from replay.text.wording import count_of, listing
from replay.worktree.bookkeeping import ATTRIBUTES_PATH
from replay.worktree.trailers import CommitMessage, messages_in

_SHORT_ID = 8
_COMMITS_NAMED = 5


class BranchLogs(NamedTuple):
    opened: list[Opened]
    # What could not be found or read, and how to get it.
    notices: list[Notice]


def branch_logs(target: Target) -> BranchLogs:
    """Packs come first, as they keep the subagents' logs and the shape of each secret."""
    finder = _Finder(target)
    return BranchLogs([*finder.packs(), *finder.checkpointed()], finder.notices)


class _Finder:
    def __init__(self, target: Target) -> None:
        self._target, self._repository = target, target.repository
        self._commits = target.messages
        # On the target branch itself, the last commit stands for the work.
        if target.commit and not target.has_base and not target.is_own_branch:
            self._commits = messages_in(self._repository, f"{target.commit}^!")
        self._bytes = 0
        self.notices: list[Notice] = []

    def packs(self) -> Iterator[Opened]:
        """Those made on one of its commits, and the one in its name, unless an earlier branch had that name."""
        target, commits = self._target, {commit.id for commit in self._commits}
        named = {f"{PACKS}{name}" for name in (target.branch_name, published_name(target)) if name}
        for pack in stored_packs(self._repository):
            opened = self._open(pack) if pack.head in commits or pack.ref in named else None
            if opened and (pack.head in commits or pack.modified >= target.began or self._wrote_lines(opened)):
                is_own = pack.head in commits and (pack.ref in named or not named)
                yield opened._replace(notices=tuple(self._if_behind(pack))) if is_own else opened

    def checkpointed(self) -> Iterator[Opened]:
        commits = {id_: commit for commit in reversed(self._commits) for id_ in commit.checkpoints}
        if not commits:
            return
        checkpoints = Checkpoints(self._repository)
        copies = {id_: checkpoints.copies_in(id_) for id_ in commits}
        lost = {id_ for id_, held in copies.items() if not held}
        for session in sessions_among(self._repository, (copy for held in copies.values() for copy in held)):
            lost.update(session.lost_checkpoints if session.is_author else ())
            opened = self._open(session) if session.is_readable else None
            if opened and (session.is_author or self._wrote_lines(opened)):
                yield opened
        if lost:
            self._report_lost({id_: commit for id_, commit in commits.items() if id_ in lost})

    def _open(self, stored: Stored) -> Opened | None:
        """One unusable log must not hide the rest. Between them, they have the room that one pack has."""
        folder = private_folder("replay-git-")
        try:
            opened = stored.open(folder)
        except UnusableLog as error:
            self.notices.append(Notice("missing", f"A log of this branch was not read: {error}"))
            opened = None
        self._bytes += sum(path.stat().st_size for path in folder.rglob("*"))
        if self._bytes > UNPACKED_BYTES:
            raise UnusableLog(
                f"This branch's logs in git are over {UNPACKED_BYTES // MIB} MiB. Name some by their ids."
            )
        return opened

    def _wrote_lines(self, opened: Opened) -> bool:
        return any(wrote_shipped_lines(self._target, log.path, id_) for id_, log in opened.logs)

    def _if_behind(self, pack: StoredPack) -> Iterator[Notice]:
        work = ("--", ":/", f":(top,exclude){AUDITS_FOLDER}", f":(top,exclude){ATTRIBUTES_PATH}")
        span = (f"{self._target.commit}", f"^{pack.head}", f"^{self._target.fork_point}")
        if later := int(self._repository.ask("rev-list", "--count", "--no-merges", *span, *work) or 0):
            behind = f"The pack in git is {count_of(later, 'commit')} behind this branch."
            yield Notice("fetch", f"{behind} If its author has packed again: {fetch_pack(self._target)}")

    def _report_lost(self, commits: dict[str, CommitMessage]) -> None:
        named = [f"{commit.id[:_SHORT_ID]} (checkpoint {id_})" for id_, commit in commits.items()]
        what = "commit" if len(named) == 1 else "commits"
        self.notices.append(Notice("missing", f"A log is missing for {what} {listing(named, _COMMITS_NAMED)}."))
        self.notices.append(Notice("fetch", how_to_get_checkpoints(self._target)))
