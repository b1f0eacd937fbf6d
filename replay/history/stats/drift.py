"""Whether an agent's recent sessions in a repository differ from its earlier ones, and what changed at that point."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.audit.profile.figures import FIGURES, Figure
from replay.history.sessions import PastSession
from replay.history.stats.estimates import Estimate, values_of
from replay.history.stats.groups import Group, grouped
from replay.history.stats.shifts import FEWEST_A_SIDE, Shift, find_shift

# Each figure's part of the 5% risk of any false alarm. Reading less is the first sign of haste, so it gets most.
WATCHED = {"reads_per_edit": 0.035} | dict.fromkeys(
    ("completed", "file_read", "verified", "first_pass", "rollbacks", "findings_per_100"), 0.015 / 6
)
# A shift further back than this many sessions has become the baseline.
WINDOW = 120
FEWEST_SESSIONS = 2 * FEWEST_A_SIDE
_PARTS = ("model", "version", "settings", "instructions")


class Difference(NamedTuple):
    # "model", "version", "settings" or "instructions"
    part: str
    before: str
    after: str


class Alarm(NamedTuple):
    figure: Figure
    baseline: Estimate
    recent: Estimate
    # The first session at the new level.
    since: PastSession
    p: float
    # Going by ranks, which the two estimates nearly always agree with.
    rose: bool
    differences: list[Difference]
    # The sessions behind `baseline`, and those behind `recent`.
    sides: tuple[Group, Group]

    @property
    def is_worse(self) -> bool:
        return self.rose == (self.figure.better < 0)


class Drift(NamedTuple):
    agent: str
    repository: str
    sessions: int
    # The figures that enough sessions have. With none, there are too few sessions to say anything.
    checked: list[Figure]
    alarms: list[Alarm]
    group: Group


def drifts_in(sessions: Sequence[PastSession]) -> list[Drift]:
    """A new model or version makes a new instance, so each is held against those that it followed."""
    return [drift_of(group.sessions) for group in grouped(sessions, "agent")]


def drift_of(sessions: Sequence[PastSession]) -> Drift:
    """`sessions` are one agent's in one repository, oldest first."""
    latest = sessions[-1].instance
    group = Group({"agent": latest.agent, "repository": latest.repository}, sessions)
    drift = Drift(latest.agent, latest.repository, len(sessions), [], [], group)
    for key, risk in WATCHED.items():
        figure = FIGURES[key]
        series = [session for session in sessions if session.figures[key] is not None][-WINDOW:]
        if shift := find_shift(values_of(figure, series)):
            drift.checked.append(figure)
            if shift.p <= risk:
                drift.alarms.append(_alarm(group, figure, series, shift))
    return drift


def _alarm(group: Group, figure: Figure, series: list[PastSession], shift: Shift) -> Alarm:
    """Of the places that fit the figures, one where the set-up changed is the likeliest."""
    changes = ((at, list(_differences(series, at))) for at in shift.splits)
    at, differences = next((change for change in changes if change[1]), (shift.splits[0], []))
    before = Group(group.key | {"figure": figure.key, "side": "before"}, series[:at])
    after = Group(group.key | {"figure": figure.key, "side": "after"}, series[at:])
    baseline, recent = before.estimate(figure), after.estimate(figure)
    assert baseline and recent
    return Alarm(figure, baseline, recent, series[at], shift.p, shift.rose, differences, (before, after))


def _differences(series: list[PastSession], at: int) -> Iterator[Difference]:
    """What is different from this session on. Something that comes and goes all the time explains nothing."""
    for part in _PARTS:
        before, after = (
            [getattr(session.instance, part) for session in side]
            for side in (series[at - FEWEST_A_SIDE : at], series[at : at + FEWEST_A_SIDE])
        )
        usual = Counter(reversed(before)).most_common(1)[0][0]
        if after[0] not in before and after.count(usual) <= FEWEST_A_SIDE // 4:
            yield Difference(part, usual, after[0])
