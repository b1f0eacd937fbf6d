"""Looks out for the repository's sessions as they start."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from replay.audit.finding_logs import sessions_of
from replay.live.changes import changes_in
from replay.parsers.agents.registry import AGENTS
from replay.parsers.discovery import FoundSession, Refusal
from replay.worktree.git import Repository

# Looking again may take this share of the time when something changed, and when nothing seems to have.
_BUSY_SHARE = 1 / 20
_IDLE_SHARE = 1 / 2000


def sessions_as_they_change(
    repository: Repository | None, followed: Callable[[], Collection[Path]], stop: threading.Event
) -> Iterator[tuple[list[FoundSession], list[Refusal]]]:
    """The latest first, with the stores that were refused. A change to a `followed` file is no news."""
    folders = [folder for agent in AGENTS for folder in agent.places()]
    present: list[Path] = []
    looked, cost, due = 0.0, 0.0, True
    for changed in changes_in(lambda: folders, stop, recursive=True, step_ms=200):
        before, present = present, [folder for folder in folders if folder.is_dir()]
        due = due or present != before or bool(changed.difference(followed()))
        if time.monotonic() - looked >= cost / (_BUSY_SHARE if due else _IDLE_SHARE):
            spent = time.thread_time()
            refused: list[Refusal] = []
            # Afresh, as agents add worktrees.
            sessions = sessions_of(repository and Repository(repository.top), refused)
            looked, cost, due = time.monotonic(), max(time.thread_time() - spent, 0.005), False
            yield sessions, refused
