"""`replay list`: this repository's sessions."""

import argparse
import sys
from pathlib import Path

from replay.audit.finding_logs import NO_SESSIONS
from replay.cli.looking_back import add_scope_options, show_progress, warn_of
from replay.history.history import open_history
from replay.history.scope import Scope
from replay.reports import session_list
from replay.reports.session_list import SessionRow


def configure(parser: argparse.ArgumentParser) -> None:
    add_scope_options(parser, "text", "json")


def run(arguments: argparse.Namespace) -> int:
    rows = rows_for(*arguments.repo, everywhere=arguments.all)
    if arguments.format == "json":
        session_list.write_json(rows, sys.stdout.buffer)
    else:
        print_list(rows)
    return 0


def rows_for(*folders: Path | None, everywhere: bool = False) -> list[SessionRow]:
    with open_history(Scope.of(folders, everywhere=everywhere), show_progress, audit_logs=False) as history:
        warn_of(history.problems, listed_in_json=False)
        return session_list.session_rows(history)


def print_list(rows: list[SessionRow]) -> None:
    if rows:
        session_list.write_text(rows, sys.stdout)
        for line in session_list.namesake_lines(rows):
            print(line, file=sys.stderr)
    else:
        print(NO_SESSIONS, file=sys.stderr)
