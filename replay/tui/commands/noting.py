"""Notes, and the replies to them."""

from collections.abc import Callable
from functools import partial

from replay.reports.entries import place_in
from replay.review.remarks import Choice, Concern, Note
from replay.rules.finding import Finding
from replay.tui.commands import deciding
from replay.tui.commands.replies import Ask, Option, Reply, menu
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.lines import lines_in_hand, notes_under_cursor
from replay.tui.state.review_state import File, ReviewState


def add_note(state: ReviewState, *, blocking: bool = False) -> Reply:
    review, pointed, kind = state.review, state.pointed, "Blocking note" if blocking else "Note"
    if isinstance(pointed, Concern):
        return take_up(state, pointed, blocking=blocking)
    if lines := lines_in_hand(state):
        path, numbers, removed = lines
        save = partial(review.add_line_note, path, numbers, removed=removed, blocking=blocking)
        return _ask(state, f"{kind} on {place_in(path, numbers)}", save)
    if not (subject := state.note_subject):
        if isinstance(pointed, DiffLine) and pointed.line:
            return "A note goes on a line of the final diff, and this line is not in it."
        return "A note goes on a step, a finding, or a line or hunk of the diff. Move the cursor to one."
    about = f"this {subject.rule} finding" if isinstance(subject, Finding) else f"step {subject.number}"
    text = ""
    if isinstance(pointed, DiffLine) and pointed.line:
        # A line that was not shipped has no place in the final diff, so the step's note says which it was.
        text = f"{pointed.path}:{pointed.line.new or pointed.line.old or ''} "
    return _ask(state, f"{kind} on {about}", partial(review.add_note, subject, blocking=blocking), text)


def take_up(state: ReviewState, concern: Concern, *, blocking: bool = False) -> Reply:
    if state.review.note_from(concern):
        return "That concern is a note already."
    title = f"Take up the model's concern as {'a blocking note' if blocking else 'a note'}"
    return _ask(state, title, partial(state.review.take_up, concern, blocking=blocking), concern.message)


def block(state: ReviewState) -> Reply:
    """Makes the note under the cursor blocking, or no longer. Anywhere else, it adds a blocking note."""

    def toggle(note: Note) -> Reply:
        state.review.set_blocking(note, not note.blocking)
        state.revise()
        return "The note no longer blocks approval." if note.blocking else "The note now blocks approval."

    notes = [] if state.reading.anchor else [note for note in notes_under_cursor(state) if note.is_open]
    return _with_one(state, notes, "Which note?", toggle) if notes else add_note(state, blocking=True)


def accept(state: ReviewState) -> Reply:
    """Resolves the note under the cursor, or else accepts the finding."""
    notes = [note for note in notes_under_cursor(state) if note.is_open]
    if not notes and not state.finding_in_hand and not state.pointed:
        notes = [note for note in _notes_here(state) if note.is_open]
    if not (notes or isinstance(state.pointed, Note)):
        return deciding.decide(state, Choice.ACCEPT)
    return _with_one(state, notes, "Resolve which note?", partial(_resolve, state, resolved=True))


def undo(state: ReviewState) -> Reply:
    """Reopens the note under the cursor, or else takes the decision back."""
    notes = [note for note in notes_under_cursor(state) if not note.is_open]
    reopen = partial(_resolve, state, resolved=False)
    return _with_one(state, notes, "Reopen which note?", reopen) if notes else deciding.undecide(state)


def reply(state: ReviewState) -> Reply:
    def answer(note: Note) -> Reply:
        return _ask(
            state, f"Reply to “{state.mask.line(note.text, 60)}”", partial(state.review.reply, note), what="reply"
        )

    return _with_one(state, _notes_here(state), "Reply to which note?", answer)


def edit_note(state: ReviewState) -> Reply:
    def edit(note: Note) -> Reply:
        return _ask(state, "Edit the note", partial(state.review.edit_note, note), note.text)

    return _with_one(state, _notes_here(state), "Edit which note?", edit)


def delete_note(state: ReviewState) -> Reply:
    def delete(note: Note) -> Reply:
        state.review.delete_note(note)
        state.revise()
        return "Note deleted."

    def confirm(note: Note) -> Reply:
        options = [Option("y", "Delete it", partial(delete, note)), Option("n", "Keep it", lambda: None)]
        return menu("Delete this note?", options, state.mask.line(note.text))

    return _with_one(state, _notes_here(state), "Delete which note?", confirm)


def _resolve(state: ReviewState, note: Note, *, resolved: bool) -> Reply:
    state.review.resolve(note, resolved=resolved)
    state.revise()
    left = sum(each.is_open for each in state.review.notes)
    return f"Note {'resolved' if resolved else 'reopened'}. {left or 'None'} open."


def _ask(state: ReviewState, title: str, save: Callable[[str], object], text: str = "", what: str = "note") -> Ask:
    def then(typed: str) -> Reply:
        if not typed.strip():
            return f"An empty {what} is not saved."
        save(typed)
        state.reading.anchor = None
        state.revise()
        return f"{what.capitalize()} saved."

    by = f", by {state.review.author}" if len(state.review.reviewers) > 1 else ""
    return Ask(title + by, then, text, long=True)


def _notes_here(state: ReviewState) -> list[Note]:
    """Returns those under the cursor, or else those of what is selected."""
    review, subject = state.review, state.subject
    if notes := notes_under_cursor(state):
        return notes
    if isinstance(subject, File):
        return review.notes_in(subject.path)
    noted = dict.fromkeys([*filter(None, [state.note_subject]), *state.findings_on(subject)])
    return [note for each in noted for note in review.notes_on(each)]


def _with_one(state: ReviewState, notes: list[Note], question: str, then: Callable[[Note], Reply]) -> Reply:
    if len(notes) < 2:
        return then(notes[0]) if notes else "There is no such note here. The brief lists them all."
    return menu(question, [Option("", state.mask.line(note.text), partial(then, note), note.author) for note in notes])
