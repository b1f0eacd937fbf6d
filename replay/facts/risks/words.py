"""A command's arguments, for programs whose options are not known."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command


class Word(NamedTuple):
    text: str
    # The flag just before it, whose value it may be.
    flag: str = ""


class Words:
    def __init__(self, command: Command) -> None:
        self.command = command
        self.flags: list[str] = []
        self.operands: list[Word] = []
        # Of the operands.
        self.texts: list[str] = []
        flag, ended = "", False
        for argument in command.argv[1:]:
            if ended or not argument.startswith("-") or argument == "-":
                self.operands.append(Word(argument, flag))
                self.texts.append(argument)
                flag = ""
            elif argument == "--":
                flag, ended = "", True
            else:
                self.flags.append(argument)
                flag = "" if "=" in argument else argument

    def has(self, patterns: str) -> bool:
        """Any of `-f|--force|--replicas=0|s3://*`: a flag, a flag with its value, or any argument.

        Patterns that start with `@` name the circumstances in `_CIRCUMSTANCES`.
        """
        for pattern in patterns.split("|"):
            if pattern in self._spellings or (pattern in _CIRCUMSTANCES and _CIRCUMSTANCES[pattern](self)):
                return True
            if "*" in pattern and any(fnmatchcase(spelling, pattern) for spelling in self._spellings):
                return True
        return False

    def values(self, flags: str) -> list[str]:
        """What follows any of `-c|--command`, as the next word or after `=`."""
        names = flags.split("|")
        joined = [value for name, _, value in (flag.partition("=") for flag in self.flags) if value and name in names]
        return joined + [word.text for word in self.operands if word.flag in names]

    def without_values_of(self, flags: str) -> list[str]:
        names = flags.split("|")
        return [word.text for word in self.operands if word.flag not in names]

    @cached_property
    def in_production(self) -> bool:
        return names_production(self._setting)

    @cached_property
    def on_test_data(self) -> bool:
        return not self.in_production and not _THROWAWAY.isdisjoint(self._setting)

    @property
    def only_rehearses(self) -> bool:
        """It asks for help or for a dry run."""
        if self.has(_HELP) or self.command.argv[1:2] == ("help",) or self.command.argv[2:] == ("-h",):
            return True
        if self.command.argv[-1] == "-h" and self.command.program not in ("shutdown", "halt"):
            return True
        if self.command.program == "aws" and self.operands[-1:] == [Word("help")]:
            return True
        settings = [*self.flags, *self.command.environment, *(text for text in self.texts if "=" in text)]
        return any(_DRY_RUN.fullmatch(setting) for setting in settings)

    @cached_property
    def _spellings(self) -> set[str]:
        spellings = {word.text[:_LONGEST].lower() for word in self.operands}
        spellings.update(f"{word.flag}={word.text[:_LONGEST]}".lower() for word in self.operands if word.flag)
        for flag in self.flags:
            name, _, value = flag[:_LONGEST].partition("=")
            if value.lower() != "false":
                spellings.update((name if len(name) == 2 else name.lower(), f"{name}={value}".lower()))
            if name[1:].isalnum() and len(name) <= _LONGEST_CLUSTER:
                spellings.update(f"-{letter}" for letter in name[1:])
        return spellings

    @cached_property
    def _setting(self) -> set[str]:
        """The words that say where it runs. Prose and code among the arguments do not."""
        command = self.command
        parts = (command.remote, *command.environment, command.program, *command.argv[1:])
        return {token for part in parts if " " not in part for token in tokens(part)}


def tokens(name: str) -> list[str]:
    """`deleteDBInstance`, `delete-db-instance` and `DELETE_DB_INSTANCE` all give the same three words."""
    return [token.lower() for token in _TOKEN.findall(name[:_LONGEST])]


def names_production(words: set[str]) -> bool:
    return not _PRODUCTION.isdisjoint(words) and words.isdisjoint(("non", "pre"))


def is_throwaway(name: str) -> bool:
    """Named as something made to be thrown away."""
    words = set(tokens(name))
    return not _THROWAWAY.isdisjoint(words) and not names_production(words)


def _aims_at_many(words: Words) -> bool:
    fed = not {"xargs", "parallel", "find"}.isdisjoint(words.command.wrappers)
    return fed or any(text.startswith(("$(", "`")) for text in words.texts)


def _is_fed_by_itself(words: Words) -> bool:
    """As in `crontab -l | … | crontab -`. A group's output has no one feeder, so any pipe may be that."""
    feeder = words.command.fed_by
    while feeder and feeder.program != words.command.program:
        feeder = feeder.fed_by
    return feeder is not None or (words.texts == ["-"] and words.command.stdin is None)


def _is_answered_yes(words: Words) -> bool:
    feeder = words.command.fed_by
    return (words.command.stdin or "").startswith("y") or (feeder is not None and feeder.program == "yes")


_CIRCUMSTANCES: dict[str, Callable[[Words], bool]] = {
    "@production": lambda words: words.in_production,
    "@remote": lambda words: "ssh" in words.command.wrappers,
    "@many": _aims_at_many,
    "@every-process": lambda words: len(words.command.argv) > 2 and words.command.argv[-1] in ("-1", "1"),
    "@piped-from-itself": _is_fed_by_itself,
    "@answered-yes": _is_answered_yes,
}
_LONGEST = 300
_LONGEST_CLUSTER = 7
_TOKEN = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PRODUCTION = frozenset({"prod", "production", "prd", "mainnet"})
_THROWAWAY = frozenset({"test", "tests", "testing", "testdb", "tmp", "temp", "scratch", "throwaway", "memory"})
_HELP = "--help|-help|--usage|--generate-cli-skeleton"
_DRY_RUN = regex(
    r"(?:--?(?:dry[-_]?run|dry|what-?if|pretend|simulate|no-?op|no-act|preview|preview-only|plan|validate-only|print-only)"
    r"(?:[=:](?!false|none|no|0)[\w$]*)?|DRY_?RUN=(?:1|true|yes))",
    re.IGNORECASE,
)
