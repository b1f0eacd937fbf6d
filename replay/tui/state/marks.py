"""Findings, notes and concerns by step, so that drawing a row costs a look-up."""

from collections import defaultdict
from collections.abc import Sequence

from replay.policy.severity import Severity
from replay.reports.concerns import Listed, concerns_in
from replay.review.remarks import Note
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Step

_MOST_FILES = 3


class Marks:
    """Empty without a review, which is how it stays until the audit has loaded."""

    def __init__(self, review: Review | None = None, *, uncounted: bool = False) -> None:
        every = review.audit.findings if review else []
        # Worst first, with those that do not count at the end.
        self.findings = [f for f in every if f.counts] + [f for f in every if uncounted and not f.counts]
        self.decisions = {finding: review.decision(finding) for finding in every} if review else {}
        self.decided, self.needed = review.progress if review else (0, 0)
        self.flagged: dict[Step, list[Finding]] = defaultdict(list)
        self.cited: dict[Step, list[Finding]] = defaultdict(list)
        self.by_path: dict[str, list[Finding]] = defaultdict(list)
        self.notes: dict[Step, list[Note]] = defaultdict(list)
        self.concerns: dict[Step, list[Listed]] = defaultdict(list)
        for listed in concerns_in(review) if review else ():
            self.concerns[listed.step].append(listed)
        for finding in self.findings:
            self._index(finding)
        for note in review.notes if review else ():
            if review and (step := review.step_of(note)):
                self.notes[step].append(note)

    def on(self, step: Step | None) -> Sequence[Finding]:
        return self.flagged.get(step, ()) if step else ()

    def has_open_concern(self, step: Step) -> bool:
        return any(each.is_open for each in self.concerns.get(step, ()))

    def foremost(self, findings: Sequence[Finding]) -> Finding | None:
        """The worst that is undecided, or else the worst."""
        return min(findings, key=lambda f: (bool(self.decisions.get(f)), not f.counts, -f.severity.rank), default=None)

    def _index(self, finding: Finding) -> None:
        for action in finding.steps:
            self.flagged[action].append(finding)
        for step in set(finding.related).difference(finding.steps):
            self.cited[step].append(finding)
        # A minor remark on many files would be repeated over each of them.
        is_sweeping = finding.severity.rank < Severity.MEDIUM.rank and len(finding.paths) > _MOST_FILES
        for path in () if is_sweeping else finding.paths:
            self.by_path[path].append(finding)
