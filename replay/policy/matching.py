"""How policy's patterns match paths and commands."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING

from replay.parsers.shell.script import Command

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def path_matches(path: str, globs: tuple[str, ...]) -> bool:
    return bool(globs) and _spec(globs).match_file(path)


def command_matches(command: Command, patterns: Sequence[str]) -> str | None:
    """The first pattern that the command starts with, with or without its wrappers."""
    if not patterns:
        return None
    spellings = {" ".join((command.program, *command.argv[1:])), " ".join(command.argv), command.text}
    return next((p for p in patterns if any(fnmatchcase(f"{text} ", f"{p} *") for text in spellings)), None)


@cache
def _spec(globs: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(globs)
