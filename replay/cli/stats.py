"""`replay stats`: what past sessions show about each agent."""

import argparse
import sys
from datetime import date

from replay.audit.profile.figures import FIGURES
from replay.cli.looking_back import NO_HISTORY, add_scope_options, history_for, warn_of
from replay.cli.main import making_lasting_objects
from replay.cli.options import has_terminal
from replay.history.sessions import PastSession
from replay.history.stats.cases import FINDINGS, REVIEW_COUNTS, SESSIONS
from replay.history.stats.counts import Count, count_named
from replay.history.stats.groups import GROUPINGS
from replay.parsers.errors import ReplayError
from replay.reports.history import cases, stats
from replay.review.task_types import TaskType


def configure(parser: argparse.ArgumentParser) -> None:
    add_scope_options(parser, "text", "json", "csv")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--by", choices=GROUPINGS, help="print this one table, in full (instance: by setup)")
    part.add_argument(
        "--cases",
        metavar="COUNT",
        help=f"list what a count is made of: {', '.join([SESSIONS, FINDINGS, *REVIEW_COUNTS])}, a rule or a figure",
    )
    parser.add_argument("--group", metavar="ID", help="with --cases: only this task type, week or other row of a table")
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
    if arguments.group is not None and arguments.cases is None:
        raise ReplayError("--group goes with --cases. To list the group's sessions, add --cases sessions.")
    with history_for(arguments) as history, making_lasting_objects():
        found, problems = history.sessions, history.problems
    sessions = [session for session in found if _is_wanted(session, arguments)]
    if not sessions and arguments.format not in ("json", "csv"):
        print("No session fits those options." if found else NO_HISTORY, file=sys.stderr)
    elif arguments.cases is not None:
        _show_cases(count_named(arguments.cases, arguments.group or "", sessions), arguments, problems)
    else:
        _show_stats(sessions, arguments, problems)
    if arguments.format != "json":
        warn_of(problems)
    return 0


def _show_stats(sessions: list[PastSession], arguments: argparse.Namespace, problems: list[str]) -> None:
    options, trend = _choosing_options(arguments), FIGURES[arguments.trend]
    if arguments.format == "json":
        command_for = cases.CaseCommands([*options, "--format", "json"])
        stats.write_json(sessions, sys.stdout.buffer, arguments.by, problems, command_for)
    elif arguments.format == "csv":
        stats.write_csv(sessions, sys.stdout, arguments.by)
    elif has_terminal() and not (arguments.format or arguments.by):
        from replay.tui.history.stats import StatsScreen

        StatsScreen(sessions, trend).show()
    else:
        stats.write_text(sessions, sys.stdout, arguments.by, trend, cases.CaseCommands(options))


def _show_cases(count: Count, arguments: argparse.Namespace, problems: list[str]) -> None:
    if arguments.format == "json":
        cases.write_json(count, sys.stdout.buffer, problems)
    elif arguments.format == "csv":
        cases.write_csv(count, sys.stdout)
    elif has_terminal() and not arguments.format and count.cases():
        from replay.tui.history.stats import StatsScreen

        StatsScreen(count, FIGURES[arguments.trend]).show()
    else:
        cases.write_text(count, sys.stdout)


def _choosing_options(arguments: argparse.Namespace) -> list[str]:
    """Returns the options that chose the sessions. With `=`, a value may start with a dash."""
    options = [f"--repo={folder}" for folder in arguments.repo]
    if arguments.all:
        options.append("--all")
    filters = {
        "--agent": arguments.agent,
        "--model": arguments.model,
        "--task-type": arguments.task_type,
        "--since": arguments.since,
    }
    return options + [f"{option}={value}" for option, value in filters.items() if value is not None]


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
