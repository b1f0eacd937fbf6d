"""Every session that a repository has stored in git, whichever branch it worked on."""

import hashlib
from contextlib import suppress
from functools import cached_property

from replay.audit.from_git.checkpointed import CheckpointedSession, sessions_among
from replay.audit.from_git.checkpoints import Checkpoints
from replay.audit.from_git.pack_refs import stored_packs
from replay.audit.from_git.stored import Stored
from replay.parsers.errors import UnusableLog
from replay.worktree.git import Repository


class Catalogue:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._checkpoints, self._packs = Checkpoints(repository), stored_packs(repository)

    @property
    def stamp(self) -> str:
        """Changes whenever a ref does, and is quick to work out. Empty if there is none."""
        tips = [*self._checkpoints.refs.items(), *((pack.ref, pack.stamp) for pack in self._packs)]
        if not tips:
            return ""
        # A partial clone can gain logs with no ref moving.
        is_partial = self._repository.is_partial
        fetched = sorted((self._repository.common_dir / "objects/pack").glob("*.pack")) if is_partial else []
        return hashlib.sha256(repr([tips, fetched]).encode()).hexdigest()

    @property
    def everything(self) -> list[Stored]:
        return [*self._packs, *(session for session in self._sessions if session.is_readable)]

    def at(self, location: str) -> Stored:
        """Any checkpoint's copy of a session names the whole of it."""
        for pack in self._packs:
            if pack.location == location:
                return pack
        for session in self._sessions:
            if any(copy.location == location for copy in session.copies):
                return session
        raise UnusableLog(f"{location} is no session in {self._repository.top}. `replay list` shows those that are.")

    def starting_with(self, prefix: str) -> dict[str, list[Stored]]:
        """Returns what holds each session whose id starts so. Refs that cannot be read hold none."""
        found: dict[str, list[Stored]] = {}
        with suppress(UnusableLog):
            for stored in self.everything:
                for session_id in _ids_in(stored):
                    if session_id.startswith(prefix):
                        found.setdefault(session_id, []).append(stored)
        return found

    @cached_property
    def _sessions(self) -> list[CheckpointedSession]:
        return sessions_among(self._repository, self._checkpoints.every_copy())


def _ids_in(stored: Stored) -> list[str]:
    try:
        return stored.session_ids()
    except UnusableLog:  # one damaged pack must not hide the others
        return []
