"""Opens what is to be reviewed: logs, a record that is named, or the record of a branch that has no log."""

import os
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.no_session import NoSession
from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.parsers.errors import ReplayError
from replay.review.record import is_record
from replay.review.records.branch_record import record_of_branch
from replay.review.records.reopening import open_record


def open_logs_or_record(request: Request) -> Audit:
    """With no log to be found, this is the branch's last record."""
    try:
        return open_named(request)
    except NoSession as error:
        if recorded := record_of_branch(error, request):
            return recorded
        raise


def open_to_sign(request: Request) -> Audit:
    """A script signs on the strength of another's record only by naming it."""
    try:
        return open_named(request)
    except NoSession as error:
        if recorded := record_of_branch(error, request):
            path = error.target.repository.top / recorded.record.path
            # On Windows, no relative path leads to another drive.
            name = os.path.relpath(path) if path.drive == Path.cwd().drive else path
            error.add_note(f"To sign from the branch's record, name it: {name}")
        raise


def open_named(request: Request) -> Audit:
    """Raises NoSession if the request names nothing, and no log is found."""
    if not any(map(is_record, request.logs)):
        return open_audit(request)
    if request.no_log:
        raise ReplayError("--no-log reviews the diff alone. Leave out the record.")
    return open_record(request)
