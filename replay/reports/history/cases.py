"""The cases behind a count of `replay stats`, as text, JSON or CSV."""

import shlex
from collections.abc import Iterator, Sequence
from typing import BinaryIO, TextIO

from replay.audit.profile.figures import FIGURES
from replay.history.stats.cases import FINDINGS, SESSIONS, Case
from replay.history.stats.counts import Count
from replay.reports.history.sessions import session_json, short_id
from replay.reports.history.spreadsheets import write_rows
from replay.reports.history.stats_words import REVIEW_WORDS, labels
from replay.reports.plain import Printer, Styled, iso_time, local_day, write_document
from replay.review.record import is_record
from replay.review.remarks import Choice
from replay.text.sanitising import one_line, visible
from replay.text.wording import count_of

_FINDING_FIELDS = ("id", "rule", "severity", "message", "choice")


class CaseCommands:
    """Words the command that lists a count's cases. `options` chose the sessions, so each command repeats them."""

    def __init__(self, options: Sequence[str]) -> None:
        self._start = one_line(shlex.join(["replay", "stats", *options]))

    def __call__(self, count: Count) -> str:
        command = f"{self._start} --cases {shlex.quote(one_line(count.name))}"
        return f"{command} --group {count.group.id}" if count.group.id else command


def title_of(count: Count, cases: Sequence[Case]) -> str:
    name, sessions = count.name, count_of(len(cases), "session")
    if name == SESSIONS:
        return sessions
    if name in FIGURES:
        return f"{FIGURES[name].label} in {sessions}"
    if name in ("confirmed_findings", "dismissed_findings"):
        return count_of(len(cases), f"{name.removesuffix('_findings')} finding")
    if name == "changes_requested":
        return f"{sessions} with changes requested"
    if name in REVIEW_WORDS:
        return f"{sessions} {REVIEW_WORDS[name]}"
    return count_of(len(cases), "finding" if name == FINDINGS else f"{one_line(name)} finding")


def group_words(count: Count) -> str:
    """Says which sessions were counted. Empty for all of them."""
    key = count.group.key
    (label,) = labels([count.group])
    if "week" in key:
        return f"week of {label}"
    if key.get("repository"):
        label += f" in {key['repository']}"
    return f"{label}, {key['side']} the shift" if "side" in key else label


def value_words(count: Count, case: Case) -> str:
    return "" if case.value is None else FIGURES[count.name].format_one(case.value)


def choice_words(case: Case) -> str:
    return Choice(case.finding.choice).label if case.finding and case.finding.choice else ""


def write_text(count: Count, out: TextIO) -> None:
    printer, cases = Printer(out), count.cases()
    title = " · ".join(filter(None, [title_of(count, cases), group_words(count)]))
    printer.paragraph(Styled(title, "bold"))
    if not cases:
        return
    rows = [_cells(count, case) for case in cases]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    cells = [[row[heading] or "-" for heading in headings] for row in rows]
    printer.line()
    printer.table([[Styled(heading, "dim") for heading in headings], *cells])
    printer.line()
    for line in _how_to_open(cases):
        printer.line(Styled(line, "dim"))


def write_json(count: Count, out: BinaryIO, skipped: Sequence[str]) -> None:
    cases = [
        {
            "session": session_json(case.session),
            "source": visible(case.source),
            "step": case.step,
            "step_id": case.step_id and visible(case.step_id),
            "value": case.value and round(case.value, 4),
            "finding": case.finding and {name: getattr(case.finding, name) or None for name in _FINDING_FIELDS},
        }
        for case in count.cases()
    ]
    about = {"name": count.name, "group": count.group.id or None, "count": len(cases)}
    write_document({**about, "cases": cases, "skipped": skipped}, out)


def write_csv(count: Count, out: TextIO) -> None:
    rows: list[list[object]] = [
        ["session", "started", "agent", "value", "step", "finding", *_FINDING_FIELDS[1:], "task", "source"]
    ]
    for case in count.cases():
        session = case.session
        finding = [case.finding and getattr(case.finding, name) for name in _FINDING_FIELDS]
        about = [session.id, iso_time(session.started), session.instance.agent]
        rows.append([*about, case.value, case.step, *finding, session.task, visible(case.source)])
    write_rows(rows, out)


def _how_to_open(cases: Sequence[Case]) -> Iterator[str]:
    """An id will not do for a run that shares it, or for a step that is numbered as a record has it."""
    by_path = [case for case in cases if case.session.run or (case.step and is_record(case.source))]
    if len(by_path) < len(cases):
        yield "To review one: replay audit SESSION"
    lines = (
        f"To review {short_id(case.session)} of {local_day(case.session.started)}: "
        f"replay audit {shlex.quote(one_line(case.source))}"
        for case in by_path
    )
    yield from dict.fromkeys(lines)


def _cells(count: Count, case: Case) -> dict[str, str]:
    """By heading. A column with nothing in it is not printed."""
    session = case.session
    cells = {"Session": short_id(session), "Day": local_day(session.started), "Step": str(case.step or "")}
    if case.finding and case.value is None:
        rule = "" if case.finding.rule == count.name else case.finding.rule
        about = {"Severity": case.finding.severity, "Rule": rule, "Decision": choice_words(case)}
        return cells | about | {"Finding": case.finding.message}
    sign_off = session.sign_off.label if session.sign_off else ""
    return cells | {"Value": value_words(count, case), "Sign-off": sign_off, "Task": session.task}
