"""`replay demo`: audit a bundled sample in a scratch repository."""

import argparse

from replay.audit.opening import open_audit
from replay.cli.reviewing import add_review_options, review
from replay.parsers.scratch import private_folder
from replay.sample_sessions.scratch import SAMPLES, set_up


def configure(parser: argparse.ArgumentParser) -> None:
    about = "; ".join(f"{name}: {summary}" for name, summary in SAMPLES.items())
    parser.add_argument("name", nargs="?", choices=SAMPLES, default=next(iter(SAMPLES)), metavar="NAME", help=about)
    add_review_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return review(open_audit(set_up(arguments.name, private_folder("replay-demo-"))), arguments)
