"""Notes are pinned to the final diff. This finds a line's place there, whichever diff shows it."""

from replay.review.remarks import Note
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.review_state import ReviewState
from replay.worktree.diff import Line


def as_shipped(state: ReviewState, shown: DiffLine) -> Line | None:
    """None if it was not shipped, or if the log does not give its number."""
    diffs, line = state.audit.diffs, shown.line
    if not line or shown.path not in state.shipped:
        return None
    if shown.final:
        return line if line.new or line.old else None
    authors = diffs.trace(shown.path).authors
    same = [each for each in authors if each[:2] == line[:2] and _number(each)]
    return min(
        same, key=lambda each: (authors[each] is not state.step, abs(_number(each) - _number(line))), default=None
    )


def notes_on_line(state: ReviewState, shown: DiffLine) -> list[Note]:
    notes = [note for note in state.review.notes_in(shown.path) if not note.outdated] if state.ready else []
    if not notes or not (line := as_shipped(state, shown)):
        return []
    return [note for note in notes if (note.line, note.removed) == (_number(line), line.sign == "-")]


def _number(line: Line) -> int:
    return line.new or line.old or 0
