"""The command that a settings file gives for the hook. Agents run it with sh, the user's own shell or PowerShell."""

import shlex
import shutil
import sys
from pathlib import PurePath

from replay.parsers.patterns import regex
from replay.policy.hook_entries import AFTER_PYTHON, BY_NAME

_PLAIN = regex(r"[\w.:+-]*")
_SPECIAL_IN_DOUBLE_QUOTES = regex(r'[$`"\\]')


def hook_command(*, shared: bool) -> str:
    """By name for a team. One's own settings name this installation, as an agent's PATH may not lead to it."""
    return BY_NAME if shared and is_on_path() else by_path(PurePath(sys.executable))


def is_on_path() -> bool:
    return shutil.which("replay") is not None


def by_path(python: PurePath) -> str:
    """PowerShell only prints a word that starts with a quote, so each folder's name is quoted by itself."""
    return "/".join(map(_quoted, python.as_posix().split("/"))) + AFTER_PYTHON


def _quoted(name: str) -> str:
    if _PLAIN.fullmatch(name):
        return name
    # Only double quotes also work in cmd.exe.
    return shlex.quote(name) if _SPECIAL_IN_DOUBLE_QUOTES.search(name) else f'"{name}"'
