"""The files as git had them when a session began."""

from collections.abc import Sequence

from replay.parsers.paths import below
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
        self._ignored: dict[str, bool] = {}
        self._sorted_paths: dict[str | None, list[str]] = {}

    def version(self, path: str, session: Session) -> Version:
        """A file that git lacks is taken to be absent, until the log shows otherwise."""
        if not self._repository or not in_repository(path):
            return UNSEEN
        entry = self._tree(session).get(path)
        if entry is None:
            return ABSENT
        data = None if self._repository.is_too_large(entry.blob) else self._repository.blob(entry.blob)
        return SOMETHING if data is None else Version(True, self._spool.put(decode(data)))

    def files_under(self, folder: str, session: Session) -> list[str]:
        tree = self._tree(session)
        if folder in tree or not tree:
            return []
        if (commit := self.commits[session]) not in self._sorted_paths:
            self._sorted_paths[commit] = sorted(tree)
        return list(tree) if folder == "." else below(folder.rstrip("/"), self._sorted_paths[commit])

    def lines_with(self, words: Sequence[str], suffixes: Sequence[str], session: Session) -> list[tuple[str, str]]:
        """Each line that has one of the words, with its path, from the files with those suffixes."""
        commit = self.commits.get(session)
        if not self._repository or not commit:
            return []
        found = self._repository.search(commit, words, "--word-regexp")
        return [(path, line) for path, line in found if path.endswith(tuple(suffixes))]

    def paths(self, session: Session) -> list[str]:
        return list(self._tree(session))

    def tracks(self, path: str, session: Session) -> bool:
        return path in self._tree(session)

    def ignored(self, paths: list[str]) -> set[str]:
        new = [path for path in paths if in_repository(path) and path not in self._ignored]
        if new:
            ignored = self._repository.ignored(new) if self._repository else set()
            self._ignored |= {path: path in ignored for path in new}
        return set(filter(self._ignored.get, paths))

    def _tree(self, session: Session) -> dict[str, Entry]:
        commit = self.commits.get(session)
        return self._repository.tree(commit) if self._repository and commit else {}
