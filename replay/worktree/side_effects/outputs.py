"""Whether a whole file is a command's output: a package manager's, or a generator's."""

import posixpath
import re
from itertools import pairwise

from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command, Purpose
from replay.worktree.roles import Role, role_of
from replay.worktree.side_effects.suspects import Suspect

_MARKED = regex(r"@generated|auto-?generated|generated (?:by|from|with|using|file|code)|do not edit", re.IGNORECASE)
_GENERATED_NAME = regex(r"[._-](?:gen|generated|pb|pb2)[._]|(?:^|/)(?:__generated__|generated|gen)/")
_SNAPSHOT = regex(r"\.(?:snap|golden|ambr)$|(?:^|/)__snapshots__/")
_GENERATES = regex(
    r"(?<![a-z])(?:(?:re|code|type)?gen|(?:re)?generat\w*|protoc|sqlc|stringer|mockgen|mockery)(?![a-z])"
)
_WROTE = regex(
    r"\b(?:wrote|written|writing|created?|creating|(?:re)?generat\w+|saved|updated)\b(?! mode)", re.IGNORECASE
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
    commands = [c for c in suspect.commands if c.purpose is Purpose.TEST or not suspect.failed(c)]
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


def _is_generated(path: str, text: str) -> bool:
    return bool(_MARKED.search(text, 0, _HEADER_LENGTH) or _GENERATED_NAME.search(path))


def _generates(command: Command, path: str, text: str) -> bool:
    name = posixpath.basename(path)
    words = " ".join(word for word in command.argv if "\n" not in word).lower()
    if name in _SCHEMA_DUMPS and "migrate" in words:
        return True
    if any(path == output or path.endswith(f"/{output}") for output in _outputs(command)):
        return True
    if _is_generated(path, text):
        header = text[:_HEADER_LENGTH].lower()
        tools = [posixpath.basename(word).lower() for word in command.argv[:3] if len(word) >= _TELLING_NAME]
        is_credited = any(tool in header for tool in tools if tool not in ("python", "python3"))
        return is_credited or command.purpose is Purpose.BUILD or _GENERATES.search(words) is not None
    # As `make openapi` or `gen_openapi.py` does for openapi.json.
    stem = name.partition(".")[0].lower()
    is_data = role_of(path) in (Role.CONFIG, Role.OTHER, Role.DOCS) and len(stem) >= _TELLING_NAME
    is_producer = command.purpose is Purpose.BUILD or _GENERATES.search(words) is not None
    return is_data and is_producer and stem in _WORD.findall(words) and name.lower() not in words


def _outputs(command: Command) -> list[str]:
    words = [part for word in command.argv for part in (word.split("=", 1) if word.startswith("-") else [word])]
    return [posixpath.normpath(value) for option, value in pairwise(words) if _OUTPUT_OPTION.fullmatch(option)]


def _says_it_wrote(suspect: Suspect, path: str, is_new: bool) -> bool:
    """A scaffolder lists its new files under one heading. So do `ls` and `git status`, which write nothing."""
    output = suspect.action.output.text
    if path not in output:
        return False
    whole_path = re.compile(rf"(?<![\w.-]){re.escape(path)}(?![\w/-]|\.\w|:\d)")
    lines = [line for line in output.split("\n") if whole_path.search(line)]
    if any(_WROTE.search(line.replace(path, "")) for line in lines):
        return True
    listers = ("ls", "find", "git", "grep", "rg", "tree", "cat")
    is_alone = not any(command.program in listers for command in suspect.action.commands)
    return bool(lines) and is_new and is_alone and _WROTE.search(output.replace(path, "")) is not None
