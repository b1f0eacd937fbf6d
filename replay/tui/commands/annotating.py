"""Notes and decisions."""

from collections.abc import Callable
from functools import partial

from replay.review.remarks import Choice, Note
from replay.rules.finding import Finding
from replay.text.wording import count_of
from replay.tui.commands.replies import Ask, Option, Reply, menu
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.desk import Desk, File, Tab
from replay.tui.state.lines import as_shipped, notes_on_line

_NO_FINDING = "There is no finding here. n goes to the next."
_QUESTIONS = {
    Choice.ACCEPT: ("Accept", "Why it is fine (optional)"),
    Choice.DISMISS: ("Dismiss", "Why it is a false alarm (optional)"),
    Choice.FIX: ("Ask for a fix to", "What the agent should change (optional)"),
}


def add_note(desk: Desk) -> Reply:
    review, pointed = desk.review, desk.pointed
    if isinstance(pointed, DiffLine) and pointed.line and (line := as_shipped(desk, pointed)):
        number = line.new or line.old or 0
        save = partial(review.add_line_note, pointed.path, number, removed=line.sign == "-")
        return _ask_note(desk, f"Note on {pointed.path}:{number}", save)
    subject = desk.note_subject
    if not subject:
        way = "Tab moves to the diff" if desk.tab is Tab.FILES else "1 lists the steps"
        return f"A note goes on a step, a finding or a line of the diff. {way}."
    about = f"this {subject.rule} finding" if isinstance(subject, Finding) else f"step {subject.number}"
    # A line that was not shipped has no place in the final diff, so the step's note says which it was.
    text = (
        f"{pointed.path}:{pointed.line.new or pointed.line.old or ''} "
        if isinstance(pointed, DiffLine) and pointed.line
        else ""
    )
    return _ask_note(desk, f"Note on {about}", partial(review.add_note, subject), text)


def edit_note(desk: Desk) -> Reply:
    def edit(note: Note) -> Reply:
        return _ask_note(desk, "Edit the note", partial(desk.review.edit_note, note), note.text)

    return _with_note(desk, "Edit which note?", edit)


def delete_note(desk: Desk) -> Reply:
    def delete(note: Note) -> Reply:
        desk.review.delete_note(note)
        desk.revise()
        return "Note deleted."

    def confirm(note: Note) -> Reply:
        options = [Option("y", "Delete it", partial(delete, note)), Option("n", "Keep it", lambda: None)]
        return menu("Delete this note?", options, desk.veil.line(note.text))

    return _with_note(desk, "Delete which note?", confirm)


def decide(desk: Desk, choice: Choice) -> Reply:
    if not (finding := desk.finding_in_hand):
        return _NO_FINDING
    earlier = desk.marks.decisions[finding]
    reason = earlier.reason if earlier and earlier.choice is choice else ""

    def save(reason: str) -> Reply:
        desk.review.decide(finding, choice, reason)
        desk.finding = finding
        return _decided(desk, f"{choice.label.capitalize()}: {finding.rule}.")

    # Accepting takes one key, unless that would wipe out someone's reason. A second time, it asks for a reason.
    if choice is Choice.ACCEPT and not (earlier and (earlier.choice is choice or earlier.reason)):
        return save("")
    verb, hint = _QUESTIONS[choice]
    replacing = f", in place of “{earlier.choice.label}”" if earlier and earlier.choice is not choice else ""
    return Ask(f"{verb} this {finding.rule} finding{replacing}", save, reason, hint, long=True)


def decide_rule(desk: Desk, choice: Choice) -> Reply:
    if not (finding := desk.finding_in_hand):
        return _NO_FINDING
    count = sum(f.rule == finding.rule and f.counts and not desk.marks.decisions[f] for f in desk.marks.findings)
    if not count:
        return f"Every {finding.rule} finding is decided already."
    which = count_of(count, f"undecided {finding.rule} finding")

    def save(reason: str) -> Reply:
        desk.review.decide_rule(finding.rule, choice, reason)
        return _decided(desk, f"{choice.label.capitalize()}: {count_of(count, 'finding')}.")

    verb, hint = _QUESTIONS[choice]
    return Ask(f"{verb} {which}", save, hint=hint, long=True)


def undecide(desk: Desk) -> Reply:
    finding = desk.finding_in_hand
    if not finding or not desk.marks.decisions[finding]:
        return "There is no decision here to take back."
    desk.review.decide(finding, None)
    desk.revise()
    return "Decision taken back."


def hand_over(desk: Desk) -> Reply:
    review = desk.review
    if len(review.reviewers) < 2:
        return "There is one reviewer. Start with --reviewer NAME --reviewer NAME for a pair."
    review.author = review.reviewers[(review.reviewers.index(review.author) + 1) % len(review.reviewers)]
    return f"Notes and decisions are now by {review.author}."


def _decided(desk: Desk, message: str) -> str:
    desk.revise()
    left = len(desk.review.outstanding.undecided)
    return f"{message} {left or 'Nothing'} left."


def _ask_note(desk: Desk, title: str, save: Callable[[str], object], text: str = "") -> Ask:
    def then(typed: str) -> Reply:
        if not typed.strip():
            return "An empty note is not saved."
        save(typed)
        desk.revise()
        return "Note saved."

    by = f", by {desk.review.author}" * (len(desk.review.reviewers) > 1)
    return Ask(title + by, then, text, long=True)


def _notes_here(desk: Desk) -> list[Note]:
    review, pointed, subject = desk.review, desk.pointed, desk.subject
    if isinstance(pointed, Note):
        return [pointed]
    if isinstance(pointed, DiffLine) and (notes := notes_on_line(desk, pointed)):
        return notes
    if isinstance(subject, File):
        return review.notes_in(subject.path)
    noted = dict.fromkeys([*filter(None, [desk.note_subject]), *desk.findings_on(subject)])
    return [note for each in noted for note in review.notes_on(each)]


def _with_note(desk: Desk, question: str, then: Callable[[Note], Reply]) -> Reply:
    notes = _notes_here(desk)
    if len(notes) < 2:
        return then(notes[0]) if notes else "There is no note here. Summary lists them all."
    return menu(question, [Option("", desk.veil.line(note.text), partial(then, note), note.author) for note in notes])
