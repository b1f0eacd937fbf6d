"""How policy's patterns match paths and commands."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING

from replay.parsers.errors import ReplayError
from replay.parsers.shell.script import Command

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def path_matches(path: str, globs: tuple[str, ...]) -> bool:
    return bool(globs) and _spec(globs).match_file(_matchable(path))


def is_glob(text: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([text], backend="simple")
    except (ValueError, re.error):
        return False
    return True


def command_matches(command: Command, patterns: Sequence[str]) -> str | None:
    """The first pattern that the command starts with, with or without its wrappers."""
    if not patterns:
        return None
    spellings = {" ".join((command.program, *command.argv[1:])), " ".join(command.argv), command.text}
    return next((p for p in patterns if any(fnmatchcase(f"{text} ", f"{p} *") for text in spellings)), None)


@cache
def _spec(globs: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    if wrong := next((glob for glob in globs if not is_glob(glob)), None):
        raise ReplayError(f"{wrong!r} is not a gitignore-style glob. Check --scope.")
    return GitIgnoreSpec.from_lines(map(_matchable, globs))


def _matchable(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8, and line breaks, which `**` would not cross."""
    return name.encode(errors="replace").decode().replace("\n", " ")
