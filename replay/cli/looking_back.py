"""What the commands about past sessions share: their scope, and the index."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from replay.history.history import History, open_history
from replay.history.index.entries import Extract
from replay.history.scope import Scope
from replay.text.wording import count_of

NO_HISTORY = "No session or audit record was found here. Try --all for every repository on this machine."
_PROBLEMS_SHOWN = 3
# Fewer are indexed before anyone would wonder.
_WORTH_TELLING = 5


def add_scope_options(parser: argparse.ArgumentParser, *formats: str, repo_help: str = "") -> None:
    repo_help = repo_help or "a repository; repeat it for several (default: the current one)"
    parser.add_argument("--repo", type=Path, action="append", default=[], metavar="DIR", help=repo_help)
    parser.add_argument("--all", action="store_true", help="every repository on this machine")
    parser.add_argument("--format", choices=formats, help=f"print this (default with no terminal: {formats[0]})")


def history_for(arguments: argparse.Namespace, *, audit_logs: bool = True) -> AbstractContextManager[History]:
    return open_history(Scope.of(arguments.repo, everywhere=arguments.all), show_progress, audit_logs=audit_logs)


def warn_of(problems: list[str], *, listed_in_json: bool = True) -> None:
    for problem in problems[:_PROBLEMS_SHOWN]:
        print(f"replay: left out: {problem}", file=sys.stderr)
    if len(problems) > _PROBLEMS_SHOWN:
        where = ", which --format json lists" if listed_in_json else ""
        print(f"replay: and {len(problems) - _PROBLEMS_SHOWN:,} more{where}.", file=sys.stderr)


def show_progress(extracts: Iterator[Extract], total: int) -> Iterator[Extract]:
    if total < _WORTH_TELLING:
        yield from extracts
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        # Redrawn by hand, as a thread must not be running when the workers are forked.
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            yield from bar.track(extracts, total, description="Indexing sessions")
    else:
        print(f"Indexing {count_of(total, 'log or record', 'logs and records')}…", file=sys.stderr)
        yield from extracts
