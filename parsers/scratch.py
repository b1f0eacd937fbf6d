"""Private temporary folders, which go when replay does: also when it is told to stop, or its terminal closes."""

import atexit
import os
import shutil
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

# With the process that made each, as a forked copy must leave its parent's alone.
_folders: dict[Path, int] = {}
_last_acts: list[Callable[[], object]] = []


def private_folder(prefix: str) -> Path:
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix=prefix))
    _folders[folder] = os.getpid()
    return folder


@contextmanager
def temporary_folder(prefix: str) -> Iterator[Path]:
    folder = private_folder(prefix)
    try:
        yield folder
    finally:
        remove(folder)


def remove(folder: Path) -> None:
    if _folders.pop(folder, None) == os.getpid():
        shutil.rmtree(folder, ignore_errors=True)


def before_the_end(act: Callable[[], object]) -> None:
    """For stopping whatever works in these folders."""
    _last_acts.append(act)


@atexit.register
def _remove_all() -> None:
    while _last_acts:
        _last_acts.pop()()
    for folder in list(_folders):
        remove(folder)


def clean_up_on_signals() -> None:
    """These end Python without running its exit handlers. One that is ignored, as under `nohup`, stays so."""
    for name in ("SIGHUP", "SIGTERM", "SIGQUIT"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _clean_up_and_end)


def _clean_up_and_end(number: int, _: FrameType | None) -> None:
    _remove_all()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
