"""`replay audit`: review sessions on the screen, or print a report."""

import argparse
import sys

from replay.audit.opening import open_audit
from replay.cli.options import add_log_options, request_from
from replay.policy.severity import Severity
from replay.reports import json_report


def configure(parser: argparse.ArgumentParser) -> None:
    add_log_options(parser)
    parser.add_argument("--format", choices=("json",), help="print a report instead of opening the screen")
    parser.add_argument("--fail-on", choices=("low", "medium", "high"), help="exit 1 on a finding this severe or worse")


def run(arguments: argparse.Namespace) -> int:
    audit = open_audit(request_from(arguments)).load()
    json_report.write(audit, sys.stdout.buffer)
    if not arguments.fail_on:
        return 0
    return any(f.counts and f.severity.rank >= Severity(arguments.fail_on).rank for f in audit.findings)
