"""Whether a whole file is a command's output: a package manager's, or a generator's."""

import posixpath
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command, Purpose
from replay.worktree.roles import Role, role_of
from replay.worktree.side_effects.suspects import WROTE, Suspect

_MARKED = regex(r"@generated|auto-?generated|generated (?:by|from|with|using|file|code)|do not edit", re.IGNORECASE)
_GENERATED_NAME = regex(r"[._-](?:gen|generated|pb|pb2)[._]|(?:^|/)(?:__generated__|generated|gen)/")
_SNAPSHOT = regex(r"\.(?:snap|golden|ambr)$|(?:^|/)__snapshots__/")
_GENERATES = regex(
    r"(?<![a-z])(?:(?:re|code|type)?gen|(?:re)?generat\w*|protoc|sqlc|stringer|mockgen|mockery)(?![a-z])"
)
_UPDATES = regex(r"update|bless|accept|regen|record| -u\b", re.IGNORECASE)
_WORD = regex(r"[a-z\d]++")
_OUTPUT_OPTION = regex(r"-o|--(?:out|output|outfile|out-file|output-file|save-to)")
_SCHEMA_DUMPS = ("schema.rb", "structure.sql", "schema.sql")
_PRODUCERS = (Purpose.RUN, Purpose.BUILD, Purpose.TEST)
_HEADER_LENGTH = 600
# A shorter name, such as `app` or `main`, is in a command by chance.
_TELLING_NAME = 5


def is_output_of(suspect: Suspect, path: str, text: str, *, is_new: bool) -> bool:
    commands = suspect.working
    purposes = {command.purpose for command in commands}
    if role_of(path) is Role.LOCKFILE or path.startswith("vendor/"):
        return Purpose.INSTALL in purposes
    if _SNAPSHOT.search(path):
        # Some runners write a snapshot that is missing. None changes one unless told to.
        tests = [" ".join((*c.environment, *c.argv)) for c in commands if c.purpose in (Purpose.TEST, Purpose.RUN)]
        is_missing = is_new and path.endswith(".snap") and Purpose.TEST in purposes
        return is_missing or any(map(_UPDATES.search, tests))
    generators = [command for command in commands if command.purpose in (Purpose.RUN, Purpose.BUILD)]
    if any(_generates(command, path, text) for command in generators):
        return True
    return not purposes.isdisjoint(_PRODUCERS) and _says_it_wrote(suspect, path, is_new)


def may_generate(suspect: Suspect) -> bool:
    """Whether it looks like a generator, whichever file is in question."""
    commands = [_generator(command.argv) for command in suspect.working if command.purpose in _PRODUCERS]
    if any(each.outputs or each.says_generate or _UPDATES.search(each.words) or each.migrates for each in commands):
        return True
    return bool(commands) and suspect.speaks_of_writing


@lru_cache(maxsize=1024)
def _is_generated(path: str, header: str) -> bool:
    return bool(_MARKED.search(header) or _GENERATED_NAME.search(path))


def _generates(command: Command, path: str, text: str) -> bool:
    name, header, generator = path.rpartition("/")[2], text[:_HEADER_LENGTH], _generator(command.argv)
    if name in _SCHEMA_DUMPS and generator.migrates:
        return True
    if any(path == output or path.endswith(f"/{output}") for output in generator.outputs):
        return True
    is_producer = command.purpose is Purpose.BUILD or generator.says_generate
    if _is_generated(path, header):
        tools = [posixpath.basename(word).lower() for word in command.argv[:3] if len(word) >= _TELLING_NAME]
        return is_producer or any(tool in header.lower() for tool in tools if tool not in ("python", "python3"))
    # As `make openapi` or `gen_openapi.py` does for openapi.json.
    stem = name.partition(".")[0].lower()
    is_data = role_of(path) in (Role.CONFIG, Role.OTHER, Role.DOCS) and len(stem) >= _TELLING_NAME
    return is_data and is_producer and stem in _WORD.findall(generator.words) and name.lower() not in generator.words


class _Generator(NamedTuple):
    """A command's own words, and what they say. Each is weighed for many files."""

    words: str
    outputs: list[str]
    says_generate: bool
    migrates: bool


@lru_cache(maxsize=1024)
def _generator(argv: tuple[str, ...]) -> _Generator:
    words = " ".join(word for word in argv if "\n" not in word).lower()
    return _Generator(words, _outputs(argv), _GENERATES.search(words) is not None, "migrate" in words)


def _outputs(argv: tuple[str, ...]) -> list[str]:
    words = [part for word in argv for part in (word.split("=", 1) if word.startswith("-") else [word])]
    return [posixpath.normpath(value) for option, value in pairwise(words) if _OUTPUT_OPTION.fullmatch(option)]


def _says_it_wrote(suspect: Suspect, path: str, is_new: bool) -> bool:
    """A scaffolder lists its new files under one heading. So do `ls` and `git status`, which write nothing."""
    output = suspect.action.output.text if suspect.speaks_of_writing else ""
    if path not in output:
        return False
    whole_path = re.compile(rf"(?<![\w.-]){re.escape(path)}(?![\w/-]|\.\w|:\d)")
    lines = [line for line in output.split("\n") if whole_path.search(line)]
    if any(WROTE.search(line.replace(path, "")) for line in lines):
        return True
    listers = ("ls", "find", "git", "grep", "rg", "tree", "cat")
    is_alone = not any(command.program in listers for command in suspect.action.commands)
    return bool(lines) and is_new and is_alone and WROTE.search(output.replace(path, "")) is not None
