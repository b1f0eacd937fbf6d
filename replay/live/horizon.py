"""Judges only the latest turns of a long session, so that one more costs the same however many came before."""

from collections import ChainMap
from collections.abc import Iterable

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.report import ActionReport, Report
from replay.facts.checks import Run
from replay.parsers.shell.script import Purpose
from replay.rules.finding import Finding, worst_first
from replay.session.steps import Action
from replay.session.timeline import Notice
from replay.standing.claims.history import History
from replay.text.wording import count_of

# At least this many turns are judged. The horizon moves up when there are `STRIDE` more.
RECENT_TURNS = 100
STRIDE = 25
_MOST_KEPT = 100


class Horizon:
    """Findings about the turns before it stay as they were when it passed them."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        # The position of the first turn that is judged, and the report on it and the later ones.
        self._first = 0
        self._recent = Report()
        self._judged_turns = 0
        self._earlier_actions: dict[Action, ActionReport] = {}
        # The worst and latest, by id, and how many more there were.
        self._kept: dict[str, Finding] = {}
        self._left_out = 0
        self._kept_steps: set[tuple[str, Action]] = set()

    @property
    def is_due_to_move(self) -> bool:
        return self._judged_turns - self._first >= RECENT_TURNS + STRIDE

    def judge(self, *, is_resting: bool) -> None:
        """The first report is always on the whole log."""
        is_due = self.is_due_to_move
        self._judge_recent(is_resting)
        if is_due:
            self._move(is_resting)
        self._audit.report = self._whole_report()

    def _judge_recent(self, is_resting: bool) -> None:
        step = self._audit.timeline.turns[self._first].steps[0].number if self._first else 1
        self._recent = self._audit.report_from(step, is_resting=is_resting)
        self._judged_turns = len(self._audit.timeline.turns)

    def _move(self, is_resting: bool) -> None:
        before, self._first = self._recent, self._judged_turns - RECENT_TURNS
        self._judge_recent(is_resting)
        still_found = {(finding.id, finding.evidence_digest) for finding in self._recent.findings}
        # The conversation has gone on since any interruption.
        lasting = (f for f in before.findings if f.counts and f.rule != "interrupted")
        kept = self._beside_kept(f for f in lasting if (f.id, f.evidence_digest) not in still_found)
        worst = sorted(kept.values(), key=lambda finding: finding.severity.rank)[-_MOST_KEPT:]
        self._left_out += len(kept) - len(worst)
        self._kept = {finding.id: finding for finding in worst}
        self._kept_steps = {(finding.rule, step) for finding in worst for step in finding.steps}
        self._earlier_actions |= before.actions

    def _beside_kept(self, findings: Iterable[Finding]) -> dict[str, Finding]:
        """Returns those that are kept and still hold, and these, by id."""
        evidence = self._audit.evidence
        test = next(History(evidence, evidence.timeline.steps[-1]).runs(Purpose.TEST), None)
        found = {key: kept for key, kept in self._kept.items() if not _is_overtaken(kept, test)}
        for finding in findings:
            if finding.steps and all((finding.rule, step) in self._kept_steps for step in finding.steps):
                continue  # the later part of one that is kept
            # The audit makes one finding of an act and its repeats. A mild repeat must not hide a grave first time.
            key = f"{finding.id}-{finding.steps[0].number}" if finding.id in found and finding.steps else finding.id
            found[key] = replace(finding, id=key)
        return found

    def _whole_report(self) -> Report:
        recent = self._recent
        if not self._first:
            return recent
        findings = self._beside_kept(recent.findings)
        left_out = f"{count_of(self._left_out, 'earlier finding')} will show only in the full audit."
        return replace(
            recent,
            findings=tuple(sorted(findings.values(), key=worst_first)),
            actions=ChainMap(dict(recent.actions), self._earlier_actions),
            notices=(*recent.notices, Notice("not-shown", left_out)) if self._left_out else recent.notices,
        )


def _is_overtaken(finding: Finding, test: Run | None) -> bool:
    """A later test run says anew how the work stands."""
    return finding.rule == "unverified" and test is not None and test.action.number > finding.steps[-1].number
