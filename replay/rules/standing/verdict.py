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
