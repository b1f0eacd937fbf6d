"""`replay list`: this repository's sessions."""

import argparse
import sys
from pathlib import Path

from replay.audit.finding_logs import NO_SESSIONS, sessions_of
from replay.cli.options import add_repo_option
from replay.reports import session_list
from replay.reports.session_list import SessionRow
from replay.review.records.shelf import records_in
from replay.worktree.git import find_repository


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_option(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")


def run(arguments: argparse.Namespace) -> int:
    rows = rows_for(arguments.repo)
    if arguments.format == "json":
        session_list.write_json(rows, sys.stdout.buffer)
    else:
        print_list(rows)
    return 0


def rows_for(folder: Path | None) -> list[SessionRow]:
    repository = find_repository(folder)
    records = list(records_in(repository, repository.commit("HEAD"))) if repository else []
    return session_list.session_rows(sessions_of(repository), records)


def print_list(rows: list[SessionRow]) -> None:
    if rows:
        session_list.write_text(rows, sys.stdout)
    else:
        print(NO_SESSIONS, file=sys.stderr)
