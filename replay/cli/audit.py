"""`replay audit`: review sessions on the screen, or print a report."""

import argparse

from replay.audit.opening import open_audit
from replay.cli.options import add_log_options, request_from
from replay.cli.reviewing import add_review_options, review


def configure(parser: argparse.ArgumentParser) -> None:
    add_log_options(parser)
    add_review_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return review(open_audit(request_from(arguments)), arguments)
