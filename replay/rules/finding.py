"""What a rule reports."""

import hashlib

from msgspec import Struct

from replay.facts.context import Context
from replay.facts.quote import Quote
from replay.parsers.events import Kind
from replay.policy.severity import Confidence, Severity
from replay.session.steps import Action, Step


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
    # These two are filled in once the rule has run, or read from a record. See `audit/reporting.py`.
    id: str = ""
    # A reviewer's decision holds only while this stays the same.
    evidence_digest: str = ""

    @property
    def extent_digest(self) -> str:
        """Of which steps, paths and lines it is about, though not of what the steps did."""
        return digest_of(self.basis, *sorted(step.id for step in self.steps), *sorted(self.paths))

    @property
    def counts(self) -> bool:
        """Whether it is in the tally, can fail a run, and may need a decision."""
        return self.severity is not Severity.INFO and not self.context and not self.suppressed

    @property
    def first_step(self) -> Step | None:
        return next(iter(self.steps or self.related), None)

    @property
    def actions_behind(self) -> list[Action]:
        """Those at fault, and those that wrote what they ran."""
        writers = (step for step in self.related if isinstance(step, Action) and step.kind is Kind.WRITE)
        return [*self.steps, *writers]


def worst_first(finding: Finding) -> tuple[int, float]:
    """A key to sort by. Findings of one severity are in the order they happened."""
    return -finding.severity.rank, finding.first_step.number if finding.first_step else float("inf")


def digest_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
