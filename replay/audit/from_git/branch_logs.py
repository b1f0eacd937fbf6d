"""Finds in git the logs of the branch under review."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.audit.authors import wrote_part_of, wrote_shipped_lines
from replay.audit.from_git.checkpointed import sessions_among
from replay.audit.from_git.checkpoints import Checkpoints, in_newer_layout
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
        self._commits = {commit.id: commit for commit in _commits_of(target)}
        self._bytes = 0
        self.notices: list[Notice] = []
        if target.name == "HEAD" and not target.base_given and self._repository.refs("refs/remotes"):
            cause = "This clone has no main or master branch, so only the last commit's logs were looked for."
            self.notices.append(Notice("fetch", f"{cause} Fetch the target branch, and give it as --base."))

    def packs(self) -> Iterator[Opened]:
        """Yields the one in the branch's name, and those made on its commits under another, as a stack's are."""
        named = {f"{PACKS}{name}" for name in (self._target.branch_name, published_name(self._target)) if name}
        packs = stored_packs(self._repository)
        has_own = any(pack.ref in named for pack in packs)
        for pack in packs:
            opened = self._open(pack) if pack.ref in named or pack.head in self._commits else None
            if not opened:
                continue
            if self._belongs(pack, opened, is_named=pack.ref in named):
                is_own = pack.ref in named or not has_own
                yield opened._replace(notices=tuple(self._if_behind(pack))) if is_own else opened
            elif pack.ref in named:
                cause = "The pack in this branch's name is of other commits, and wrote nothing in this diff."
                self.notices.append(Notice("left-out", f"{cause} To read it anyway: replay audit {pack.location}"))

    def checkpointed(self) -> Iterator[Opened]:
        commits = {id_: commit for commit in reversed(self._commits.values()) for id_ in commit.checkpoints}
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

    def _belongs(self, pack: StoredPack, opened: Opened, *, is_named: bool) -> bool:
        """A name may have been another branch's, and uncommitted work may have gone to the next branch of a stack."""
        if not is_named:
            return not pack.has_uncommitted_work or self._wrote_lines(opened)
        if pack.head in self._commits or pack.head == self._target.commit:
            return True
        return any(wrote_part_of(self._target, log.path, id_) for id_, log in opened.logs)

    def _if_behind(self, pack: StoredPack) -> Iterator[Notice]:
        target, advice = self._target, f"If its author has packed again: {fetch_pack(self._target)}"
        if not pack.head or not self._repository.is_ancestor(pack.head, target.commit):
            yield Notice("fetch", f"The pack in git was made on a commit that is not on this branch. {advice}")
            return
        work = ("--", ":/", f":(top,exclude){AUDITS_FOLDER}", f":(top,exclude){ATTRIBUTES_PATH}")
        later = (self._repository.ask("rev-list", "--no-merges", f"{pack.head}..{target.commit}", *work) or "").split()
        if count := sum(id_ in self._commits and not self._commits[id_].checkpoints for id_ in later):
            yield Notice("fetch", f"The pack in git is {count_of(count, 'commit')} behind this branch. {advice}")

    def _report_lost(self, commits: dict[str, CommitMessage]) -> None:
        named = [f"{commit.id[:_SHORT_ID]} (checkpoint {id_})" for id_, commit in commits.items()]
        what = "commit" if len(named) == 1 else "commits"
        self.notices.append(Notice("missing", f"A log is missing for {what} {listing(named, _COMMITS_NAMED)}."))
        if newer := in_newer_layout(self._repository):
            advice = f"{newer[0]} is in a newer Entire layout than replay reads. Upgrade replay."
        else:
            advice = how_to_get_checkpoints(self._target)
        self.notices.append(Notice("fetch", advice))


def _commits_of(target: Target) -> list[CommitMessage]:
    """On the target branch itself, the last commit stands for the work, with all that it merged."""
    if not target.commit or target.has_base or (target.is_own_branch and target.name != "HEAD"):
        return target.messages
    parent = target.repository.commit(f"{target.commit}^")
    return messages_in(target.repository, f"{parent}..{target.commit}" if parent else target.commit)
