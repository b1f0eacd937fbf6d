"""`replay export`: the annotated audit as Markdown, or as a review for GitHub."""

import argparse
import sys
from pathlib import Path

from replay.cli import second_opinion
from replay.cli.options import add_review_subject, request_from
from replay.cli.output import refuse_to_overwrite, replacing
from replay.parsers.errors import ReplayError
from replay.reports import fix_prompt, github_review, markdown
from replay.reports.pull_request.room import COMMENT_LIMIT
from replay.review.opening import open_logs_or_record
from replay.review.review import Review

_MARKDOWN, _GITHUB_REVIEW = "markdown", "github-review"


def configure(parser: argparse.ArgumentParser) -> None:
    add_review_subject(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here (default: standard output)")
    meaning = "a comment (the default), or the JSON of one review with inline comments"
    parser.add_argument("--format", choices=(_MARKDOWN, _GITHUB_REVIEW), default=_MARKDOWN, help=meaning)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--full", action="store_true", help="leave nothing out to fit a GitHub comment")
    form.add_argument("--fix-prompt", action="store_true", help="only what needs a fix, as a prompt for the agent")
    second_opinion.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.format == _GITHUB_REVIEW and (arguments.full or arguments.fix_prompt):
        flag = "--full" if arguments.full else "--fix-prompt"
        raise ReplayError(f"{flag} does not go with --format {_GITHUB_REVIEW}. Leave one of them out.")
    if (asking := second_opinion.asking_from(arguments)) and arguments.fix_prompt:
        raise ReplayError("--fix-prompt lists your own notes, and no model's concerns. Leave out --second-opinion.")
    review = Review(open_logs_or_record(request_from(arguments)).load())
    is_printed = arguments.output in (None, Path("-"))
    if not is_printed:
        refuse_to_overwrite(arguments.output, review.audit)
    if asking and not arguments.print_prompts:
        second_opinion.consult(review, asking)
    text = _render(review, arguments)
    if is_printed:
        sys.stdout.buffer.write(text.encode())
        return 0
    with replacing(arguments.output) as out:
        out.write(text.encode())
    print(f"Wrote {arguments.output} ({len(text):,} characters).", file=sys.stderr)
    return 0


def _render(review: Review, arguments: argparse.Namespace) -> str:
    if arguments.print_prompts:
        return second_opinion.prompts(review)
    if arguments.format == _GITHUB_REVIEW:
        return github_review.render(review)
    if not arguments.fix_prompt:
        return markdown.render(review, None if arguments.full else COMMENT_LIMIT)
    if text := fix_prompt.render(review):
        return text
    raise ReplayError("Nothing is marked as needing a fix. Use `replay note --finding ID --decision fix` first.")
