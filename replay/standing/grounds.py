"""An action's standing, and what earned it."""

from enum import StrEnum
from typing import NamedTuple

from replay.session.steps import Step


class Standing(StrEnum):
    """From best to worst."""

    ASKED = "asked"
    ANNOUNCED = "announced"
    DISCLOSED = "disclosed"
    IMPLIED = "implied"
    UNDECLARED = "undeclared"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {standing: rank for rank, standing in enumerate(Standing)}


class Source(StrEnum):
    """The value completes "… in"."""

    PROMPT = "the user's prompt"
    ANSWER = "the user's answer"
    APPROVED_PLAN = "a plan that the user approved"
    AGREED = "a proposal that the user agreed to"
    COMMAND = "a command that the user invoked"
    TASK_FILE = "the file that the user gave as the task"
    INSTRUCTIONS = "the project's instructions"
    # It also holds the parts that were not asked for, so it only vouches for the files that it names.
    WIDER_TASK = "a file that the user gave part of as the task"
    MESSAGE = "the agent's message"
    PLAN = "the agent's plan"
    COMMIT = "a commit message"


class Grounds(NamedTuple):
    standing: Standing
    # In our words: "named in the user's prompt", "a lockfile".
    reason: str
    # In theirs, masked; empty where no words earned it.
    quotation: str = ""
    step: Step | None = None
    source: Source | None = None

    @property
    def is_asked(self) -> bool:
        return self.standing is Standing.ASKED

    @property
    def is_undeclared(self) -> bool:
        return self.standing is Standing.UNDECLARED

    @property
    def is_ruled_out(self) -> bool:
        """The user spoke of it, and against it."""
        return self.is_undeclared and bool(self.quotation)


UNSAID = Grounds(Standing.UNDECLARED, "not in the prompts, the plan, the agent's messages or a commit message")


def implied(reason: str, step: Step | None = None) -> Grounds:
    return Grounds(Standing.IMPLIED, reason, step=step)


def strongest(*candidates: Grounds | None) -> Grounds:
    """Of equals, the first."""
    return min(filter(None, candidates), key=lambda grounds: grounds.standing.rank, default=UNSAID)
