"""`replay why`: the session and step behind a line."""

import argparse
import re
import sys
from pathlib import Path

from replay.cli.looking_back import add_scope_options, history_for, warn_of
from replay.history.why.answer import why
from replay.parsers.patterns import regex
from replay.reports.history import why as report

# As compilers and editors give it, with or without a column.
_PLACE = regex(r"(.+?):(\d{1,9})(?::\d+)?:?", re.DOTALL)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar="PATH[:LINE]", help="a line, or a file for every session that changed it")
    add_scope_options(parser, "text", "json")


def run(arguments: argparse.Namespace) -> int:
    place = None if Path(arguments.place).exists() else _PLACE.fullmatch(arguments.place)
    with history_for(arguments) as history:
        answer = why(history, place[1], int(place[2])) if place else why(history, arguments.place, None)
        if arguments.format == "json":
            report.write_json(answer, sys.stdout.buffer, history.problems)
        else:
            report.write_text(answer, sys.stdout)
            warn_of(history.problems)
    return 0
