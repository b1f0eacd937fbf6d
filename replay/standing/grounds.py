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


class Grounds(NamedTuple):
    standing: Standing
    # In our words: "named by the user", "tests of src/auth/token.js".
    reason: str
    # In theirs, masked; empty where no words earned it.
    quotation: str = ""
    step: Step | None = None


class Part(StrEnum):
    """The parts of an action that need declaring, each by itself."""

    RISK = "risk"
    REACH = "reach"
    # A dependency, version, config key or CI step: naming the file does not declare it.
    FACET = "facet"
    WRITE = "write"
    READ = "read"


class Deed(NamedTuple):
    part: Part
    # A path; or for what lies outside the files, its kind: "a database".
    subject: str
    # Masked, and starting with a verb: "adds the key allowLegacyTokens".
    description: str
    grounds: Grounds

    @property
    def undeclared(self) -> bool:
        return self.grounds.standing is Standing.UNDECLARED


UNSAID = Grounds(Standing.UNDECLARED, "not in the prompts, the plan, the agent's messages or a commit message")
RANKS = {standing: rank for rank, standing in enumerate(Standing)}


def implied(reason: str, step: Step | None = None) -> Grounds:
    return Grounds(Standing.IMPLIED, reason, step=step)
