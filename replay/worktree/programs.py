"""Finding the user's programs. The current folder may be the branch under review, and is never searched."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

_IS_WINDOWS = sys.platform == "win32"
_BATCH_SUFFIXES = (".bat", ".cmd")
_SPECIAL_TO_CMD = frozenset('"%&<>^|!\r\n')


def ignore_programs_in_current_folder() -> None:
    """Unless this is set, Windows prefers a `git.exe` there to the one on PATH."""
    if _IS_WINDOWS:
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112


def split_command(text: str) -> list[str]:
    """Raises ValueError on an open quote. On Windows a backslash is part of a path, and escapes nothing."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if _IS_WINDOWS:
        words.escape = ""
    return list(words)


def find_program(name: str) -> str | None:
    """`name` is a path, or is looked for on PATH. On Windows it may lack its suffix, as `code` does for `code.cmd`."""
    if Path(name).name != name:
        places = [Path(name)]
    else:
        places = [Path(folder, name) for folder in os.get_exec_path() if Path(folder).is_absolute()]
    candidates = (f"{place}{suffix}" for place in places for suffix in _suffixes(name))
    return next((file for file in candidates if os.path.isfile(file) and os.access(file, os.X_OK)), None)  # noqa: PTH113


def check_arguments(program: str, arguments: Sequence[str]) -> None:
    """Windows hands a batch file's arguments to cmd.exe, which would run the rest of a file name like `a&b.py`."""
    is_batch_file = _IS_WINDOWS and program.lower().endswith(_BATCH_SUFFIXES)
    if is_batch_file and (special := _SPECIAL_TO_CMD.intersection("".join(arguments))):
        raise ValueError(f"a batch file cannot safely be given {min(special)!r}")


def _suffixes(name: str) -> list[str]:
    runnable = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")
    return runnable if _IS_WINDOWS and PureWindowsPath(name).suffix.lower() not in runnable else [""]
