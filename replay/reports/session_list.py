"""A repository's sessions, for `replay list` and the picker."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from replay.audit.finding_logs import short_ids
from replay.history.history import History
from replay.history.sessions import PastSession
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
    # No log of it is here, so `found.path` is its last record.
    from_record: bool = False


def session_rows(history: History) -> list[SessionRow]:
    """A row for each run. The last to be written is first."""
    past = {session.key: session for session in history.sessions}
    # Of a run's copies, one on this machine wins, and then the last to be written.
    heads = sorted(history.heads, key=lambda head: (not head.is_stored, head.found.modified))
    logs = {history.key_of(head): head.found for head in heads}
    records = {key: _found_in_record(session) for key, session in past.items() if key not in logs}
    sessions = logs | records
    ids, rows = short_ids(list(sessions.values())), []
    for key, found in sorted(sessions.items(), key=lambda each: each[1].modified, reverse=True):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(found.modified))
        name, branch = one_line(ids[found.id]), one_line(found.branch)
        last = past[key].sign_off if key in past else None
        sign_off, verdict = (last.label, Verdict(last.verdict)) if last else ("", None)
        rows.append(SessionRow(name, found.agent, when, branch, sign_off, found.task, found, verdict, key in records))
    return rows


def _found_in_record(session: PastSession) -> FoundSession:
    branch = session.sign_offs[-1].branch if session.sign_offs else ""
    agent, path = session.instance.agent, Path(session.source)
    return FoundSession(agent, session.id, path, "", branch, session.started, session.ended, session.task)


def namesake_lines(rows: Sequence[SessionRow]) -> Iterator[str]:
    """Says how to open the runs that their id does not tell apart."""
    by_id: dict[str, list[SessionRow]] = defaultdict(list)
    for row in rows:
        by_id[row.id].append(row)
    for name, namesakes in by_id.items():
        if len(namesakes) > 1:
            yield f"{len(namesakes)} runs share the id {name}. Open one by its path:"
            yield from (f"  {row.time}  {one_line(str(row.found.path))}" for row in namesakes)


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
            "from_record": row.from_record,
        }
        for row in rows
    ]
    write_document({"sessions": sessions}, out)
