"""`replay stats` as text, JSON or CSV."""

import csv
from collections.abc import Iterator, Sequence
from typing import BinaryIO, TextIO

from replay.audit.profile.figures import FIGURES, Figure
from replay.history.sessions import Instance, PastSession
from replay.history.stats.drift import Drift, drifts_in
from replay.history.stats.estimates import Estimate
from replay.history.stats.groups import GROUPINGS, Group, Reviews, grouped
from replay.reports.history import stats_words as words
from replay.reports.plain import Printer, Styled, iso_time, write_document

_ROWS_SHOWN = 12
_MARKS = {
    "worse": Styled("  ! ", "bold red"),
    "better": Styled("  + ", "bold green"),
    "cause": Styled("    "),
    "steady": Styled("  = ", "dim"),
    "unknown": Styled("  ? ", "dim"),
}
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_text(sessions: Sequence[PastSession], out: TextIO, by: str | None, trend: Figure) -> None:
    """With `by`, that one table in full."""
    printer, everything = Printer(out), Group({}, sessions)
    printer.paragraph(Styled(words.headline(everything), "bold"))
    if not by:
        printer.heading("Drift")
        for kind, line in words.drift_lines(drifts_in(sessions)):
            printer.paragraph(line, _MARKS[kind])
        printer.heading("All sessions")
        _table(printer, words.figure_table(everything))
        printer.paragraph(words.findings_words(everything), Styled("  Findings: ", "dim"))
    for name in [by] if by else GROUPINGS:
        groups = grouped(sessions, name)
        shown = groups if by else groups[-_ROWS_SHOWN:] if name == "week" else groups[:_ROWS_SHOWN]
        rest = f"the latest {len(shown)} of {len(groups):,}; --by {name} lists them all" * (len(shown) < len(groups))
        printer.heading(words.TITLES[name], rest)
        if shown:
            _table(printer, words.group_table(shown, name, trend))
        else:
            printer.paragraph(words.NO_REVIEWS, "  ")
    printer.line()
    printer.paragraph(Styled(words.LEGEND, "dim"))


def write_json(sessions: Sequence[PastSession], out: BinaryIO, by: str | None, skipped: Sequence[str]) -> None:
    everything = Group({}, sessions)
    tables = {
        f"by_{name}": [_group(group) for group in grouped(sessions, name)] for name in ([by] if by else GROUPINGS)
    }
    drift = list(map(_drift, drifts_in(sessions)))
    write_document({"total": _figures(everything), "drift": drift, **tables, "skipped": skipped}, out)


def write_csv(sessions: Sequence[PastSession], out: TextIO, by: str | None) -> None:
    """A row for each session, or with `by`, for each group. An empty cell is not recorded."""
    rows = _group_rows(grouped(sessions, by), by) if by else _session_rows(sessions)
    csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in rows)


def _table(printer: Printer, table: words.Table) -> None:
    printer.table([[Styled(heading, "dim") for heading in table.headings], *table.rows], right=table.right, indent="  ")


def _group(group: Group) -> dict[str, object]:
    key = {name: value or None for name, value in group.key.items()}
    return {**key, **_figures(group), "session_ids": [session.id for session in group.sessions]}


def _figures(group: Group) -> dict[str, object]:
    return {
        "sessions": len(group.sessions),
        **group.reviews._asdict(),
        "approval": _estimate(group.reviews.approval),
        "figures": {key: _estimate(group.estimate(figure)) for key, figure in FIGURES.items()},
        "findings": dict(group.findings.most_common()),
    }


def _estimate(typical: Estimate | None) -> dict[str, object] | None:
    return typical and {name: value and round(value, 4) for name, value in typical._asdict().items()}


def _drift(drift: Drift) -> dict[str, object]:
    return {
        "agent": drift.agent,
        "repository": drift.repository or None,
        "sessions": drift.sessions,
        "status": "drifted" if drift.alarms else "steady" if drift.checked else "too-few-sessions",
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
    yield [*GROUPINGS[by], "sessions", *Reviews._fields, *FIGURES]
    for group in groups:
        figures = (typical and typical.value for typical in map(group.estimate, FIGURES.values()))
        yield [*group.key.values(), len(group.sessions), *group.reviews, *figures]


def _inert(cell: object) -> object:
    """Where the separator is a semicolon, a spreadsheet starts a new cell at each one."""
    if isinstance(cell, str):
        return ";".join("'" * part.lstrip(' "').startswith(_FORMULA_STARTS) + part for part in cell.split(";"))
    return round(cell, 4) if isinstance(cell, float) else cell
