"""A repository's sessions, for `replay list` and the picker."""

import time
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple, TextIO

from replay.audit.finding_logs import short_ids
from replay.history.history import History
from replay.parsers.discovery import FoundSession
from replay.reports.plain import Printer, Styled, iso_time, write_document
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
    # "approved", "approved in part", "changes requested", "rejected", or empty.
    sign_off: str
    task: str
    found: FoundSession
    verdict: Verdict | None


def session_rows(history: History) -> list[SessionRow]:
    """The last to be written is first."""
    here = {head.found.id for head in history.heads if not head.is_stored}
    heads = (head for head in history.heads if not (head.is_stored and head.found.id in here))
    found_once = {(head.found.path, head.found.id): head.found for head in heads}
    sessions = sorted(found_once.values(), key=lambda found: found.modified, reverse=True)
    ids, rows = short_ids(sessions), []
    sign_offs = {each.id: each.sign_off for each in history.sessions}
    for found in sessions:
        when, last = time.strftime("%Y-%m-%d %H:%M", time.localtime(found.modified)), sign_offs.get(found.id)
        name, branch = one_line(ids[found.id]), one_line(found.branch)
        sign_off, verdict = (last.label, Verdict(last.verdict)) if last else ("", None)
        rows.append(SessionRow(name, found.agent, when, branch, sign_off, found.task, found, verdict))
    return rows


def write_text(rows: Sequence[SessionRow], out: TextIO) -> None:
    cells = [[cell or "-" for cell in row[:6]] for row in rows]
    Printer(out).table([[Styled(heading, "bold") for heading in _HEADINGS], *cells])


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
    write_document({"sessions": sessions}, out)
