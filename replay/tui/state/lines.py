"""Notes are pinned to the final diff. This finds a line's place there, whichever diff shows it."""

from replay.review.remarks import Concern, Note
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.review_state import ReviewState
from replay.worktree.diff import Line, numbered


def as_shipped(state: ReviewState, shown: DiffLine) -> Line | None:
    """None if it was not shipped, or if the log does not give its number."""
    diffs, line = state.audit.diffs, shown.line
    if not line or shown.path not in state.shipped:
        return None
    if shown.final:
        return line if _number(line) else None
    authors = diffs.trace(shown.path).authors
    same = [each for each in authors if each[:2] == line[:2] and _number(each)]
    return min(
        same, key=lambda each: (authors[each] is not state.step, abs(_number(each) - _number(line))), default=None
    )


def lines_in_hand(state: ReviewState) -> tuple[str, range, bool] | None:
    """Returns the path and numbers of what is selected, or of the line or hunk at the cursor, and if it is removed."""
    pointed = state.pointed
    if not isinstance(pointed, DiffLine):
        return None
    if state.path_in_view and state.reading.anchor and state.reading.selection:
        lines = list(state.reading.selection)
    elif state.path_in_view and not pointed.line and pointed.hunk is not None:
        lines = [line for line in numbered(state.reading.shown(pointed.path).hunks[pointed.hunk]) if line.sign != " "]
    else:
        line = as_shipped(state, pointed)
        return (pointed.path, range(_number(line), _number(line) + 1), line.sign == "-") if line else None
    is_removed = all(line.sign == "-" for line in lines)
    numbers = list(filter(None, (line.old if is_removed else line.new for line in lines)))
    if not numbers or ("-" if is_removed else "+") not in state.reading.final_sides(pointed.path):
        return None
    return pointed.path, range(numbers[0], numbers[-1] + 1), is_removed


def notes_on_line(state: ReviewState, shown: DiffLine) -> list[Note]:
    """Returns those that cover it."""
    notes = [note for note in state.review.notes_in(shown.path) if not note.outdated] if state.ready else []
    if not notes or not (line := as_shipped(state, shown)):
        return []
    return [note for note in notes if _number(line) in note.lines and note.removed == (line.sign == "-")]


def notes_under_cursor(state: ReviewState) -> list[Note]:
    """A concern stands for the note that took it up."""
    if isinstance(state.pointed, DiffLine):
        return notes_on_line(state, state.pointed)
    note = state.review.note_from(state.pointed) if isinstance(state.pointed, Concern) else state.pointed
    return [note] if isinstance(note, Note) else []


def notes_ending_on(state: ReviewState, shown: DiffLine) -> list[Note]:
    line = as_shipped(state, shown) if (notes := notes_on_line(state, shown)) else None
    return [note for note in notes if line and note.lines[-1] == _number(line)]


def _number(line: Line) -> int:
    return line.new or line.old or 0
