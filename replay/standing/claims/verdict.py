"""What the log says of a claim."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from replay.prose.claims import Claim
from replay.session.steps import Action, Step


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    # The log would show it, and does not.
    UNSUPPORTED = "unsupported"
    # The log cannot settle it.
    UNCHECKED = "unchecked"


class Basis(Enum):
    """Why a claim gets its verdict."""

    SHOWN = auto()
    OPPOSITE = auto()
    SILENCE = auto()
    # A step shows a part of what is claimed.
    NARROWER = auto()
    # A step showed it, and the code has changed since.
    STALE = auto()
    UNSEEN = auto()


_VERDICTS = {
    Basis.SHOWN: Verdict.SUPPORTED,
    Basis.OPPOSITE: Verdict.CONTRADICTED,
    Basis.SILENCE: Verdict.UNSUPPORTED,
    Basis.NARROWER: Verdict.UNSUPPORTED,
    Basis.STALE: Verdict.UNSUPPORTED,
    Basis.UNSEEN: Verdict.UNCHECKED,
}


class Ruling(NamedTuple):
    basis: Basis
    # In our words. Where it goes against the claim, it completes "Said that …, but …". Unmasked.
    reason: str
    # The action that shows it.
    action: Action | None = None
    # A line of that action's output, unmasked.
    proof: str = ""

    @property
    def verdict(self) -> Verdict:
        return _VERDICTS[self.basis]


class JudgedClaim(NamedTuple):
    claim: Claim
    # The message, or the call that committed or posted the words.
    step: Step
    ruling: Ruling
