"""What a rule reports."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from replay.policy.severity import Severity
from replay.session.steps import Action, Step


class Confidence(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Context(StrEnum):
    """Work in the logs that is not the change under review."""

    # Committed before the base.
    EARLIER = "earlier"
    # On another branch.
    ELSEWHERE = "elsewhere"

    @property
    def label(self) -> str:
        return "earlier work" if self is Context.EARLIER else "other branch"


class Quote(NamedTuple):
    """Short and already masked: make it with `Evidence.quote`."""

    text: str
    step: Step | None = None
    # What it is, in a few words: "the user said", "token read from".
    label: str = ""


class Finding(Struct, frozen=True, eq=False):
    rule: str
    # What it is about, the same as the log grows: usually its first action's id, or a path.
    key: str
    severity: Severity
    # What happened, in one masked line.
    message: str
    # What the reviewer should check.
    advice: str = ""
    # The actions at fault, in order.
    steps: tuple[Action, ...] = ()
    # Steps that are only evidence.
    related: tuple[Step, ...] = ()
    paths: tuple[str, ...] = ()
    quotes: tuple[Quote, ...] = ()
    confidence: Confidence = Confidence.HIGH
    # Evidence that is not a step, such as the digest of unexplained lines. A change in it reopens a decision.
    basis: str = ""
    # The turn is still running, and what the agent does or says next may clear it.
    provisional: bool = False
    # Set if it is about other work than the change under review.
    context: Context | None = None
    # Why policy suppresses it.
    suppressed: str = ""
    # About the user's own files, so it stays out of records and of what is uploaded.
    private: bool = False

    @property
    def id(self) -> str:
        return f"{self.rule}-{_digest(self.rule, self.key)[:8]}"

    @property
    def extent_digest(self) -> str:
        """Of which steps, paths and lines it is about, though not of what the steps did."""
        return _digest(self.basis, *sorted(step.id for step in self.steps), *sorted(self.paths))

    @property
    def counts(self) -> bool:
        """Whether it is in the tally, can fail a run, and may need a decision."""
        return self.severity is not Severity.INFO and not self.context and not self.suppressed

    @property
    def first_step(self) -> Step | None:
        return next(iter(self.steps or self.related), None)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
