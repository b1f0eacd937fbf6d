"""What the stats report and the stats screen both say."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from replay.audit.profile.figures import FIGURES, NOT_RECORDED, Figure, Unit
from replay.history.stats.cases import FINDINGS, SESSIONS
from replay.history.stats.counts import Count
from replay.history.stats.drift import FEWEST_SESSIONS, Alarm, Difference, Drift
from replay.history.stats.estimates import Estimate
from replay.history.stats.groups import Group
from replay.reports.history.sessions import short_id
from replay.reports.plain import local_day
from replay.text.sanitising import one_line
from replay.text.wording import count_of, listing

TITLES = {"agent": "By agent", "instance": "By setup", "task": "By task type", "week": "By week", "trust": "Trust"}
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
_TRUST_COLUMNS = {
    "reviewed": "Reviewed",
    "approved": "Approved",
    "changes_requested": "Changes",
    "rejected": "Rejected",
    "confirmed_findings": "Confirmed",
    "dismissed_findings": "Dismissed",
}
REVIEW_WORDS = {
    "reviewed": "reviewed",
    "approved": "approved",
    "approved_first_time": "approved first time",
    "changes_requested": "changes requested",
    "rejected": "rejected",
    "confirmed_findings": "findings confirmed",
    "dismissed_findings": "findings dismissed",
}
_AGENTS_NAMED = 4


class Phrase(NamedTuple):
    text: str
    # What it counts, if that has any cases.
    counted: Count | None = None


Line = list[Phrase]


class Table(NamedTuple):
    headings: list[str]
    rows: list[Line]
    # The columns that hold numbers.
    right: Sequence[int]


def sparkline(values: Sequence[float], unit: Unit) -> str:
    """From zero, and for a share up to all, so that a small wobble looks small."""
    top = 1.0 if unit is Unit.SHARE else max(values, default=0) or 1.0
    return (
        "".join(_BLOCKS[round(min(1, value / top) * (len(_BLOCKS) - 1))] for value in values) if len(values) > 1 else ""
    )


def text_of(line: Iterable[Phrase]) -> str:
    return "".join(phrase.text for phrase in line)


def headline(group: Group) -> Line:
    sessions, reviewed = group.sessions, group.reviews.reviewed
    span = " to ".join(dict.fromkeys(local_day(each.started) for each in (sessions[0], sessions[-1])))
    names = sorted({session.instance.repository for session in sessions} - {""})
    where = f" in {listing(names)}" if names else ""
    return [
        _sessions(group),
        Phrase(f"{where}, {span}. "),
        _review_count(group, "reviewed", " reviewed"),
        Phrase(f" ({reviewed / len(sessions):.0%})."),
    ]


def figure_table(group: Group) -> Table:
    rows = []
    for figure in FIGURES.values():
        if typical := group.estimate(figure):
            sessions = Phrase(f"{typical.sessions:,}", Count(group, figure.key))
            value, interval = figure.format(typical.value), _interval(figure, typical)
            trend = sparkline(group.trend(figure), figure.unit)
        else:
            sessions, value, interval, trend = Phrase("0"), NOTHING, "", f"{NOT_RECORDED}, or nothing to judge"
        rows.append([Phrase(figure.label), Phrase(value), Phrase(interval), sessions, Phrase(trend)])
    return Table(["Figure", "Typical", "95% interval", "Sessions", "Trend"], rows, (1, 3))


def findings_line(group: Group) -> Line:
    if not (total := group.findings.total()):
        return [Phrase("none")]
    by_rule = (
        Phrase(f"{one_line(rule)} {count:,}", Count(group, rule)) for rule, count in group.findings.most_common()
    )
    return [Phrase(f"{total:,} in all", Count(group, FINDINGS)), Phrase(": "), *_with_commas(by_rule)]


def reviews_line(group: Group) -> Line:
    counts = (_review_count(group, name, f" {words}") for name, words in REVIEW_WORDS.items())
    return _with_commas(phrase for phrase in counts if phrase.counted) or [Phrase("none")]


def group_table(groups: Sequence[Group], by: str, trend: Figure) -> Table:
    """The last column names the group."""
    if by == "trust":
        return _trust_table(groups)
    rows = [
        [
            Phrase(f"{len(group.sessions):,}", Count(group, SESSIONS)),
            _review_count(group, "reviewed"),
            *(_typical(group, FIGURES[key]) for key in _COLUMNS),
            Phrase(sparkline(group.trend(trend), trend.unit)),
            Phrase(label),
        ]
        for group, label in zip(groups, labels(groups), strict=True)
    ]
    name = TITLES[by].removeprefix("By ").capitalize()
    return Table(["Sessions", "Reviewed", *_COLUMNS.values(), trend.label, name], rows, range(2 + len(_COLUMNS)))


def column_names(by: str) -> list[str]:
    """Returns what `--cases` takes for each column of that table, in order."""
    return list(_TRUST_COLUMNS) if by == "trust" else [SESSIONS, "reviewed", *_COLUMNS]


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


def drift_lines(drifts: Sequence[Drift]) -> Iterator[tuple[str, Line]]:
    """Each with what it is: "worse", "better", "cause", "steady" or "unknown"."""
    few = [drift for drift in drifts if not drift.checked]
    for drift in sorted((drift for drift in drifts if drift.checked), key=lambda drift: not drift.alarms):
        for alarm in drift.alarms:
            yield "worse" if alarm.is_worse else "better", [Phrase(f"{_name(drift)}: "), *_shift(alarm)]
            causes = "; ".join(map(_difference, alarm.differences))
            unchanged = "No lasting change of model, version, settings or instructions at that point."
            yield "cause", [Phrase(f"Changed at that point: {causes}." if causes else unchanged)]
        if not drift.alarms:
            checked = count_of(len(drift.checked), "figure")
            yield "steady", [Phrase(f"{_name(drift)}: no shift in {checked} ("), _sessions(drift.group), Phrase(").")]
    if few:
        yield "unknown", _too_few(few)


def _too_few(drifts: Sequence[Drift]) -> Line:
    named = [Phrase(f"{_name(each)} ({each.sessions})", Count(each.group, SESSIONS)) for each in drifts[:_AGENTS_NAMED]]
    others = len(drifts) - len(named)
    return [
        Phrase(f"Too few sessions to tell, as it takes {FEWEST_SESSIONS} with the same figure: "),
        *_with_commas(named),
        Phrase(f" and {others:,} more." if others else "."),
    ]


def _trust_table(groups: Sequence[Group]) -> Table:
    rows = []
    for group, label in zip(groups, labels(groups), strict=True):
        approval = group.reviews.approval
        assert approval
        rate = (
            "too few sessions"
            if approval.low is None
            else f"{approval.value:.0%} ({approval.low:.0%}–{approval.high:.0%})"
        )
        rows.append([*(_review_count(group, name) for name in _TRUST_COLUMNS), Phrase(rate), Phrase(label)])
    return Table([*_TRUST_COLUMNS.values(), "Approval", "Task type and setup"], rows, range(len(_TRUST_COLUMNS)))


def _sessions(group: Group) -> Phrase:
    return Phrase(count_of(len(group.sessions), "session"), Count(group, SESSIONS))


def _review_count(group: Group, name: str, suffix: str = "") -> Phrase:
    number = getattr(group.reviews, name)
    return Phrase(f"{number:,}{suffix}", Count(group, name) if number else None)


def _with_commas(phrases: Iterable[Phrase]) -> Line:
    return [each for phrase in phrases for each in (Phrase(", "), phrase)][1:]


def _typical(group: Group, figure: Figure) -> Phrase:
    typical = group.estimate(figure)
    return Phrase(figure.format(typical.value), Count(group, figure.key)) if typical else Phrase(NOTHING)


def _interval(figure: Figure, typical: Estimate) -> str:
    if typical.low is None or typical.high is None:
        return "too few sessions"
    return f"{figure.format(typical.low)} to {figure.format(typical.high)}"


def _name(drift: Drift) -> str:
    return f"{drift.agent} in {drift.repository}" if drift.repository else drift.agent


def _shift(alarm: Alarm) -> Line:
    figure, (before, after) = alarm.figure, alarm.sides
    return [
        Phrase(f"{figure.label.lower()} {'rose' if alarm.rose else 'fell'} from "),
        *_level(figure, alarm.baseline, before),
        Phrase(" to "),
        *_level(figure, alarm.recent, after),
        Phrase(f" since {local_day(alarm.since.started)} (session {short_id(alarm.since)})."),
    ]


def _level(figure: Figure, typical: Estimate, side: Group) -> Line:
    return [
        Phrase(f"{figure.format(typical.value)} ({_interval(figure, typical)}, "),
        Phrase(count_of(typical.sessions, "session"), Count(side, figure.key)),
        Phrase(")"),
    ]


def _difference(difference: Difference) -> str:
    before, after = (side.split("; ") for side in difference[1:])
    was, now = (
        "; ".join(item for item in own if item not in other) or "none"
        for own, other in ((before, after), (after, before))
    )
    return f"{difference.part} {was} → {now}"
