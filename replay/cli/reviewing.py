"""What `audit`, `demo` and the picker share: the screen, or a report in its place."""

import argparse
import os
import sys
from pathlib import Path

from replay.audit.audit import Audit
from replay.cli.options import has_terminal
from replay.policy.severity import Severity


def add_review_options(parser: argparse.ArgumentParser) -> None:
    report = parser.add_argument_group("instead of the screen")
    report.add_argument("--format", choices=("json",), help="print a report")
    report.add_argument("--fail-on", choices=("low", "medium", "high"), help="exit 1 on a finding this severe or worse")
    screen = parser.add_argument_group("on the screen")
    screen.add_argument("--present", action="store_true", help="lay it out for a shared screen")
    screen.add_argument("--reviewer", action="append", default=[], metavar="NAME", help="repeat it for a pair")
    screen.add_argument("--key", type=Path, metavar="FILE", help="the SSH key to sign off with")


def review(audit: Audit, arguments: argparse.Namespace) -> int:
    """`audit` is not loaded yet."""
    if has_terminal() and not (arguments.format or arguments.fail_on):
        _take_keyboard_back()
        from replay.tui.app import review_audit

        review_audit(audit, reviewers=tuple(arguments.reviewer), key=arguments.key, present=arguments.present)
        return 0
    from replay.reports import json_report

    json_report.write(audit.load(), sys.stdout.buffer)
    threshold = arguments.fail_on and Severity(arguments.fail_on).rank
    return int(bool(threshold) and any(f.counts and f.severity.rank >= threshold for f in audit.findings))


def _take_keyboard_back() -> None:
    """Standard input may have carried the log, and the screen reads its keys from there."""
    if not os.isatty(0):
        keyboard = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY)
        os.dup2(keyboard, 0)
        os.close(keyboard)
