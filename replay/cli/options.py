"""Options that several commands share."""

import argparse
import os
import sys
from pathlib import Path

from replay.audit.request import Request
from replay.text.sanitising import visible

LOG_KINDS = "a file, folder, pack or session id, or -"
LOG_OR_RECORD = "a file, folder, pack, session id or audit record, or -"


def add_log_options(parser: argparse.ArgumentParser, what: str = LOG_KINDS) -> None:
    add_log_choice(parser, what)
    add_scope_options(parser)
    parser.set_defaults(no_log=False)


def add_review_subject(parser: argparse.ArgumentParser) -> None:
    add_log_options(parser, LOG_OR_RECORD)
    parser.add_argument("--no-log", action="store_true", help="review the diff alone")


def add_scope_options(parser: argparse.ArgumentParser) -> None:
    meaning = "count these paths as asked for"
    parser.add_argument("--scope", type=visible, action="append", default=[], metavar="GLOB", help=meaning)
    add_task_option(parser)


def add_task_option(parser: argparse.ArgumentParser) -> None:
    meaning = "what the agent was asked, for a log that holds no prompt"
    parser.add_argument("--task", type=visible, metavar="TEXT", help=meaning)


def add_log_choice(parser: argparse.ArgumentParser, what: str = LOG_KINDS) -> None:
    parser.add_argument("logs", nargs="*", metavar="LOG", help=f"{what} (default: the sessions that wrote this diff)")
    parser.add_argument("--session", metavar="ID", help="which session, when LOG holds several")
    add_git_options(parser)


def add_git_options(parser: argparse.ArgumentParser) -> None:
    add_repo_option(parser)
    parser.add_argument("--base", metavar="REV", help="the branch to be merged into (default: the default branch)")
    parser.add_argument("--head", metavar="REV", help="the commit under review (default: HEAD, or the work tree)")


def add_repo_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repo", type=Path, metavar="DIR", help="the repository (default: the current one)")


def request_from(arguments: argparse.Namespace) -> Request:
    logs, scope = tuple(arguments.logs), tuple(arguments.scope)
    place = arguments.repo, arguments.base, arguments.head
    return Request(logs, *place, scope, arguments.task, arguments.session, no_log=arguments.no_log)


def has_terminal() -> bool:
    """Without one, a command that would open a screen prints text."""
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
