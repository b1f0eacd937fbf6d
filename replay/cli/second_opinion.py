"""`--second-opinion` and its companions. `replay.opinion` is imported only when one of them is given."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from replay.cli.main import complain
from replay.parsers.errors import ReplayError
from replay.review.review import Review
from replay.text.masking import Masker
from replay.text.wording import count_of

if TYPE_CHECKING:
    from replay.opinion.command import Asking
    from replay.opinion.consultation import Consultation

_PROGRESS_SECONDS = 0.1


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a model's second opinion")
    meaning = "send each request and its steps, masked, to claude, codex or your own command"
    group.add_argument("--second-opinion", metavar="COMMAND", help=meaning)
    group.add_argument("--print-prompts", action="store_true", help="print what would be sent, and send nothing")
    group.add_argument("--ask-again", action="store_true", help="use no cached answer")


def asking_from(arguments: argparse.Namespace) -> "Asking | None":
    """Call it before the log is read, so that a slip in the command is told at once."""
    if arguments.second_opinion is None:
        if arguments.ask_again:
            raise ReplayError("--ask-again goes with --second-opinion COMMAND.")
        return None
    from replay.opinion.command import Asking, command_from
    from replay.policy.user_config import user_config

    command = command_from(arguments.second_opinion, folder=Path.cwd())
    return Asking(command, user_config().second_opinion, again=arguments.ask_again)


def prompts(review: Review) -> str:
    from replay.opinion.digest.digests import digests_of, printed, why_none
    from replay.policy.user_config import user_config

    if digests := digests_of(review, user_config().second_opinion.size):
        return printed(digests)
    raise ReplayError(f"There is no prompt to print: {why_none(review.audit)}.")


def consult(review: Review, asking: "Asking") -> None:
    """Whatever the command does, the report is still printed, with the same exit code."""
    from replay.opinion.consultation import Consultation

    consultation = Consultation(review, asking)
    if consultation.unanswered:
        _ask(consultation)
    opinion = review.opinions.shown = consultation.opinion()
    for problem in opinion.problems:
        complain(problem)
    try:
        review.opinions.keep()
    except ReplayError as error:
        complain(str(error))


def _ask(consultation: "Consultation") -> None:
    digests = consultation.unanswered
    size = sum(len(digest.prompt) for digest in digests)
    command = Masker().mask(consultation.command.text)
    print(f"Asking `{command}` about {count_of(len(digests), 'request')} ({size:,} characters).", file=sys.stderr)
    shown = 0
    try:
        consultation.start()
        while shown < len(digests):
            consultation.wait(_PROGRESS_SECONDS)
            done, total = consultation.progress
            if done > shown:
                is_overwritten = done < total and sys.stderr.isatty()
                print(f"{done} of {total} done.", end="\r" if is_overwritten else "\n", file=sys.stderr)
            shown = done
        consultation.wait(0)
    finally:
        if consultation.is_running:
            consultation.cancel()
            print("Cancelled. The answers so far are kept.", file=sys.stderr)
