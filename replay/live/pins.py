"""Which findings stay in view, and which are news."""

from collections.abc import Sequence

from replay.policy.severity import Severity
from replay.review import drafts
from replay.review.review import Review
from replay.rules.finding import Finding

_KIND = "seen-live"


class Pins:
    """A finding is pinned until it is acknowledged or decided, and again when it gains evidence."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._acknowledged: dict[str, str] = {}
        self._announced: set[tuple[str, str]] = set()

    def pinned(self, review: Review) -> list[Finding]:
        if self._keys != (keys := review.audit.draft_keys):
            self._keys, self._acknowledged = keys, drafts.load(keys).get(_KIND, {})
        counted = (finding for finding in review.audit.findings if _is_worth_showing(finding))
        return [f for f in counted if self._acknowledged.get(f.id) != _state(f) and not review.decision(f)]

    def acknowledge(self, findings: Sequence[Finding]) -> None:
        states = {finding.id: _state(finding) for finding in findings}
        drafts.save(self._keys, _KIND, states)
        self._acknowledged |= states

    def news(self, findings: Sequence[Finding], least: Severity = Severity.LOW) -> list[Finding]:
        """Those not announced yet. Only a high one is announced again as it grows."""
        shown = filter(_is_worth_showing, findings)
        states = {(f.id, _state(f) if f.severity is Severity.HIGH else f.severity): f for f in shown}
        fresh = [finding for state, finding in states.items() if state not in self._announced]
        self._announced.update(states)
        return [finding for finding in fresh if finding.severity.rank >= least.rank]


def _is_worth_showing(finding: Finding) -> bool:
    """Every edit is untested at first."""
    return finding.counts and not (finding.provisional and finding.rule == "unverified")


def _state(finding: Finding) -> str:
    return f"{finding.severity}:{finding.extent_digest[:16]}"
