"""`replay note`: annotate and decide without the screen."""

import argparse
from pathlib import PurePath

from replay.cli.options import LOG_OR_RECORD, add_log_options, request_from
from replay.cli.reviewing import open_logs_or_record
from replay.parsers.errors import ReplayError
from replay.policy.loading import RULE_NAMES
from replay.review.identity import refuse_agents
from replay.review.remarks import Choice, Note
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.text.sanitising import one_line
from replay.text.wording import count_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_log_options(parser, LOG_OR_RECORD)
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("--step", type=int, metavar="N", help="a step, by the number that the audit shows")
    subject.add_argument("--line", type=_place, metavar="PATH:N", help="a line of the final diff")
    subject.add_argument("--finding", metavar="ID", help="a finding, by its id or the start of it")
    subject.add_argument("--rule", choices=RULE_NAMES, metavar="RULE", help="every undecided finding of this rule")
    subject.add_argument("--edit", metavar="NOTE", help="reword a note")
    subject.add_argument("--delete", metavar="NOTE", help="delete a note")
    subject.add_argument("--list", action="store_true", help="list the notes, with their ids")
    parser.add_argument("--removed", action="store_true", help="--line is a removed line, by its old number")
    parser.add_argument("--decision", choices=list(map(str, Choice)), help="with --finding or --rule")
    parser.add_argument("-m", "--message", default="", metavar="TEXT", help="the note, or the decision's reason")
    parser.add_argument("--reviewer", metavar="NAME", help="its author (default: git's user)")


def run(arguments: argparse.Namespace) -> int:
    _check_usage(arguments)
    if arguments.decision:
        refuse_agents("decide findings")
    review = Review(open_logs_or_record(request_from(arguments)).load(), [arguments.reviewer or ""])
    if arguments.list:
        for note in review.notes:
            print(one_line(review.audit.mask(f"{note.id} on {_subject_of(review, note)} ({note.author}): {note.text}")))
    else:
        print(one_line(_decide(review, arguments) if arguments.decision else _annotate(review, arguments)))
    return 0


def _check_usage(arguments: argparse.Namespace) -> None:
    if arguments.decision and not (arguments.finding or arguments.rule):
        raise ReplayError("Only a finding can be decided. Use --decision with --finding ID or --rule RULE.")
    if arguments.rule and not arguments.decision:
        raise ReplayError("--rule decides all of a rule's findings. Add --decision.")
    if arguments.removed and not arguments.line:
        raise ReplayError("--removed says which side of the diff a line is on. Use it with --line PATH:N.")
    if not (arguments.message.strip() or arguments.decision or arguments.delete or arguments.list):
        raise ReplayError("The note is empty. Give its text with -m.")


def _decide(review: Review, arguments: argparse.Namespace) -> str:
    choice = Choice(arguments.decision)
    if arguments.rule:
        what = count_of(len(review.decide_rule(arguments.rule, choice, arguments.message)), f"{arguments.rule} finding")
    else:
        finding = _finding(review, arguments.finding)
        review.decide(finding, choice, arguments.message)
        what = finding.id
    decided, needed = review.progress
    return f"{what}: {choice.label}. Decided {decided} of {needed}."


def _annotate(review: Review, arguments: argparse.Namespace) -> str:
    if arguments.delete:
        review.delete_note(note := _note(review, arguments.delete))
        return f"Deleted note {note.id}."
    if arguments.edit:
        note = review.edit_note(_note(review, arguments.edit), arguments.message)
    elif arguments.line:
        path, number = arguments.line
        note = review.add_line_note(path, number, arguments.message, removed=arguments.removed)
    elif arguments.step is not None:
        note = review.add_note(_step(review, arguments.step), arguments.message)
    else:
        note = review.add_note(_finding(review, arguments.finding), arguments.message)
    return f"Saved note {note.id} on {_subject_of(review, note)}."


def _place(text: str) -> tuple[str, int]:
    path, _, number = text.rpartition(":")
    if not path or not number.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a path and a line number, such as src/app.py:12")
    return PurePath(path).as_posix(), int(number)


def _step(review: Review, number: int) -> Step:
    timeline = review.audit.timeline
    if not 1 <= number <= len(timeline.steps):
        raise ReplayError(f"There is no step {number}. The steps run from 1 to {len(timeline.steps)}.")
    return timeline.step(number)


def _finding(review: Review, start: str) -> Finding:
    found = [finding for finding in review.audit.findings if start and finding.id.startswith(start)]
    if len(found) != 1:
        problem = f"{len(found)} findings have ids that start with" if found else "No finding has the id"
        raise ReplayError(f"{problem} {start!r}. `replay audit --format text` shows the ids.")
    return found[0]


def _note(review: Review, note_id: str) -> Note:
    if note := next((note for note in review.notes if note.id == note_id), None):
        return note
    raise ReplayError(f"No note has the id {note_id!r}. `replay note --list` shows the ids.")


def _subject_of(review: Review, note: Note) -> str:
    step = review.step_of(note)
    return f"{note.path}:{note.line}" if note.path else note.finding_id or f"step {step.number if step else '?'}"
