"""Turns the command that the reviewer named into a program to run. No shell reads it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from replay.opinion.ready_made import READY_MADE
from replay.parsers.errors import ReplayError
from replay.parsers.patterns import regex
from replay.policy.user_config import SecondOpinionConfig
from replay.text.sanitising import one_line
from replay.worktree.programs import find_program, split_command

_SHELL_WORDS = frozenset({"|", "||", "&&", "&", ";", "<", ">", ">>", "2>", "2>&1"})
_FILE_NAME = regex(r"\.\.?/.{1,200}|.{1,200}\.[A-Za-z]{1,5}")
_MODEL_FLAGS = ("--model", "-m")


class Command(NamedTuple):
    # As the reviewer wrote it.
    text: str
    argv: tuple[str, ...]
    # Added to replay's own.
    environment: Mapping[str, str] = {}
    is_ready_made: bool = False
    # Why it cannot be run safely, if it cannot.
    obstacle: str = ""

    def program(self) -> str | None:
        """Returns its path. It is never looked for in the current folder, where the branch under review may be."""
        name = self.argv[0]
        return find_program(name) or (name if Path(name).is_absolute() and Path(name).exists() else None)


class Asking(NamedTuple):
    """Whom to ask, and how."""

    command: Command
    config: SecondOpinionConfig
    # Use no cached answer.
    again: bool = False


def command_from(text: str, *, folder: Path | None) -> Command:
    """It will run in an empty folder, so files that it names are sought in `folder`. None: they must be absolute."""
    try:
        words = split_command(text)
    except ValueError as error:
        raise ReplayError(f"The command for a second opinion cannot be read: {error}.") from None
    if not words:
        raise ReplayError("The command for a second opinion is empty. Give claude, codex or a command of your own.")
    if sign := next((word for word in words if word in _SHELL_WORDS), None):
        raise ReplayError(f"No shell reads the command for a second opinion. For `{sign}`, write sh -c '…'.")
    name, *arguments = words
    if name in READY_MADE:
        return _ready_made(one_line(text), name, _choice_of_model(name, arguments))
    return Command(one_line(text), (_program(name, folder), *(_argument(word, folder) for word in arguments)))


def _ready_made(text: str, name: str, model: list[str]) -> Command:
    try:
        argv, environment = READY_MADE[name]()
    except ReplayError as error:
        return Command(text, (name,), is_ready_made=True, obstacle=str(error))
    return Command(text, (*argv, *model), environment, is_ready_made=True)


def _choice_of_model(name: str, arguments: list[str]) -> list[str]:
    """Any other flag could give the tools back."""
    match arguments:
        case []:
            return []
        case [flag, model] if flag in _MODEL_FLAGS and not model.startswith("-"):
            return ["--model", model]
        case [flag] if flag.startswith("--model="):
            return arguments
    raise ReplayError(f"{name} is a ready-made name, and takes only --model NAME. For other flags, give its full path.")


def _program(name: str, folder: Path | None) -> str:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises for an unknown user)
    if path.name == name or path.is_absolute():
        return str(path)
    if not folder:
        raise ReplayError(f"{name} would be another program in each repository. Give its full path.")
    return str(folder / path)


def _argument(word: str, folder: Path | None) -> str:
    """Only a word that looks like a file is taken for one: not `run`, nor `gpt-4.1`."""
    if word.startswith("~/"):
        return str(Path(word).expanduser())
    if folder and _FILE_NAME.fullmatch(word) and (folder / word).is_file():
        return str(folder / word)
    return word
