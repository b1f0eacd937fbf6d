"""What kind of job a session was given."""

import re
from collections.abc import Collection, Iterable
from enum import StrEnum
from itertools import chain

from replay.parsers.patterns import regex
from replay.review.plans import Plan
from replay.worktree.roles import Role, role_of


class TaskType(StrEnum):
    REFACTOR = "refactor"
    FIX = "fix"
    TESTS = "tests"
    DOCS = "docs"
    FEATURE = "feature"
    OTHER = "other"


_WRITE = r"(?:add|write|create|update|improve|expand)(?: [\w-]{1,20}){0,2}?"
# The verb, and not the noun of "this document" or "document upload".
_DOCUMENT = r"document(?= (?:the|this|these|that|all|it|our|how|what|why|every)\b)|^document"
_CUES = {
    TaskType.TESTS: rf"{_WRITE} (?:tests?|specs|coverage)",
    TaskType.DOCS: rf"{_WRITE} (?:docs?|documentation|readme|docstrings?|changelog)|{_DOCUMENT}",
    TaskType.FIX: r"fix\w{0,3}|bugs?|broken|crash\w{0,3}|fail\w{0,4}|debug|regression|repair|errors?",
    TaskType.REFACTOR: r"refactor\w{0,3}|rename|restructure|reorgani[sz]e|simplify|clean ?up|extract|tidy|migrate",
    TaskType.FEATURE: r"add|implement|create|build|support|introduce|feature",
}
# A plan's heading names the whole job, so these tell its type there. In a prompt they are often one step of a job.
_HEADING_CUES = {
    TaskType.TESTS: r"^tests?\b|(?:e2e|end-to-end|unit|integration|acceptance) test(?:s|ing)?|test (?:coverage|suite)",
    TaskType.DOCS: r"^docs|^documentation",
    TaskType.FIX: r"^(?:hotfix|bugfix|resolve|prevent|correct)",
    TaskType.REFACTOR: r"^(?:consolidate|deduplicate|inline|merge|move|remove|replace|split|standardi[sz]e|unify)",
    TaskType.FEATURE: r"^(?:feat|allow|enable)",
}
_TICKET = regex(r"(?i)\A(?:[a-z]{2,10}-\d{1,7}|#\d{1,7}|(?:phase|step|part) \w{1,3}) ?[:—–-] +")
# Said of a plan, it tells nothing about what is in the plan.
_IMPLEMENT = regex(r"(?i)\bimplement\b")
_OPENING = 2000


def _any_of(cues: dict[TaskType, str]) -> re.Pattern[str]:
    return regex(r"\b(?:" + "|".join(f"(?P<{kind}>{cue})" for kind, cue in cues.items()) + r")\b", re.IGNORECASE)


_IN_PROSE = _any_of(_CUES)
_IN_HEADING = _any_of({kind: f"{cue}|{_HEADING_CUES[kind]}" for kind, cue in _CUES.items()})


def infer_task_type(
    task: str, changed: Collection[str], later_prompts: Iterable[str] = (), plan: Plan | None = None
) -> TaskType:
    """From the first telling word, unless the files show that it was only about documentation or tests."""
    if plan:
        # A heading that only names a thing, such as "Output filter", is a plan to build it.
        said = _type_of_plan(plan, task) or (TaskType.FEATURE if changed else TaskType.OTHER)
    else:
        said = next(filter(None, map(_type_in, chain([task], later_prompts))), TaskType.OTHER)
    roles = set(map(role_of, changed))
    if roles == {Role.DOCS}:
        return TaskType.DOCS
    return TaskType.TESTS if roles == {Role.TEST} and said is not TaskType.FIX else said


def _type_of_plan(plan: Plan, task: str) -> TaskType | None:
    """The user's first line counts most, as a plan to "Add a null check" may answer "Fix the crash"."""
    first_line = task[:_OPENING].partition("\n")[0]
    asked = None if plan.is_request else _type_in(_IMPLEMENT.sub("", first_line))
    return asked or _type_in(_TICKET.sub("", plan.heading), _IN_HEADING) or _type_in(plan.opening)


def _type_in(text: str, cues: re.Pattern[str] = _IN_PROSE) -> TaskType | None:
    cue = cues.search(text[:_OPENING])
    return TaskType(cue.lastgroup) if cue and cue.lastgroup else None
