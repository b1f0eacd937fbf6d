"""Notes and decisions."""

from collections.abc import Callable
from functools import partial

from replay.review.remarks import Choice, Note
from replay.rules.finding import Finding
from replay.text.wording import count_of
from replay.tui.commands.replies import Ask, Option, Reply, menu
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.lines import as_shipped, notes_on_line
from replay.tui.state.review_state import File, ReviewState, Tab

_NO_FINDING = "There is no finding here. n goes to the next."
_QUESTIONS = {
    Choice.ACCEPT: ("Accept", "Why it is fine (optional)"),
    Choice.DISMISS: ("Dismiss", "Why it is a false alarm (optional)"),
    Choice.FIX: ("Ask for a fix to", "What the agent should change (optional)"),
}


def add_note(state: ReviewState) -> Reply:
    review, pointed = state.review, state.pointed
    if isinstance(pointed, DiffLine) and pointed.line and (line := as_shipped(state, pointed)):
        number = line.new or line.old or 0
        save = partial(review.add_line_note, pointed.path, range(number, number + 1), removed=line.sign == "-")
        return _ask_note(state, f"Note on {pointed.path}:{number}", save)
    subject = state.note_subject
    if not subject:
        way = "Tab moves to the diff" if state.tab is Tab.FILES else "1 lists the steps"
        return f"A note goes on a step, a finding or a line of the diff. {way}."
    about = f"this {subject.rule} finding" if isinstance(subject, Finding) else f"step {subject.number}"
    # A line that was not shipped has no place in the final diff, so the step's note says which it was.
    text = (
        f"{pointed.path}:{pointed.line.new or pointed.line.old or ''} "
        if isinstance(pointed, DiffLine) and pointed.line
        else ""
    )
    return _ask_note(state, f"Note on {about}", partial(review.add_note, subject), text)


def edit_note(state: ReviewState) -> Reply:
    def edit(note: Note) -> Reply:
        return _ask_note(state, "Edit the note", partial(state.review.edit_note, note), note.text)

    return _with_note(state, "Edit which note?", edit)


def delete_note(state: ReviewState) -> Reply:
    def delete(note: Note) -> Reply:
        state.review.delete_note(note)
        state.revise()
        return "Note deleted."

    def confirm(note: Note) -> Reply:
        options = [Option("y", "Delete it", partial(delete, note)), Option("n", "Keep it", lambda: None)]
        return menu("Delete this note?", options, state.mask.line(note.text))

    return _with_note(state, "Delete which note?", confirm)


def decide(state: ReviewState, choice: Choice) -> Reply:
    if not (finding := state.finding_in_hand):
        return _NO_FINDING
    earlier = state.marks.decisions[finding]
    reason = earlier.reason if earlier and earlier.choice is choice else ""

    def save(reason: str) -> Reply:
        state.review.decide(finding, choice, reason)
        state.finding = finding
        return _decided(state, f"{choice.label.capitalize()}: {finding.rule}.")

    # Accepting takes one key, unless that would wipe out someone's reason. A second time, it asks for a reason.
    if choice is Choice.ACCEPT and not (earlier and (earlier.choice is choice or earlier.reason)):
        return save("")
    verb, hint = _QUESTIONS[choice]
    replacing = f", in place of “{earlier.choice.label}”" if earlier and earlier.choice is not choice else ""
    return Ask(f"{verb} this {finding.rule} finding{replacing}", save, reason, hint, long=True)


def decide_rule(state: ReviewState, choice: Choice) -> Reply:
    if not (finding := state.finding_in_hand):
        return _NO_FINDING
    count = sum(f.rule == finding.rule and f.counts and not state.marks.decisions[f] for f in state.marks.findings)
    if not count:
        return f"Every {finding.rule} finding is decided already."
    which = count_of(count, f"undecided {finding.rule} finding")

    def save(reason: str) -> Reply:
        state.review.decide_rule(finding.rule, choice, reason)
        return _decided(state, f"{choice.label.capitalize()}: {count_of(count, 'finding')}.")

    verb, hint = _QUESTIONS[choice]
    return Ask(f"{verb} {which}", save, hint=hint, long=True)


def undecide(state: ReviewState) -> Reply:
    finding = state.finding_in_hand
    if not finding or not state.marks.decisions[finding]:
        return "There is no decision here to take back."
    state.review.decide(finding, None)
    state.revise()
    return "Decision taken back."


def hand_over(state: ReviewState) -> Reply:
    review = state.review
    if len(review.reviewers) < 2:
        return "There is one reviewer. Start with --reviewer NAME --reviewer NAME for a pair."
    review.author = review.reviewers[(review.reviewers.index(review.author) + 1) % len(review.reviewers)]
    return f"Notes and decisions are now by {review.author}."


def _decided(state: ReviewState, message: str) -> str:
    state.revise()
    left = len(state.review.outstanding.undecided)
    return f"{message} {left or 'Nothing'} left."


def _ask_note(state: ReviewState, title: str, save: Callable[[str], object], text: str = "") -> Ask:
    def then(typed: str) -> Reply:
        if not typed.strip():
            return "An empty note is not saved."
        save(typed)
        state.revise()
        return "Note saved."

    by = f", by {state.review.author}" * (len(state.review.reviewers) > 1)
    return Ask(title + by, then, text, long=True)


def _notes_here(state: ReviewState) -> list[Note]:
    review, pointed, subject = state.review, state.pointed, state.subject
    if isinstance(pointed, Note):
        return [pointed]
    if isinstance(pointed, DiffLine) and (notes := notes_on_line(state, pointed)):
        return notes
    if isinstance(subject, File):
        return review.notes_in(subject.path)
    noted = dict.fromkeys([*filter(None, [state.note_subject]), *state.findings_on(subject)])
    return [note for each in noted for note in review.notes_on(each)]


def _with_note(state: ReviewState, question: str, then: Callable[[Note], Reply]) -> Reply:
    notes = _notes_here(state)
    if len(notes) < 2:
        return then(notes[0]) if notes else "There is no note here. Summary lists them all."
    return menu(question, [Option("", state.mask.line(note.text), partial(then, note), note.author) for note in notes])
