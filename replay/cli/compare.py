"""`replay compare`: two runs side by side."""

import argparse
import sys
from collections.abc import Sequence
from typing import TypeVar

from replay.audit.request import Request
from replay.cli.looking_back import add_scope_options, history_for
from replay.cli.options import LOG_OR_RECORD
from replay.history.comparison import Comparison, Run
from replay.history.naming import open_run, resolved
from replay.parsers.errors import ReplayError
from replay.reports.history import comparison as report
from replay.reports.history.comparison_json import write_json

T = TypeVar("T")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help=LOG_OR_RECORD)
    parser.add_argument("b", metavar="B", help="the other run")
    add_scope_options(parser, "text", "json", repo_help="the repository; give it twice for A's and then B's")
    parser.add_argument("--head", action="append", default=[], metavar="REV", help="twice: A's result, then B's")
    parser.add_argument("--base", metavar="REV", help="with --head, what both are to be merged into")
    parser.add_argument("--full", action="store_true", help="leave no finding, step or line out")


def run(arguments: argparse.Namespace) -> int:
    if len(arguments.head) not in (0, 2) or len(arguments.repo) > 2:
        raise ReplayError("Give --head twice or not at all, and --repo at most twice: first for A, then for B.")
    if arguments.a == arguments.b == "-":
        raise ReplayError("Only one of the runs can come from standard input.")
    # One checkout's diff cannot be the result of both.
    with_diff = bool(arguments.head) or len({folder.resolve() for folder in arguments.repo}) == 2
    sides = zip((arguments.a, arguments.b), _for_each(arguments.repo), _for_each(arguments.head), strict=True)
    requests = [Request((name,), repo, arguments.base, head) for name, repo, head in sides]
    with history_for(arguments, audit_logs=arguments.all) as history:
        a, b = (open_run(resolved(history, request), with_diff=with_diff) for request in requests)
    comparison = Comparison(Run("A", a), Run("B", b))
    if arguments.format == "json":
        write_json(comparison, sys.stdout.buffer)
    else:
        report.write_text(comparison, sys.stdout, full=arguments.full)
    return 0


def _for_each(given: Sequence[T]) -> tuple[T | None, T | None]:
    return (given[0], given[-1]) if given else (None, None)
