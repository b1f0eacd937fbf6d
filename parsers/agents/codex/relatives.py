"""Where the rollout of another thread is: a subagent's, or the one that a session was forked from."""

from datetime import date, timedelta
from pathlib import Path

from replay.parsers.agents.base import is_plain_name
from replay.parsers.sources.lines import LineSource

_DAY_MS = 86_400_000


def likely_folders(log: Path, thread_id: str) -> list[Path]:
    """The log's own folder, and if that is in a Codex home, those of the days around the thread's start."""
    folders = [log.parent]
    store = next((parent for parent in log.parents[:4] if parent.name in ("sessions", "archived_sessions")), None)
    if store is None:
        return folders
    try:
        # A thread's id is a version 7 UUID, which begins with the time. Folders are named in local time.
        day = date(1970, 1, 1) + timedelta(days=int(thread_id[:13].replace("-", ""), 16) // _DAY_MS)
        folders += [store.parent / f"sessions/{day + timedelta(days=shift):%Y/%m/%d}" for shift in (0, -1, 1)]
    except (ValueError, OverflowError):
        pass
    return [*folders, store.parent / "archived_sessions"]


def open_rollout(log: Path, thread_id: str, end: int | None = None) -> LineSource | None:
    for folder in likely_folders(log, thread_id) if is_plain_name(thread_id) else ():
        for path in sorted(folder.glob(f"rollout-*{thread_id}.jsonl*")):
            if (
                path != log
                and path.name.endswith((".jsonl", ".jsonl.zst"))
                and path.is_file()
                and not path.is_symlink()
            ):
                return LineSource(path, end)
    return None
