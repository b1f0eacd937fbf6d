"""`replay export`: the annotated audit as Markdown."""

import argparse
import sys
from pathlib import Path

from replay.cli.options import add_review_subject, request_from
from replay.cli.output import refuse_to_overwrite, replacing
from replay.parsers.errors import ReplayError
from replay.reports import fix_prompt, markdown
from replay.review.opening import open_logs_or_record
from replay.review.review import Review


def configure(parser: argparse.ArgumentParser) -> None:
    add_review_subject(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here (default: standard output)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--full", action="store_true", help="leave nothing out to fit a GitHub comment")
    form.add_argument("--fix-prompt", action="store_true", help="only what needs a fix, as a prompt for the agent")


def run(arguments: argparse.Namespace) -> int:
    review = Review(open_logs_or_record(request_from(arguments)).load())
    limit = None if arguments.full else markdown.COMMENT_LIMIT
    text = fix_prompt.render(review) if arguments.fix_prompt else markdown.render(review, limit)
    if not text:
        raise ReplayError("Nothing is marked as needing a fix. Use `replay note --finding ID --decision fix` first.")
    if arguments.output in (None, Path("-")):
        sys.stdout.buffer.write(text.encode())
        return 0
    refuse_to_overwrite(arguments.output, review.audit)
    with replacing(arguments.output) as out:
        out.write(text.encode())
    print(f"Wrote {arguments.output} ({len(text):,} characters).", file=sys.stderr)
    return 0
