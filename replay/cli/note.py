"""`replay note`: annotate and decide without the screen."""

import argparse
from collections.abc import Sequence
from pathlib import PurePath
from typing import TypeVar

from replay.cli.options import add_review_subject, request_from
from replay.parsers.errors import ReplayError
from replay.policy.loading import RULE_NAMES
from replay.reports.entries import place_in, place_of
from replay.review.identity import refuse_agents
from replay.review.opening import open_logs_or_record
from replay.review.remarks import Choice, Concern, Note
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.text.sanitising import one_line
from replay.text.wording import count_of

_Identified = TypeVar("_Identified", Finding, Concern)


def configure(parser: argparse.ArgumentParser) -> None:
    add_review_subject(parser)
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("--step", type=int, metavar="N", help="a step, by the number that the audit shows")
    subject.add_argument("--line", type=_place, metavar="PATH:A-B", help="a line of the final diff, or a range")
    subject.add_argument("--finding", metavar="ID", help="a finding, by its id or the start of it")
    subject.add_argument("--concern", metavar="ID", help="take up a model's concern as a note, or dismiss it")
    subject.add_argument("--rule", choices=RULE_NAMES, metavar="RULE", help="every undecided finding of this rule")
    subject.add_argument("--edit", metavar="NOTE", help="reword a note")
    subject.add_argument("--reply", metavar="NOTE", help="answer a note")
    subject.add_argument("--resolve", metavar="NOTE", help="mark a note as settled; -m adds a last reply")
    subject.add_argument("--reopen", metavar="NOTE", help="take that back")
    subject.add_argument("--delete", metavar="NOTE", help="delete a note")
    subject.add_argument("--list", action="store_true", help="list the notes, with their ids")
    parser.add_argument("--removed", action="store_true", help="--line is a removed line, by its old number")
    parser.add_argument("--blocking", action="store_true", help="allow no approval until the note is resolved")
    parser.add_argument("--decision", choices=list(map(str, Choice)), help="with --finding, --rule or --concern")
    parser.add_argument("-m", "--message", default="", metavar="TEXT", help="the note, or the decision's reason")
    parser.add_argument("--reviewer", metavar="NAME", help="its author (default: git's user)")


def run(arguments: argparse.Namespace) -> int:
    _check_usage(arguments)
    if arguments.decision:
        refuse_agents("decide findings")
    if arguments.resolve:
        refuse_agents("resolve notes")
    review = Review(open_logs_or_record(request_from(arguments)).load(), [arguments.reviewer or ""])
    if arguments.list:
        for note in review.notes:
            print(*(one_line(review.audit.mask(line)) for line in _listed(review, note)), sep="\n    ")
    else:
        print(one_line(_decide(review, arguments) if arguments.decision else _annotate(review, arguments)))
    return 0


def _check_usage(arguments: argparse.Namespace) -> None:
    if arguments.concern and arguments.decision not in (None, Choice.DISMISS):
        raise ReplayError("A concern can only be dismissed. To take it up, leave out --decision, or add --blocking.")
    if arguments.decision and not (arguments.finding or arguments.rule or arguments.concern):
        raise ReplayError("Only a finding can be decided. Use --decision with --finding ID or --rule RULE.")
    if arguments.rule and not arguments.decision:
        raise ReplayError("--rule decides all of a rule's findings. Add --decision.")
    if arguments.removed and not arguments.line:
        raise ReplayError("--removed says which side of the diff a line is on. Use it with --line PATH:N.")
    takes_no_text = arguments.decision or arguments.delete or arguments.list or arguments.resolve or arguments.reopen
    if arguments.blocking and (takes_no_text or arguments.reply):
        raise ReplayError("--blocking is for a new note, or for --edit. A finding blocks with --decision fix.")
    if not (arguments.message.strip() or takes_no_text or arguments.concern or (arguments.edit and arguments.blocking)):
        raise ReplayError("The note is empty. Give its text with -m.")


def _decide(review: Review, arguments: argparse.Namespace) -> str:
    if arguments.concern:
        concern = _concern(review, arguments.concern)
        review.opinions.dismiss(concern)
        return f"Dismissed concern {concern.id}."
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
        note = _note(review, arguments.delete, "delete blocking notes")
        review.delete_note(note)
        return f"Deleted note {note.id}."
    if answered := arguments.reply or arguments.resolve or arguments.reopen:
        return _answer(review, _note(review, answered), arguments)
    note = _edit(review, arguments) if arguments.edit else _add(review, arguments)
    return f"Saved {'blocking note' if note.blocking else 'note'} {note.id} on {_subject_of(review, note)}."


