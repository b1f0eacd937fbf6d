"""Replay a coding agent's session beside its diff, and sign off on what it did."""

import os
from collections.abc import Iterable
from typing import Any

from replay.parsers.errors import ReplayError

__all__ = ["ReplayError", "audit_report"]


def audit_report(
    *logs: str | os.PathLike[str],
    repo: str | os.PathLike[str] | None = None,
    base: str | None = None,
    head: str | None = None,
    scope: Iterable[str] = (),
    task: str | None = None,
) -> dict[str, Any]:
    """What `replay audit --format json` prints for the same arguments. Raises `ReplayError` on unusable input."""
    # Imported here, since every command imports this module first.
    from io import BytesIO
    from pathlib import Path

    import orjson

    from replay.audit.request import Request
    from replay.reports import json_report
    from replay.review.opening import open_logs_or_record
    from replay.review.review import Review
    from replay.worktree.programs import ignore_programs_in_current_folder

    ignore_programs_in_current_folder()
    request = Request(
        tuple(os.fspath(log) for log in logs), Path(repo) if repo else None, base, head, tuple(scope), task
    )
    json_report.write(Review(open_logs_or_record(request).load()), out := BytesIO())
    report: dict[str, Any] = orjson.loads(out.getvalue())
    return report
