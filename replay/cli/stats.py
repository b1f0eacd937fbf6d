"""`replay stats`: what past sessions show about each agent."""

import argparse
import sys
from datetime import date

from replay.audit.profile.figures import FIGURES
from replay.cli.looking_back import NO_HISTORY, add_scope_options, history_for, warn_of
from replay.cli.main import making_lasting_objects
from replay.cli.options import has_terminal
from replay.history.sessions import PastSession
from replay.history.stats.groups import GROUPINGS
from replay.reports.history import stats
from replay.review.task_types import TaskType


def configure(parser: argparse.ArgumentParser) -> None:
    add_scope_options(parser, "text", "json", "csv")
    parser.add_argument("--by", choices=GROUPINGS, help="print this one table, in full")
    parser.add_argument(
        "--trend",
        choices=FIGURES,
        default="reads_per_edit",
        metavar="FIGURE",
        help="the figure that sparklines show (default: %(default)s)",
    )
    only = parser.add_argument_group("only some sessions")
    only.add_argument("--agent", metavar="NAME", help="of this agent")
    only.add_argument("--model", metavar="TEXT", help="whose model's name has this in it")
    only.add_argument("--task-type", choices=list(map(str, TaskType)))
    only.add_argument("--since", type=_day, metavar="YYYY-MM-DD", help="that began on or after this day")


def run(arguments: argparse.Namespace) -> int:
    with history_for(arguments) as history, making_lasting_objects():
        found, problems = history.sessions, history.problems
    sessions = [session for session in found if _is_wanted(session, arguments)]
    if arguments.format == "json":
        stats.write_json(sessions, sys.stdout.buffer, arguments.by, problems)
        return 0
    if arguments.format == "csv":
        stats.write_csv(sessions, sys.stdout, arguments.by)
    elif not sessions:
        print("No session fits those options." if found else NO_HISTORY, file=sys.stderr)
    elif has_terminal() and not (arguments.format or arguments.by):
        from replay.tui.history.stats import StatsScreen

        StatsScreen(sessions, FIGURES[arguments.trend]).show()
    else:
        stats.write_text(sessions, sys.stdout, arguments.by, FIGURES[arguments.trend])
    warn_of(problems)
    return 0


def _is_wanted(session: PastSession, arguments: argparse.Namespace) -> bool:
    return (
        arguments.agent in (None, session.instance.agent)
        and (arguments.model or "").lower() in session.instance.model.lower()
        and arguments.task_type in (None, session.task_type)
        and (not arguments.since or date.fromtimestamp(session.started) >= arguments.since)
    )


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day such as 2026-05-31") from None