def _add(review: Review, arguments: argparse.Namespace) -> Note:
    text, blocking = arguments.message, arguments.blocking
    if arguments.concern:
        concern = _concern(review, arguments.concern)
        return review.take_up(concern, text.strip() or concern.message, blocking=blocking)
    if arguments.line:
        path, lines = arguments.line
        return review.add_line_note(path, lines, text, removed=arguments.removed, blocking=blocking)
    subject = _finding(review, arguments.finding) if arguments.step is None else _step(review, arguments.step)
    return review.add_note(subject, text, blocking=blocking)


def _edit(review: Review, arguments: argparse.Namespace) -> Note:
    note = _note(review, arguments.edit, "reword blocking notes")
    if arguments.message.strip():
        note = review.edit_note(note, arguments.message)
    return review.set_blocking(note, True) if arguments.blocking else note


def _answer(review: Review, note: Note, arguments: argparse.Namespace) -> str:
    if arguments.message.strip():
        note = review.reply(note, arguments.message)
    if arguments.reply:
        return f"Replied to note {note.id}."
    review.resolve(note, resolved=bool(arguments.resolve))
    return f"{'Resolved' if arguments.resolve else 'Reopened'} note {note.id}."


def _listed(review: Review, note: Note) -> list[str]:
    states = {"blocking": note.blocking, "resolved": not note.is_open, "lines changed": note.outdated}
    about = ", ".join([note.author, *(state for state, holds in states.items() if holds)])
    replies = [f"{reply.author}: {reply.text}" for reply in note.replies]
    return [f"{note.id} on {_subject_of(review, note)} ({about}): {note.text}", *replies]


def _place(text: str) -> tuple[str, range]:
    path, _, numbers = text.rpartition(":")
    first, dash, last = numbers.partition("-")
    last = last if dash else first
    if not (path and first.isdecimal() and last.isdecimal()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a path and a line number, such as src/app.py:12 or :12-20")
    if int(last) < int(first):
        raise argparse.ArgumentTypeError(f"the range in {text!r} ends before it starts")
    return PurePath(path).as_posix(), range(int(first), int(last) + 1)


def _step(review: Review, number: int) -> Step:
    timeline = review.audit.timeline
    if not 1 <= number <= len(timeline.steps):
        raise ReplayError(f"There is no step {number}. The steps run from 1 to {len(timeline.steps)}.")
    return timeline.step(number)


def _finding(review: Review, start: str) -> Finding:
    return _only(review.audit.findings, start, "finding", "replay audit --format text")


def _concern(review: Review, start: str) -> Concern:
    raised = {each.id: each for opinion in review.opinions.asked() for each in opinion.concerns}
    present = [each for each in raised.values() if each.step_id in review.audit.timeline.by_id]
    concern = _only(present, start, "concern", "replay audit --format text --second-opinion COMMAND")
    if note := review.note_from(concern):
        raise ReplayError(f"That concern is note {note.id} already. Use --edit, --resolve or --delete.")
    return concern


def _only(candidates: Sequence[_Identified], start: str, noun: str, listed_by: str) -> _Identified:
    """Returns the one whose id starts so."""
    found = [each for each in candidates if start and each.id.startswith(start)]
    if len(found) != 1:
        problem = f"{len(found)} {noun}s have ids that start with" if found else f"No {noun} has the id"
        raise ReplayError(f"{problem} {start!r}. `{listed_by}` shows the ids.")
    return found[0]


def _note(review: Review, note_id: str, not_for_agents: str = "") -> Note:
    """`not_for_agents` names what an agent may not do to a blocking note."""
    note = next((note for note in review.notes if note.id == note_id), None)
    if not note:
        raise ReplayError(f"No note has the id {note_id!r}. `replay note --list` shows the ids.")
    if note.blocking and not_for_agents:
        refuse_agents(not_for_agents)
    return note


def _subject_of(review: Review, note: Note) -> str:
    return place_in(note.path, note.lines) if note.path else note.finding_id or place_of(review, note)
