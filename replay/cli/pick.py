"""Bare `replay`: pick one of this repository's sessions, and review it."""

import argparse

from replay.audit.request import Request
from replay.cli.list import print_list, rows_for
from replay.cli.options import add_git_options, has_terminal
from replay.cli.reviewing import add_screen_options, show
from replay.review.opening import open_named


def configure(parser: argparse.ArgumentParser) -> None:
    add_git_options(parser)
    add_screen_options(parser)


def run(arguments: argparse.Namespace) -> int:
    rows = rows_for(arguments.repo)
    if not rows or not has_terminal():
        print_list(rows)
        return 0
    from replay.tui.app import pick_session

    if row := pick_session(rows):
        request = Request((str(row.found.path),), arguments.repo, arguments.base, arguments.head, session=row.found.id)
        show(open_named(request), arguments)
    return 0
