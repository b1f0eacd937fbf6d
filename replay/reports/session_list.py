"""A repository's sessions, for `replay list` and the picker."""

import time
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple, TextIO

import orjson
from rich.text import Text

from replay.audit.finding_logs import short_ids, task_of
from replay.parsers.discovery import FoundSession
from replay.reports.json_report import SCHEMA, iso_time
from replay.reports.printing import print_rows
from replay.review.record import Record
from replay.review.records.succession import in_order
from replay.review.remarks import Verdict
from replay.text.sanitising import one_line, visible

_HEADINGS = ("Id", "Agent", "Last active", "Branch", "Sign-off", "Task")


class SessionRow(NamedTuple):
    """Its text is masked, and safe to show."""

    # Long enough to tell it from the others.
    id: str
    agent: str
    time: str
    branch: str
    # "approved", "changes requested", "rejected", or empty.
    sign_off: str
    task: str
    found: FoundSession
    verdict: Verdict | None


def session_rows(sessions: Sequence[FoundSession], records: Sequence[Record]) -> list[SessionRow]:
    ids, rows = short_ids(sessions), []
    verdicts = {session_id: record.verdict for record in in_order(records) for session_id in record.session_ids}
    for found in sessions:
        when, verdict = time.strftime("%Y-%m-%d %H:%M", time.localtime(found.modified)), verdicts.get(found.id)
        name, branch, sign_off = one_line(ids[found.id]), one_line(found.branch), verdict.label if verdict else ""
        rows.append(SessionRow(name, found.agent, when, branch, sign_off, task_of(found), found, verdict))
    return rows


def write_text(rows: Sequence[SessionRow], out: TextIO) -> None:
    cells = [[Text(cell or "-") for cell in row[:6]] for row in rows]
    print_rows([[Text(heading, "bold") for heading in _HEADINGS], *cells], out)


def write_json(rows: Sequence[SessionRow], out: BinaryIO) -> None:
    sessions = [
        {
            "id": visible(row.found.id),
            "agent": row.agent,
            "path": visible(str(row.found.path)),
            "started": iso_time(row.found.started),
            "modified": iso_time(row.found.modified),
            "branch": row.branch or None,
            "task": row.task,
            "verdict": row.verdict,
        }
        for row in rows
    ]
    out.write(orjson.dumps({"schema": SCHEMA, "sessions": sessions}, option=orjson.OPT_INDENT_2) + b"\n")
