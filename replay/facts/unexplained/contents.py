"""What unexplained lines hold: how much that matters, and which of them show it best."""

import posixpath
from collections.abc import Sequence

from replay.parsers.patterns import regex
from replay.policy.severity import Severity
from replay.session.instruction_files import governed_folder
from replay.worktree.diff import Line
from replay.worktree.formatting import INDENTATION_COUNTS, tokens_of
from replay.worktree.roles import Role, role_of

Files = dict[str, list[Line]]

_FEW_LINES = 20
# Prose that agents obey is as good as code.
_INSTRUCTIONS = regex(
    r"(?:^|/)(?:(?:CLAUDE|AGENTS|GEMINI|SKILL|copilot-instructions)(?:\.local)?\.md$"
    r"|\.?(?:claude|codex|cursor|gemini|opencode|agents|prompts|skills|commands)/)"
)
_STATE_FILE = regex(r"(?:^|[/._-])(?:state|cache|session|history|progress|log)s?\.(?:jsonl?|ya?ml|txt)$")
_TIME = regex(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*+")
_PLACEHOLDERS = (".gitkeep", ".keep", ".DS_Store")
_DEFINES = regex(r"\s*+(?:export |pub |async |public |private )*+(?:def|fn|func|function|class|type|CREATE|ALTER)\b")
_ROUTINE = regex(r"\s*+(?:import|from|use|using|package|require|//|/\*|\*|#|--|<!--)")
_LONG_ENOUGH = 60


def severity_of(files: Files) -> Severity:
    prose = sum(line.sign == "+" for path, lines in files.items() if _is_prose(path) for line in lines)
    if prose > _FEW_LINES or any(_is_substance(path, lines) for path, lines in files.items()):
        return Severity.MEDIUM
    return Severity.LOW


def weightiest_first(files: Files) -> list[str]:
    """Code before its tests and the rest, and among those, the longest first."""

    def weight(path: str) -> tuple[bool, bool, int]:
        is_substance = _is_substance(path, files[path])
        return not is_substance, role_of(path) in (Role.TEST, Role.LOCKFILE, Role.DOCS), -len(files[path])

    return sorted(files, key=weight)


def most_telling(lines: Sequence[Line], count: int) -> list[Line]:
    """In their own order."""

    def rank(line: Line) -> tuple[bool, bool, bool, int]:
        length = min(sum(map(str.isalnum, line.text)), _LONG_ENOUGH)
        return not length or bool(_ROUTINE.match(line.text)), line.sign == "-", not _DEFINES.match(line.text), -length

    chosen = set(sorted((line for line in lines if line.text.strip()), key=rank)[:count])
    return [line for line in lines if line in chosen]


def _is_prose(path: str) -> bool:
    return role_of(path) is Role.DOCS and governed_folder(path) is None and not _INSTRUCTIONS.search(path)


def _is_substance(path: str, lines: Sequence[Line]) -> bool:
    """Whether it is code or configuration that now says something else."""
    if _is_prose(path) or posixpath.basename(path) in _PLACEHOLDERS or _is_state(path, lines):
        return False
    if not lines or path.endswith(INDENTATION_COUNTS):
        return not lines or not _differ_only_in_times(lines)
    old, new = ("".join(tokens_of(line.text) for line in lines if line.sign == sign) for sign in "-+")
    return old != new and (role_of(path) is Role.CODE or not _differ_only_in_times(lines))


def _is_state(path: str, lines: Sequence[Line]) -> bool:
    """A name such as `cache.yaml` also suits settings, which are neither hidden away nor full of times."""
    if not _STATE_FILE.search(path):
        return False
    return (path.startswith(".") and role_of(path) is not Role.CI) or any(_TIME.search(line.text) for line in lines)


def _differ_only_in_times(lines: Sequence[Line]) -> bool:
    old, new = ([_TIME.sub("", line.text) for line in lines if line.sign == sign] for sign in "-+")
    return old == new and all(_TIME.search(line.text) for line in lines)
