"""Sessions grouped by agent, instance, task type or week, and what each group shows."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import zip_longest
from operator import itemgetter
from typing import NamedTuple

from replay.audit.profile.figures import FIGURES, Figure
from replay.history.sessions import Instance, PastSession
from replay.history.stats.cases import REVIEW_COUNTS
from replay.history.stats.estimates import FEWEST_FOR_INTERVAL, Estimate, estimate, wilson

# The fields that tell the groups of each table apart.
GROUPINGS = {
    "agent": ("agent", "repository"),
    "instance": Instance._fields,
    "task": ("task_type",),
    "week": ("week",),
    "trust": (*Instance._fields, "task_type"),
}
_TREND_POINTS = 12
_ID_LENGTH = 8


class Reviews(NamedTuple):
    """Sessions by their last sign-off, and the findings decided in it."""

    reviewed: int
    approved: int
    changes_requested: int
    rejected: int
    # Approved with no earlier sign-off having sent it back.
    approved_first_time: int
    confirmed_findings: int
    dismissed_findings: int

    @property
    def approval(self) -> Estimate | None:
        if not self.reviewed:
            return None
        share = self.approved / self.reviewed
        interval = wilson(share, self.reviewed) if self.reviewed >= FEWEST_FOR_INTERVAL else (None, None)
        return Estimate(share, self.reviewed, *interval)


class Group:
    def __init__(self, key: dict[str, str], sessions: Sequence[PastSession]) -> None:
        """`sessions` are oldest first."""
        self.key, self.sessions = key, sessions

    @cached_property
    def id(self) -> str:
        """What `--group` takes: a task type, a week, or else a digest. Empty for all sessions."""
        if len(self.key) <= 1:
            return "".join(self.key.values())
        return hashlib.sha256(repr(self.key).encode()).hexdigest()[:_ID_LENGTH]

    def estimate(self, figure: Figure) -> Estimate | None:
        return estimate(self._values[figure.key], figure.unit)

    def trend(self, figure: Figure) -> list[float]:
        """The typical value in up to twelve equal runs of sessions, oldest first."""
        values = self._values[figure.key]
        points = min(len(values), _TREND_POINTS)
        runs = (values[at * len(values) // points : (at + 1) * len(values) // points] for at in range(points))
        return [typical.value for run in runs if (typical := estimate(run, figure.unit))]

    @cached_property
    def _values(self) -> dict[str, list[float]]:
        """Of every figure, in one pass over the sessions."""
        rows = map(itemgetter(*FIGURES), [session.figures for session in self.sessions])
        columns = zip_longest(FIGURES, zip(*rows, strict=True), fillvalue=())
        return {str(key): [value for value in column if value is not None] for key, column in columns}

    @cached_property
    def findings(self) -> Counter[str]:
        by_rule: Counter[str] = Counter()
        for session in self.sessions:
            for rule, count in (session.profile.findings or {}).items():
                by_rule[rule] += count
        return by_rule

    @cached_property
    def reviews(self) -> Reviews:
        reviewed = [session for session in self.sessions if session.sign_offs]
        return Reviews(**{name: len(cases_in(reviewed)) for name, cases_in in REVIEW_COUNTS.items()})


def grouped(sessions: Sequence[PastSession], by: str) -> list[Group]:
    """Weeks are in order; other groups have the most recently active first."""
    if by == "trust":
        sessions = [session for session in sessions if session.sign_offs]
    members: dict[tuple[str, ...], list[PastSession]] = {}
    for session in sessions:
        members.setdefault(_KEYS[by](session), []).append(session)
    groups = [Group(dict(zip(GROUPINGS[by], key, strict=True)), own) for key, own in members.items()]
    return sorted(groups, key=lambda group: group.sessions[-1].started, reverse=by != "week")


def week_of(session: PastSession) -> str:
    """Its Monday."""
    day = date.fromtimestamp(session.started)
    return (day - timedelta(day.weekday())).isoformat()


_KEYS: dict[str, Callable[[PastSession], tuple[str, ...]]] = {
    "agent": lambda session: (session.instance.agent, session.instance.repository),
    "instance": lambda session: session.instance,
    "task": lambda session: (session.task_type,),
    "week": lambda session: (week_of(session),),
    "trust": lambda session: (*session.instance, session.task_type),
}
