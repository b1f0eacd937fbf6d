"""`replay search`: how did we solve this before?"""

import argparse
import sys
from functools import partial

from replay.cli.looking_back import NO_HISTORY, add_scope_options, history_for, warn_of
from replay.cli.options import has_terminal
from replay.history.index.entries import Topic
from replay.history.search import search
from replay.parsers.errors import ReplayError
from replay.reports.history import search as report
from replay.text.sanitising import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help='words or a question; "double quotes" keep a phrase')
    add_scope_options(parser, "text", "json")
    parser.add_argument("--kind", action="append", choices=list(map(str, Topic)), help="look only in these; repeatable")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="how many sessions (default: %(default)s)")


def run(arguments: argparse.Namespace) -> int:
    if not (words := one_line(" ".join(arguments.words))):
        raise ReplayError("There is nothing to search for. Give some words.")
    if not 1 <= arguments.limit <= 100_000:
        raise ReplayError("--limit takes a number from 1 to 100,000.")
    with history_for(arguments) as history:
        look_up = partial(search, history, limit=arguments.limit, topics=list(map(Topic, arguments.kind or Topic)))
        results = look_up(words)
        if arguments.format == "json":
            report.write_json(results, sys.stdout.buffer, words, history.problems)
            return 0
        if not results.matches:
            wider = "" if arguments.all else " Try --all for every repository on this machine."
            print(f"No session mentions that.{wider}" if history.rows else NO_HISTORY, file=sys.stderr)
        elif has_terminal() and not arguments.format:
            from replay.tui.history.search import SearchScreen

            SearchScreen(words, results, look_up).show()
        else:
            report.write_text(results, sys.stdout)
        warn_of(history.problems)
    return 0
