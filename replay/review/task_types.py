"""What kind of job a session was given."""

import re
from collections.abc import Collection, Iterable
from enum import StrEnum
from itertools import chain

from replay.parsers.patterns import regex
from replay.worktree.roles import Role, role_of


class TaskType(StrEnum):
    REFACTOR = "refactor"
    FIX = "fix"
    TESTS = "tests"
    DOCS = "docs"
    FEATURE = "feature"
    OTHER = "other"


_WRITE = r"(?:add|write|create|update|improve|expand)(?: [\w-]{1,20}){0,2}?"
_CUES = {
    TaskType.TESTS: rf"{_WRITE} (?:tests?|specs|coverage)",
    TaskType.DOCS: rf"{_WRITE} (?:docs?|documentation|readme|docstrings?|changelog)|document",
    TaskType.FIX: r"fix\w{0,3}|bugs?|broken|crash\w{0,3}|fail\w{0,4}|debug|regression|repair|errors?",
    TaskType.REFACTOR: r"refactor\w{0,3}|rename|restructure|reorgani[sz]e|simplify|clean ?up|extract|tidy|migrate",
    TaskType.FEATURE: r"add|implement|create|build|support|introduce|feature",
}
_CUE = regex(r"\b(?:" + "|".join(f"(?P<{kind}>{cue})" for kind, cue in _CUES.items()) + r")\b", re.IGNORECASE)
_OPENING = 2000


def infer_task_type(task: str, changed: Collection[str], later_prompts: Iterable[str] = ()) -> TaskType:
    """From the first telling word, unless the files show that it was only about documentation or tests."""
    cue = next(filter(None, (_CUE.search(text[:_OPENING]) for text in chain([task], later_prompts))), None)
    said = TaskType(cue.lastgroup) if cue and cue.lastgroup else TaskType.OTHER
    roles = set(map(role_of, changed))
    if roles == {Role.DOCS}:
        return TaskType.DOCS
    return TaskType.TESTS if roles == {Role.TEST} and said is not TaskType.FIX else said
