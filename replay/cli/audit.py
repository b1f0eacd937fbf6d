"""`replay audit`: review sessions on the screen, or print a report."""

import argparse

from replay.cli.options import LOG_OR_RECORD, add_log_options, request_from
from replay.cli.reviewing import add_review_options, open_logs_or_record, review


def configure(parser: argparse.ArgumentParser) -> None:
    add_log_options(parser, LOG_OR_RECORD)
    add_review_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return review(open_logs_or_record(request_from(arguments)), arguments)
