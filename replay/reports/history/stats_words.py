"""What the stats report and the stats screen both say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.audit.profile.figures import FIGURES, NOT_RECORDED, Figure, Unit
from replay.history.stats.drift import FEWEST_SESSIONS, Alarm, Difference, Drift
from replay.history.stats.estimates import Estimate
from replay.history.stats.groups import Group
from replay.reports.history.sessions import short_id
from replay.reports.plain import local_day
from replay.text.wording import count_of, listing

TITLES = {"agent": "By agent", "instance": "By instance", "task": "By task type", "week": "By week", "trust": "Trust"}
NOTHING = "-"
LEGEND = f"Each session counts once. {NOTHING} is not recorded, or nothing to judge. Trends run from oldest to latest."
NO_REVIEWS = "No session is signed off yet. `replay audit` ends in a sign-off."

_BLOCKS = "▁▂▃▄▅▆▇█"
_COLUMNS = {
    "completed": "Done",
    "file_read": "Read",
    "reads_per_edit": "Rd/edit",
    "verified": "Verified",
    "first_pass": "1st pass",
    "findings_per_100": "Find/100",
}


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    # The columns that hold numbers.
    right: Sequence[int]


def sparkline(values: Sequence[float], unit: Unit) -> str:
    """From zero, and for a share up to all, so that a small wobble looks small."""
    top = 1.0 if unit is Unit.SHARE else max(values, default=0) or 1.0
    return (
        "".join(_BLOCKS[round(min(1, value / top) * (len(_BLOCKS) - 1))] for value in values) if len(values) > 1 else ""
    )


def headline(everything: Group) -> str:
    sessions, reviewed = everything.sessions, everything.reviews.reviewed
    span = " to ".join(dict.fromkeys(local_day(each.started) for each in (sessions[0], sessions[-1])))
    names = sorted({session.instance.repository for session in sessions} - {""})
    where = f" in {listing(names)}" if names else ""
    return (
        f"{count_of(len(sessions), 'session')}{where}, {span}. {reviewed:,} reviewed ({reviewed / len(sessions):.0%})."
    )


def figure_table(group: Group) -> Table:
    rows = []
    for figure in FIGURES.values():
        if typical := group.estimate(figure):
            cells = [figure.format(typical.value), _interval(figure, typical), f"{typical.sessions:,}"]
            rows.append([figure.label, *cells, sparkline(group.trend(figure), figure.unit)])
        else:
            rows.append([figure.label, NOTHING, "", "0", f"{NOT_RECORDED}, or nothing to judge"])
    return Table(["Figure", "Typical", "95% interval", "Sessions", "Trend"], rows, (1, 3))


def findings_words(group: Group) -> str:
    return ", ".join(f"{rule} {count:,}" for rule, count in group.findings.most_common()) or "none"


def group_table(groups: Sequence[Group], by: str, trend: Figure) -> Table:
    if by == "trust":
        return _trust_table(groups)
    rows = [
        [
            f"{len(group.sessions):,}",
            f"{group.reviews.reviewed:,}",
            *(_typical(group, FIGURES[key]) for key in _COLUMNS),
            sparkline(group.trend(trend), trend.unit),
            label,
        ]
        for group, label in zip(groups, labels(groups), strict=True)
    ]
    name = TITLES[by].removeprefix("By ").capitalize()
    return Table(["Sessions", "Reviewed", *_COLUMNS.values(), trend.label, name], rows, range(2 + len(_COLUMNS)))


def labels(groups: Sequence[Group]) -> list[str]:
    """Settings and instruction files are named only where they are what tells two groups apart."""
    several = len({group.key.get("repository") for group in groups}) > 1
    names, setups = [], []
    for key in (group.key for group in groups):
        where = f"in {key['repository']}" if several and key["repository"] else ""
        name = " ".join(filter(None, [key.get("agent"), key.get("version"), key.get("model"), where, key.get("week")]))
        names.append(": ".join(filter(None, [key.get("task_type"), name])))
        setups.append({*key.get("settings", "").split("; "), *key.get("instructions", "").split("; ")} - {""})
    shared: dict[str, set[str]] = {}
    for name, setup in zip(names, setups, strict=True):
        shared[name] = shared.get(name, setup) & setup
    return [
        f"{name} ({'; '.join(sorted(own))})" if (own := setup - shared[name]) else name
        for name, setup in zip(names, setups, strict=True)
    ]


def drift_lines(drifts: Sequence[Drift]) -> Iterator[tuple[str, str]]:
    """Each with what it is: "worse", "better", "cause", "steady" or "unknown"."""
    few = [drift for drift in drifts if not drift.checked]
    for drift in sorted((drift for drift in drifts if drift.checked), key=lambda drift: not drift.alarms):
        for alarm in drift.alarms:
            yield "worse" if alarm.is_worse else "better", f"{_name(drift)}: {_shift(alarm)}"
            causes = "; ".join(map(_difference, alarm.differences))
            unchanged = "No lasting change of model, version, settings or instructions at that point."
            yield "cause", f"Changed at that point: {causes}." if causes else unchanged
        if not drift.alarms:
            checked = count_of(len(drift.checked), "figure")
            yield "steady", f"{_name(drift)}: no shift in {checked} ({count_of(drift.sessions, 'session')})."
    if few:
        named = listing([f"{_name(drift)} ({drift.sessions})" for drift in few], 4)
        yield "unknown", f"Too few sessions to tell, as it takes {FEWEST_SESSIONS} with the same figure: {named}."


def _trust_table(groups: Sequence[Group]) -> Table:
    rows = []
    for group, label in zip(groups, labels(groups), strict=True):
        reviews, approval = group.reviews, group.reviews.approval
        assert approval
        counts = (*reviews[:4], reviews.confirmed_findings, reviews.dismissed_findings)
        rate = (
            "too few sessions"
            if approval.low is None
            else f"{approval.value:.0%} ({approval.low:.0%}–{approval.high:.0%})"
        )
        rows.append([*(f"{count:,}" for count in counts), rate, label])
    headings = [
        "Reviewed",
        "Approved",
        "Changes",
        "Rejected",
        "Confirmed",
        "Dismissed",
        "Approval",
        "Task type and instance",
    ]
    return Table(headings, rows, range(6))


def _typical(group: Group, figure: Figure) -> str:
    typical = group.estimate(figure)
    return figure.format(typical.value) if typical else NOTHING


def _interval(figure: Figure, typical: Estimate) -> str:
    if typical.low is None or typical.high is None:
        return "too few sessions"
    return f"{figure.format(typical.low)} to {figure.format(typical.high)}"


def _name(drift: Drift) -> str:
    return f"{drift.agent} in {drift.repository}" if drift.repository else drift.agent


def _shift(alarm: Alarm) -> str:
    figure = alarm.figure
    before, after = (
        f"{figure.format(side.value)} ({_interval(figure, side)}, {side.sessions} sessions)"
        for side in (alarm.baseline, alarm.recent)
    )
    since = f"since {local_day(alarm.since.started)} (session {short_id(alarm.since)})"
    return f"{figure.label.lower()} {'rose' if alarm.rose else 'fell'} from {before} to {after} {since}."


def _difference(difference: Difference) -> str:
    before, after = (side.split("; ") for side in difference[1:])
    was, now = (
        "; ".join(item for item in own if item not in other) or "none"
        for own, other in ((before, after), (after, before))
    )
    return f"{difference.part} {was} → {now}"
