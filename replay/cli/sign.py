"""`replay sign`: sign off without the screen."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from replay.cli.options import add_review_subject, request_from
from replay.review.identity import refuse_agents
from replay.review.opening import open_to_sign
from replay.review.remarks import Verdict
from replay.review.review import Outstanding, Review
from replay.review.signoff import Preview, Refused, lacks_required_log, preview, sign_off
from replay.review.task_types import TaskType
from replay.text.sanitising import one_line
from replay.text.wording import listing


def configure(parser: argparse.ArgumentParser) -> None:
    add_review_subject(parser)
    parser.add_argument("--verdict", required=True, choices=list(map(str, Verdict)))
    parser.add_argument("-m", "--message", default="", metavar="TEXT", help="a closing remark")
    parser.add_argument("--key", type=Path, metavar="FILE", help="the SSH key (default: git's, if it signs with one)")
    parser.add_argument("--reviewer", action="append", default=[], metavar="NAME", help="repeat it for a pair")
    parser.add_argument(
        "--acknowledge", action="store_true", help="approve although a log is damaged, missing or left out"
    )
    parser.add_argument("--strike", action="append", default=[], metavar="TEXT", help="keep this out of the record")
    parser.add_argument("--task-type", choices=list(map(str, TaskType)), help="correct the inferred type")
    parser.add_argument("--dry-run", action="store_true", help="print the record instead of writing it")


def run(arguments: argparse.Namespace) -> int:
    refuse_agents("sign off")
    review = Review(open_to_sign(request_from(arguments)).load(), arguments.reviewer)
    if arguments.acknowledge:
        review.acknowledge(review.outstanding.unacknowledged)
    if arguments.task_type:
        review.correct_task_type(TaskType(arguments.task_type))
    for text in arguments.strike:
        review.strike(text)

    previewed = _preview(review, arguments)
    warnings = previewed.warnings
    if arguments.dry_run:
        sys.stdout.buffer.write(previewed.record.data)
    else:
        done = sign_off(review, previewed)
        warnings = done.warnings
        signed = "signed" if done.record.signature else "unsigned"
        print(f"{done.record.verdict.label.capitalize()} by {listing(done.record.reviewers)} ({signed}).")
        print(f"Wrote {done.record.path}\nCommit it with:\n  {done.commit.command}")
    for warning in warnings:
        print(f"replay: {warning}", file=sys.stderr)
    return 0


def _preview(review: Review, arguments: argparse.Namespace) -> Preview:
    verdict = Verdict(arguments.verdict)
    try:
        return preview(review, verdict, arguments.message, key=arguments.key, scripted=True)
    except Refused as refusal:
        can_be_settled = verdict is Verdict.APPROVE and not lacks_required_log(review.audit)
        for line in _what_is_open(review.outstanding) if can_be_settled else ():
            refusal.add_note(one_line(review.audit.mask(line)))
        raise


def _what_is_open(outstanding: Outstanding) -> Iterator[str]:
    yield from (f"{finding.id} ({finding.severity}): {finding.message}" for finding in outstanding.undecided)
    yield from (f"{finding.id} (needs a fix): {finding.message}" for finding in outstanding.to_fix)
    yield from (f"{notice.kind}: {notice.message}" for notice in outstanding.unacknowledged)
    yield from (f"{note.id} (blocking note): {note.text}" for note in outstanding.blocking)
    if outstanding.blocking:
        yield "Once it is settled: replay note --resolve ID"
    if outstanding.undecided or outstanding.to_fix:
        yield "Decide with: replay note --finding ID --decision accept|dismiss -m REASON"
    if outstanding.unacknowledged:
        yield "Pass --acknowledge to approve in spite of what was not read."
