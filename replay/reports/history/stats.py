"""`replay stats` as text, JSON or CSV."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO, TextIO

from replay.audit.profile.figures import FIGURES, Figure
from replay.history.sessions import Instance, PastSession
from replay.history.stats.cases import SESSIONS
from replay.history.stats.counts import Count
from replay.history.stats.drift import Drift, drifts_in
from replay.history.stats.estimates import Estimate
from replay.history.stats.groups import GROUPINGS, Group, Reviews, grouped
from replay.reports.history import stats_words as words
from replay.reports.history.cases import CaseCommands
from replay.reports.history.spreadsheets import write_rows
from replay.reports.plain import Printer, Styled, iso_time, write_document

_ROWS_SHOWN = 12
_MARKS = {
    "worse": Styled("  ! ", "bold red"),
    "better": Styled("  + ", "bold green"),
    "cause": Styled("    "),
    "steady": Styled("  = ", "dim"),
    "unknown": Styled("  ? ", "dim"),
}
# The tables whose rows are named by their own id, and so need no column for it.
_NAMED_BY_ID = ("task", "week")


def write_text(
    sessions: Sequence[PastSession], out: TextIO, by: str | None, trend: Figure, command_for: CaseCommands
) -> None:
    """With `by`, that one table in full."""
    printer, everything = Printer(out), Group({}, sessions)
    headline = words.headline(everything)
    printer.paragraph(Styled(words.text_of(headline), "bold"))
    _commands(printer, headline, command_for)
    if not by:
        _overview(printer, everything, command_for)
    for name in [by] if by else GROUPINGS:
        groups = grouped(sessions, name)
        shown = groups if by else groups[-_ROWS_SHOWN:] if name == "week" else groups[:_ROWS_SHOWN]
        rest = f"the latest {len(shown)} of {len(groups):,}; --by {name} lists them all" * (len(shown) < len(groups))
        printer.heading(words.TITLES[name], rest)
        if shown:
            _groups(printer, shown, name, trend, command_for)
        else:
            printer.paragraph(words.NO_REVIEWS, "  ")
    printer.line()
    printer.paragraph(Styled(words.LEGEND, "dim"))


def write_json(
    sessions: Sequence[PastSession], out: BinaryIO, by: str | None, skipped: Sequence[str], command_for: CaseCommands
) -> None:
    total = _figures(Group({}, sessions), command_for)
    tables = {
        f"by_{name}": [_group(group, command_for) for group in grouped(sessions, name)]
        for name in ([by] if by else GROUPINGS)
    }
    drift = [_drift(each, command_for) for each in drifts_in(sessions)]
    write_document({"total": total, "drift": drift, **tables, "skipped": skipped}, out)


def write_csv(sessions: Sequence[PastSession], out: TextIO, by: str | None) -> None:
    """A row for each session, or with `by`, for each group. An empty cell is not recorded."""
    write_rows(_group_rows(grouped(sessions, by), by) if by else _session_rows(sessions), out)


def _overview(printer: Printer, everything: Group, command_for: CaseCommands) -> None:
    printer.heading("Lasting changes")
    for kind, line in words.drift_lines(drifts_in(everything.sessions)):
        printer.paragraph(words.text_of(line), _MARKS[kind])
        _commands(printer, line, command_for, indent="    ")
    printer.heading("All sessions")
    _table(printer, words.figure_table(everything))
    first, *others = FIGURES
    printer.line(Styled(f"  Cases of the first row: {command_for(Count(everything, first))}", "dim"))
    printer.paragraph(Styled(f"Other rows: --cases {', '.join(others)}.", "dim"), "  ")
    printer.heading("Findings", "" if everything.findings else "none")
    _commands(printer, words.findings_line(everything), command_for, style="")


def _groups(printer: Printer, groups: Sequence[Group], by: str, trend: Figure, command_for: CaseCommands) -> None:
    table = words.group_table(groups, by, trend)
    if by not in _NAMED_BY_ID:
        table.headings.insert(-1, "Group")
        for row, group in zip(table.rows, groups, strict=True):
            row.insert(-1, words.Phrase(group.id))
    _table(printer, table)
    first, *others = words.column_names(by)
    printer.line(Styled(f"  Cases of the first count: {command_for(Count(groups[0], first))}", "dim"))
    printer.paragraph(Styled(f"Other rows: change --group. Other columns: --cases {', '.join(others)}.", "dim"), "  ")


def _table(printer: Printer, table: words.Table) -> None:
    rows = [[cell.text for cell in row] for row in table.rows]
    printer.table([[Styled(heading, "dim") for heading in table.headings], *rows], right=table.right, indent="  ")


def _commands(
    printer: Printer, line: words.Line, command_for: CaseCommands, *, indent: str = "  ", style: str = "dim"
) -> None:
    """Prints each count beside its command, which is never wrapped or cut, so that it can be copied."""
    counts = [(text, count) for text, count in line if count]
    width = max((len(text) for text, _ in counts), default=0)
    for text, count in counts:
        printer.line(indent, Styled(text.ljust(width), style), Styled(f"  {command_for(count)}", "dim"))


def _group(group: Group, command_for: CaseCommands) -> dict[str, object]:
    key = {name: value or None for name, value in group.key.items()}
    session_ids = [session.id for session in group.sessions]
    return {**key, "group": group.id, **_figures(group, command_for), "session_ids": session_ids}


def _figures(group: Group, command_for: CaseCommands) -> dict[str, object]:
    counts = {SESSIONS: len(group.sessions), **group.reviews._asdict()}
    figures = {key: _estimate(group.estimate(figure)) for key, figure in FIGURES.items()}
    findings = dict(group.findings.most_common())
    with_cases = [name for name, value in (counts | figures | findings).items() if value]
    return {
        **counts,
        "approval": _estimate(group.reviews.approval),
        "figures": figures,
        "findings": findings,
        "cases": {name: command_for(Count(group, name)) for name in with_cases},
    }


def _estimate(typical: Estimate | None) -> dict[str, object] | None:
    return typical and {name: value and round(value, 4) for name, value in typical._asdict().items()}


def _drift(drift: Drift, command_for: CaseCommands) -> dict[str, object]:
    return {
        "agent": drift.agent,
        "repository": drift.repository or None,
        "sessions": drift.sessions,
        "status": "drifted" if drift.alarms else "steady" if drift.checked else "too-few-sessions",
        "cases": {SESSIONS: command_for(Count(drift.group, SESSIONS))},
        "checked": [figure.key for figure in drift.checked],
        "alarms": [
            {
                "figure": alarm.figure.key,
                "worse": alarm.is_worse,
                "baseline": _estimate(alarm.baseline),
                "recent": _estimate(alarm.recent),
                "since": {"session": alarm.since.id, "time": iso_time(alarm.since.started)},
                "p": alarm.p,
                "changed": [difference._asdict() for difference in alarm.differences],
                "cases": {
                    name: command_for(Count(side, alarm.figure.key))
                    for name, side in zip(("baseline", "recent"), alarm.sides, strict=True)
                },
            }
            for alarm in drift.alarms
        ],
    }


def _session_rows(sessions: Sequence[PastSession]) -> Iterator[list[object]]:
    yield ["session", "started", *Instance._fields, "task_type", "verdict", "actions", "edits", *FIGURES, "task"]
    for session in sessions:
        profile, verdict = session.profile, session.sign_off and session.sign_off.verdict
        about = [session.id, iso_time(session.started), *session.instance, session.task_type, verdict]
        yield [
            *about,
            profile.actions,
            profile.edits,
            *session.figures.values(),
            session.task,
        ]


def _group_rows(groups: Sequence[Group], by: str) -> Iterator[list[object]]:
    yield [*GROUPINGS[by], "sessions", *Reviews._fields, *FIGURES, "group"]
    for group in groups:
        figures = (typical and typical.value for typical in map(group.estimate, FIGURES.values()))
        yield [*group.key.values(), len(group.sessions), *group.reviews, *figures, group.id]
