"""Waits for folders to change."""

import threading
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from watchfiles import watch

# Some file systems give no notice of changes, so the caller also gets a turn this often.
_TICK_SECONDS = 1.0


def changes_in(
    folders: Callable[[], Collection[Path]], stop: threading.Event, *, recursive: bool, step_ms: int
) -> Iterator[set[Path]]:
    """Yields the paths that changed, or none on a tick. `folders` may come and go; a log's own file may be replaced."""

    def existing() -> set[Path]:
        return {folder for folder in folders() if folder.is_dir()}

    while not stop.is_set():
        yield set()
        if not (watched := existing()):
            stop.wait(_TICK_SECONDS)
            continue
        try:
            for changed in watch(
                *watched,
                watch_filter=None,
                debounce=2 * step_ms,
                step=step_ms,
                recursive=recursive,
                stop_event=stop,
                rust_timeout=int(_TICK_SECONDS * 1000),
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                paths = {Path(path) for _, path in changed}
                yield paths
                if existing() != watched or not watched.isdisjoint(paths):
                    break
        except (OSError, RuntimeError):
            # A folder went away, or the system has no watches left: ticks alone still find every change.
            stop.wait(_TICK_SECONDS)
