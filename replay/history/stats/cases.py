"""The sessions or findings behind each count."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from replay.audit.profile.figures import FIGURES, Figure
from replay.history.sessions import PastFinding, PastSession
from replay.policy.severity import Severity
from replay.review.remarks import Verdict

SESSIONS = "sessions"
FINDINGS = "findings"
# The rule whose findings show where a session fell short on a figure.
_RULES_BEHIND = {
    "completed": "interrupted",
    "lost_calls": "interrupted",
    "file_read": "blind-write",
    "verified": "unverified",
}


class Case(NamedTuple):
    session: PastSession
    # The log or record that shows it.
    source: str
    finding: PastFinding | None = None
    step: int | None = None
    step_id: str | None = None
    # The session's own, if the count is of the sessions that have a figure.
    value: float | None = None


def cases_of(name: str, sessions: Sequence[PastSession]) -> list[Case]:
    """`name` is "sessions", "findings", one of `REVIEW_COUNTS`, a figure or a rule. Worst first, then latest."""
    latest_first = sessions[::-1]
    if name == SESSIONS:
        return _whole(latest_first)
    if name in REVIEW_COUNTS:
        return REVIEW_COUNTS[name]([session for session in latest_first if session.sign_offs])
    if name in FIGURES:
        return _with_figure(FIGURES[name], latest_first)
    cases = (
        _at_finding(session, session.details.source, finding)
        for session in latest_first
        for finding in session.details.findings
        if name in (FINDINGS, finding.rule)
    )
    return sorted(cases, key=_severity_rank, reverse=True)


def _whole(sessions: Sequence[PastSession]) -> list[Case]:
    return [Case(session, session.source) for session in sessions]


def _at_finding(session: PastSession, source: str, finding: PastFinding) -> Case:
    return Case(session, source, finding, finding.step, finding.step_id)


def _severity_rank(case: Case) -> int:
    return Severity(case.finding.severity).rank if case.finding and case.finding.severity else -1


def _with_figure(figure: Figure, sessions: Sequence[PastSession]) -> list[Case]:
    """Where neither more nor less is better, the highest is first."""
    cases = [
        _behind_figure(figure, session)._replace(value=session.figures[figure.key])
        for session in sessions
        if session.figures[figure.key] is not None
    ]
    return sorted(cases, key=lambda case: case.value or 0, reverse=figure.better <= 0)


def _behind_figure(figure: Figure, session: PastSession) -> Case:
    details = session.details
    if figure.key in details.first_steps:
        return Case(session, details.source, None, *details.first_steps[figure.key])
    if rule := _RULES_BEHIND.get(figure.key):
        for finding in details.findings:
            if finding.rule == rule:
                return _at_finding(session, details.source, finding)
    return Case(session, session.source)


def _with_verdict(verdict: Verdict, reviewed: Sequence[PastSession]) -> list[Case]:
    return _whole([session for session in reviewed if session.sign_off and session.sign_off.verdict == verdict])


def _approved_first_time(reviewed: Sequence[PastSession]) -> list[Case]:
    return _whole([each for each in reviewed if {sign_off.verdict for sign_off in each.sign_offs} == {Verdict.APPROVE}])


def _confirmed(reviewed: Sequence[PastSession]) -> list[Case]:
    """What was confirmed and then fixed is gone from the last record, so each session's fullest counts."""
    cases = []
    for session in reviewed:
        fullest = max(reversed(session.sign_offs), key=lambda sign_off: len(sign_off.confirmed))
        cases += [_at_finding(session, fullest.source, finding) for finding in fullest.confirmed]
    return cases


def _dismissed(reviewed: Sequence[PastSession]) -> list[Case]:
    cases = []
    for session in reviewed:
        last = session.sign_offs[-1]
        cases += [_at_finding(session, last.source, finding) for finding in last.dismissed]
    return cases


# Each takes sessions that have a sign-off. The count that `stats` shows is the length of what it returns.
REVIEW_COUNTS: dict[str, Callable[[Sequence[PastSession]], list[Case]]] = {
    "reviewed": _whole,
    "approved": partial(_with_verdict, Verdict.APPROVE),
    "changes_requested": partial(_with_verdict, Verdict.REQUEST_CHANGES),
    "rejected": partial(_with_verdict, Verdict.REJECT),
    "approved_first_time": _approved_first_time,
    "confirmed_findings": _confirmed,
    "dismissed_findings": _dismissed,
}
