"""`replay live`: follow a running session."""

import argparse
import sys
import time
from pathlib import Path

from msgspec.structs import replace

from replay.audit.finding_logs import session_named
from replay.audit.opening import standard_input
from replay.audit.request import Request
from replay.audit.target import Target
from replay.cli.options import add_git_options, add_scope_options, has_terminal
from replay.cli.reviewing import take_keyboard_back
from replay.live.lines import print_lines
from replay.live.watch import Watch
from replay.parsers.agents.base import is_plain_name
from replay.parsers.logs import Log, open_log
from replay.worktree.git import Repository, find_repository

_JUST_BEGUN_SECONDS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    what = "a log, which need not exist yet, a session id, or - (default: this repository's active session)"
    parser.add_argument("log", nargs="?", metavar="LOG", help=what)
    parser.add_argument("--session", metavar="ID", help="which session, when LOG holds several")
    add_git_options(parser)
    add_scope_options(parser)
    bells = ("high", "medium", "low", "never")
    parser.add_argument("--bell", choices=bells, help="ring on a finding this severe (default: policy's, or high)")
    parser.add_argument("--reviewer", action="append", default=[], metavar="NAME", help="whose notes these are")
    parser.add_argument("--key", type=Path, metavar="FILE", help="the SSH key to sign off with")


def run(arguments: argparse.Namespace) -> int:
    request = Request((), arguments.repo, arguments.base, arguments.head, tuple(arguments.scope), arguments.task)
    if repository := find_repository(request.repo):
        # A wrong revision or policy is said now, and not when an agent starts.
        Target.resolve(repository, request.base, request.head).policy()
    source, session = _source(arguments.log or arguments.session, arguments.session, repository)
    watch = Watch(source, repository, replace(request, session=session))
    if not has_terminal():
        print_lines(watch, sys.stdout)
        return 0
    take_keyboard_back()
    from replay.tui.live.screen import follow

    follow(watch, reviewers=tuple(arguments.reviewer), key=arguments.key, bell=arguments.bell)
    return 0


def _source(
    name: str | None, session: str | None, repository: Repository | None
) -> tuple[Path | Log | None, str | None]:
    if name is None:
        return None, None
    if name == "-":
        return standard_input(), None
    path = Path(name).absolute()
    if is_plain_name(name) and not path.exists():
        found = session_named(name, repository)
        return found.path, found.id
    # A file that is not a log is refused, unless it has only just been begun.
    has_rested = path.is_file() and path.stat().st_size and time.time() - path.stat().st_mtime > _JUST_BEGUN_SECONDS
    if has_rested or path.is_fifo():
        log = open_log(path, session)
        return log if log.piped else path, session
    return path, session
