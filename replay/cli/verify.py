"""`replay verify`: is this branch covered by valid approvals?"""

import argparse
import sys

from replay.audit.request import Request
from replay.audit.target import Target
from replay.cli.main import reader_may_leave
from replay.cli.options import add_repo_option
from replay.parsers.errors import ReplayError
from replay.reports import verification
from replay.review.verifying.verification import verify
from replay.worktree.git import find_repository, why_no_repository

_FORMATS = {"text": verification.text, "json": verification.json, "markdown": verification.markdown}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("logs", nargs="*", metavar="LOG", help="also check that these are the logs that were reviewed")
    parser.add_argument("--session", metavar="ID", help="which session, when LOG holds several")
    add_repo_option(parser)
    parser.add_argument("--base", metavar="REV", help="the branch to be merged into (default: the default branch)")
    parser.add_argument("--head", metavar="REV", help="the commit to verify (default: HEAD)")
    parser.add_argument("--format", choices=_FORMATS, default="text")


def run(arguments: argparse.Namespace) -> int:
    repository = find_repository(arguments.repo)
    if not repository:
        raise ReplayError(why_no_repository())
    logs = None
    if arguments.logs or arguments.session:
        from replay.audit.opening import open_audit

        logs = open_audit(
            Request(tuple(arguments.logs), arguments.repo, arguments.base, arguments.head, session=arguments.session)
        )
    result = verify(Target.resolve(repository, arguments.base, arguments.head), logs)
    with reader_may_leave():
        sys.stdout.write(_FORMATS[arguments.format](result))
    return int(not result.passed)
