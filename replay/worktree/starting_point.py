"""The files as git had them when a session began."""

from replay.parsers.paths import is_within
from replay.session.spool import Spool, decode
from replay.session.steps import Session
from replay.worktree.changes import ABSENT, SOMETHING, UNSEEN, Version
from replay.worktree.git import Entry, Repository
from replay.worktree.roles import in_repository


class StartingPoint:
    """With no repository, nothing is known of any file."""

    def __init__(self, spool: Spool, repository: Repository | None = None) -> None:
        self._spool, self._repository = spool, repository
        self.commits: dict[Session, str | None] = {}

    def version(self, path: str, session: Session) -> Version:
        """A file that git lacks is taken to be absent, until the log shows otherwise."""
        if not self._repository or not in_repository(path):
            return UNSEEN
        entry = self._tree(session).get(path)
        if entry is None:
            return ABSENT
        data = self._repository.blob(entry.blob)
        return SOMETHING if data is None else Version(True, self._spool.put(decode(data)))

    def files_under(self, folder: str, session: Session) -> list[str]:
        tree = self._tree(session)
        return [] if folder in tree else [path for path in tree if is_within(path, folder)]

    def tracks(self, path: str, session: Session) -> bool:
        return path in self._tree(session)

    def ignores(self, path: str) -> bool:
        return bool(self._repository and in_repository(path) and self._repository.ignored([path]))

    def _tree(self, session: Session) -> dict[str, Entry]:
        commit = self.commits.get(session)
        return self._repository.tree(commit) if self._repository and commit else {}
