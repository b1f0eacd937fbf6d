"""What earlier sign-offs hand on to a review."""

from dataclasses import dataclass, field

from replay.audit.audit import Audit
from replay.review.record import Record
from replay.review.remarks import Decision, Note
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.session.timeline import Caveat


@dataclass
class Earlier:
    latest: Record | None = None
    notes: dict[str, Note] = field(default_factory=dict)
    decisions: dict[str, Decision] = field(default_factory=dict)

    def acknowledged_by(self, caveat: Caveat) -> str | None:
        return None

    def is_new(self, audit: Audit, subject: Step | Finding | str) -> bool:
        return False


def earlier_sign_offs(audit: Audit) -> Earlier:
    return Earlier()
