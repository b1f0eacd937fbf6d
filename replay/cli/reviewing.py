"""What `audit`, `demo` and the picker share: the screen, or a report in its place."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from replay.audit.audit import Audit
from replay.cli import second_opinion
from replay.cli.main import making_lasting_objects, reader_may_leave
from replay.cli.options import has_terminal
from replay.policy.severity import Severity
from replay.review.review import Review

if TYPE_CHECKING:
    from replay.opinion.command import Asking

_REPORTS = {"text": "text_report", "json": "json_report", "sarif": "sarif"}


def add_review_options(parser: argparse.ArgumentParser) -> None:
    report = parser.add_argument_group("instead of the screen")
    report.add_argument("--format", choices=_REPORTS, help="print a report (default with no terminal: text)")
    report.add_argument("--fail-on", choices=("low", "medium", "high"), help="exit 1 on a finding this severe or worse")
    report.add_argument("--all", action="store_true", help="list the findings that do not count, too")
    add_screen_options(parser)
    second_opinion.add_options(parser)


def add_screen_options(parser: argparse.ArgumentParser) -> None:
    screen = parser.add_argument_group("on the screen")
    screen.add_argument("--present", action="store_true", help="lay it out for a shared screen")
    screen.add_argument("--reviewer", action="append", default=[], metavar="NAME", help="repeat it for a pair")
    screen.add_argument("--key", type=Path, metavar="FILE", help="the SSH key to sign off with")


def wants_screen(arguments: argparse.Namespace) -> bool:
    return has_terminal() and not (arguments.format or arguments.fail_on or arguments.all or arguments.print_prompts)


def review(audit: Audit, arguments: argparse.Namespace) -> int:
    """`audit` is not loaded yet."""
    asking = second_opinion.asking_from(arguments)
    if wants_screen(arguments):
        show(audit, arguments, asking)
        return 0
    with making_lasting_objects():
        loaded = Review(audit.load())
        if arguments.print_prompts:
            with reader_may_leave():
                sys.stdout.buffer.write(second_opinion.prompts(loaded).encode())
        else:
            if asking:
                second_opinion.consult(loaded, asking)
            _print_report(loaded, arguments)
    threshold = arguments.fail_on and Severity(arguments.fail_on).rank
    return int(bool(threshold) and any(f.counts and f.severity.rank >= threshold for f in audit.findings))


def _print_report(review: Review, arguments: argparse.Namespace) -> None:
    name = arguments.format or "text"
    report = import_module(f"replay.reports.{_REPORTS[name]}")
    with reader_may_leave():
        report.write(review, sys.stdout if name == "text" else sys.stdout.buffer, everything=arguments.all)


def show(audit: Audit, arguments: argparse.Namespace, asking: "Asking | None" = None) -> None:
    take_keyboard_back()
    with making_lasting_objects():
        from replay.tui.app import review_audit

    review_audit(
        audit, reviewers=tuple(arguments.reviewer), key=arguments.key, present=arguments.present, asking=asking
    )


def take_keyboard_back() -> None:
    """Standard input may have carried the log, and the screen reads its keys from there."""
    if not os.isatty(0):
        if sys.platform == "win32":
            # Changing the console's mode takes the right to write.
            keyboard = os.open("CONIN$", os.O_RDWR)
        else:
            keyboard = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY)
        os.dup2(keyboard, 0)
        os.close(keyboard)
