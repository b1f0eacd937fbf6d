"""Looks at the work tree after each command, to learn what formatters, generators and scripts changed."""

import os
import stat
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from replay.session.spool import decode
from replay.session.steps import Action
from replay.text.secrets import is_credential_file
from replay.worktree.captures import StoredCaptures
from replay.worktree.git import GitError, Repository
from replay.worktree.roles import in_repository

MOST_FILES = 200
MOST_BYTES = 1 << 20
# Later than this, the work tree has probably moved on.
_FRESH_SECONDS = 10
# File times come from a coarser clock than the log's.
_SLACK_SECONDS = 0.02


class Witness:
    """A file counts as a command's doing if it last changed while the command ran. It only ever reads."""

    def __init__(self, repository: Repository) -> None:
        self._repository, self._stored = repository, StoredCaptures()
        self._worktrees = {repository.top.as_posix(): repository}
        self._dirty: set[str] = set()
        self._looked = 0.0

    def begin(self) -> None:
        """The log has been read to its end, so what it reports from here on has just happened."""
        self._looked = self._looked or time.time()

    def __call__(self, action: Action) -> Mapping[str, str | None]:
        if stored := self._stored(action):
            return stored
        if not (self._looked and action.answered and (action.opaque or action.writes)):
            return {}
        now = time.time()
        began, ended = (action.time, action.session.ended or now) if action.time else (self._looked, now)
        self._looked = now
        if now - ended > _FRESH_SECONDS:
            return {}
        if files := self._changed(action, began - _SLACK_SECONDS, ended + _SLACK_SECONDS):
            self._stored.keep(action, files)
        # As the later audit will get them.
        return self._stored(action)

    def _changed(self, action: Action, began: float, ended: float) -> dict[str, str | None]:
        repository = self._worktree_of(action)
        try:
            dirty = set(repository.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard"))
        except GitError:
            return {}
        # A call that runs alongside accounts for its own files.
        others = {path for other in action.turn.actions[-20:] if not other.answered for path in other.writes}
        earlier, self._dirty = self._dirty, dirty
        candidates = (dirty | earlier | set(filter(in_repository, action.writes))) - others
        files: dict[str, str | None] = {}
        for path in sorted(path for path in candidates if not is_credential_file(path)):
            location = repository.top / path
            if began <= _changed_at(location) <= ended and len(files) < MOST_FILES:
                files |= _content(location, path, repository.top, is_news=path not in earlier or path not in dirty)
        return files

    def _worktree_of(self, action: Action) -> Repository:
        root = action.session.root
        if root not in self._worktrees:
            is_ours = any(top.as_posix() == root for top in self._repository.worktrees)
            self._worktrees[root] = Repository(Path(root)) if is_ours else self._repository
        return self._worktrees[root]


def _changed_at(location: Path) -> float:
    """For a file that is gone, when its folder last changed."""
    for candidate in (location, *location.parents):
        try:
            return _last_change(candidate.lstat()) / 1e9
        except (OSError, ValueError):
            continue
    return 0.0


def _last_change(status: os.stat_result) -> int:
    """In nanoseconds. Windows gives a file's creation as its `ctime`, and elsewhere a program can set `mtime`."""
    return max(status.st_ctime_ns, status.st_mtime_ns) if sys.platform == "win32" else status.st_ctime_ns


def _content(location: Path, path: str, top: Path, *, is_news: bool) -> dict[str, str | None]:
    """Nothing for a link, a large file, or one that changes as it is read."""
    try:
        before = location.lstat()
        if not stat.S_ISREG(before.st_mode) or before.st_size > MOST_BYTES:
            return {}
        if not Path(os.path.realpath(location)).is_relative_to(top.resolve()):
            return {}
        data = location.read_bytes()
        return {path: decode(data)} if _last_change(location.lstat()) == _last_change(before) else {}
    except FileNotFoundError:
        return {path: None} if is_news else {}
    except (OSError, ValueError):
        return {}
