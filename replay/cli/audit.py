"""`replay audit`: review sessions on the screen, or print a report."""

import argparse
from collections.abc import Callable

from replay.audit.audit import Audit
from replay.audit.diff_alone import DiffAudit
from replay.audit.no_session import NoSession
from replay.audit.request import Request, is_session_id
from replay.cli.options import add_review_subject, request_from
from replay.cli.reviewing import add_review_options, review, take_keyboard_back, wants_screen
from replay.parsers.errors import ReplayError, UnusableLog
from replay.review.opening import open_logs_or_record, open_named
from replay.review.records.branch_record import record_of_branch


def configure(parser: argparse.ArgumentParser) -> None:
    add_review_subject(parser)
    add_review_options(parser)


def run(arguments: argparse.Namespace) -> int:
    request = request_from(arguments)
    if not wants_screen(arguments):
        return review(_opened(open_logs_or_record, request), arguments)
    try:
        audit = _opened(open_named, request)
    except NoSession as failure:
        audit = _in_place_of_logs(failure, request)
    return review(audit, arguments)


def _opened(open_request: Callable[[Request], Audit], request: Request) -> Audit:
    """An id that `replay list` shows may be of a session that only a record is left of."""
    try:
        return open_request(request)
    except UnusableLog:
        if len(request.logs) != 1 or not is_session_id(request.logs[0]):
            raise
        from replay.history.history import open_history
        from replay.history.naming import resolved
        from replay.history.scope import Scope

        with open_history(Scope.of([request.repo]), audit_logs=False) as history:
            recorded = resolved(history, request)
        if recorded is request:
            raise
        return open_request(recorded)


def _in_place_of_logs(failure: NoSession, request: Request) -> Audit:
    """A record that still describes the branch opens at once. Otherwise the reviewer chooses."""
    from replay.tui.app import offer_review

    recorded = record_of_branch(failure, request)
    if recorded and not recorded.outdated:
        return recorded
    try:
        diff_alone = DiffAudit(failure.target, request)
    except ReplayError:  # there is no diff to offer
        raise failure from None
    take_keyboard_back()
    if chosen := offer_review(failure, diff_alone, recorded):
        return chosen
    raise failure
