"""Reading the guided diff: moving through it, marking it as viewed, and choosing how it is shown."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from replay.review.stretches import stretches_of
from replay.review.viewed import carry_over
from replay.text.wording import count_of
from replay.tui.commands.replies import Option, Reply, menu
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.query import only_steps
from replay.tui.state.reading import WHOLE_FILE, Comparison
from replay.tui.state.review_state import ReviewState, Tab
from replay.worktree.commits import commits_of
from replay.worktree.diff import CONTEXT_LINES

_CONTEXTS = (0, CONTEXT_LINES, 10, 30, WHOLE_FILE)
_SHORT_ID = 8


def next_hunk(state: ReviewState, direction: int) -> Reply:
    """A folded file is one stop. Outside the diff, it opens the diff where it was left."""
    if not state.is_on_code:
        return _open(state)
    if place := next(_hunks_from(state, direction), None):
        state.show_code(place)
        state.in_detail = True
        return None
    return f"That is the {'last' if direction > 0 else 'first'} hunk."


def next_file(state: ReviewState, direction: int) -> Reply:
    if path := next(state.reading.paths_from(state.path_in_view, direction), None):
        state.show_code(DiffLine(path))
        return None
    return f"That is the {'last' if direction > 0 else 'first'} file."


def mark_viewed(state: ReviewState, *, whole_file: bool = False) -> Reply:
    """Marks the hunk at the cursor, or in the list all of the file, and goes on. A marked one is unmarked."""
    reading, path = state.reading, state.path_in_view
    if not path:
        return _go_on(state) if state.is_reading else f"Marks go on the diff, which {state.keys['changes']} shows."
    hunk = None if whole_file else _hunk_to_mark(state, path)
    was_viewed = reading.is_viewed(path) if hunk is None else reading.is_hunk_viewed(path, hunk)
    stretches = stretches_of(reading.source(path)) if hunk is None else reading.stretches_in(path, hunk)
    keys = {stretch.key for stretch in stretches}
    if hunk is not None and not was_viewed and _is_last_to_view(state, path, hunk):
        # A new mode has no hunk of its own, and is shown with the first.
        keys.update(stretch.key for stretch in stretches_of(reading.source(path)) if not stretch.lines)
    state.review.mark_viewed(path, keys, viewed=not was_viewed)
    if reading.comparison is reading.since and (was_viewed or reading.is_viewed(path)):
        carry_over(state.review, reading.source(path))
    if reading.is_viewed(path):
        reading.is_open.pop(path, None)
    state.revise()
    if was_viewed:
        reading.go_to(DiffLine(path, hunk=hunk))
        return "No longer marked as viewed."
    if hunk is not None and _is_last_to_view(state, path, hunk) and not reading.is_viewed(path):
        show, mark = state.keys["white-space"], state.keys["file-viewed"]
        return f"This file also has changes to white space. {show} shows them, and {mark} marks them too."
    return None if state.tab is Tab.TOUR else _go_on(state)


def fold_file(state: ReviewState) -> Reply:
    if path := state.path_in_view:
        state.reading.is_open[path] = state.reading.is_folded(path)
        state.reading.go_to(DiffLine(path))
        state.revise()
    return None


def fold_files(state: ReviewState) -> Reply:
    """Unfolds every file if any is folded, and else folds them all."""
    reading = state.reading
    reading.is_open = dict.fromkeys(reading.places, any(map(reading.is_folded, reading.places)))
    reading.go_to(DiffLine(state.path_in_view) if state.path_in_view else None)
    state.revise()
    return None


def change_context(state: ReviewState, direction: int) -> Reply:
    reading = state.reading
    context = _CONTEXTS[max(0, min(_CONTEXTS.index(reading.context) + direction, len(_CONTEXTS) - 1))]
    reading.cut_anew(context, ignores_space=reading.ignores_space)
    state.revise()
    return "Whole files." if reading.context == WHOLE_FILE else f"{count_of(reading.context, 'line')} of context."


def toggle_white_space(state: ReviewState) -> Reply:
    reading = state.reading
    reading.cut_anew(reading.context, ignores_space=not reading.ignores_space)
    state.revise()
    return f"Changes to white space are {'hidden' if reading.ignores_space else 'shown'} in Changes."


def select_lines(state: ReviewState) -> Reply:
    reading, pointed = state.reading, state.pointed
    if not reading.anchor and not (state.path_in_view and isinstance(pointed, DiffLine) and pointed.line):
        return "A range starts on a line of the diff in Changes."
    reading.anchor = pointed if isinstance(pointed, DiffLine) and not reading.anchor else None
    state.revise()
    return None


def replay_hunk(state: ReviewState) -> Reply:
    """Lists only the steps behind the hunk at the cursor, or behind all of the file."""
    reading, path = state.reading, state.path_in_view
    if not path:
        return "Move the cursor to a hunk first."
    hunk = _hunk_in_hand(state)
    origins = [
        reading.origin_of(path, each) for each in (range(len(reading.shown(path).hunks)) if hunk is None else [hunk])
    ]
    writers = {writer for origin in origins for writer in origin.writers}
    if not writers:
        return "No action in the log accounts for these lines." if state.audit.has_log else "No log was seen."
    state.leave_trail()
    state.open_tab(Tab.STEPS)
    state.search(only_steps(reading.origins.steps_behind(writers)).text)
    state.step = min(writers, key=lambda writer: writer.number)
    return None


def choose_diff(state: ReviewState) -> Reply:
    reading, branch = state.reading, state.audit.branch
    options = [_option(state, key, each) for key, each in (("w", reading.whole), ("s", reading.since)) if each]
    for commit, own in commits_of(branch) if branch and not state.record else ():
        title = f"{commit.id[:_SHORT_ID]} {commit.subject}" if commit else "Not committed yet"
        if paths := sorted(own.files, key=lambda path: state.shipped.get(path, len(state.shipped))):
            options.append(_option(state, "", Comparison(title, paths, own.diff)))
    return menu("Which diff?", options)


def _option(state: ReviewState, key: str, comparison: Comparison) -> Option:
    title, size = state.mask.line(comparison.title), count_of(len(comparison.paths), "file")
    return Option(key, title, partial(compare, state, comparison), size)


def compare(state: ReviewState, comparison: Comparison) -> Reply:
    state.compare(comparison)
    return _open(state)


def _open(state: ReviewState) -> Reply:
    state.open_tab(Tab.CHANGES)
    return None


def _hunk_in_hand(state: ReviewState) -> int | None:
    return state.pointed.hunk if isinstance(state.pointed, DiffLine) else None


def _hunk_to_mark(state: ReviewState, path: str) -> int | None:
    """Under the heading of a file that is unfolded, what is in view is its first hunk."""
    reading = state.reading
    if not state.pointed or reading.is_folded(path) or not reading.shown(path).hunks:
        return None
    return _hunk_in_hand(state) or 0


def _is_last_to_view(state: ReviewState, path: str, hunk: int) -> bool:
    others = (number for number in range(len(state.reading.shown(path).hunks)) if number != hunk)
    return all(state.reading.is_hunk_viewed(path, number) for number in others)


def _hunks_from(state: ReviewState, direction: int) -> Iterator[DiffLine]:
    """Yields the start of each hunk after the cursor, or before it."""
    reading, path, at = state.reading, state.path_in_view, state.reading.at
    if path and not reading.is_folded(path):
        here = (-1 if at.hunk is None else at.hunk, at.offset) if at and at.path == path else (-1, -1)
        numbers = range(len(reading.shown(path).hunks))[::direction]
        onward = (number for number in numbers if ((number, -1) > here if direction > 0 else (number, -1) < here))
        yield from (DiffLine(path, hunk=number) for number in onward)
    for other in reading.paths_from(path, direction) if state.tab is Tab.CHANGES else ():
        numbers = range(0 if reading.is_folded(other) else len(reading.shown(other).hunks))[::direction]
        yield from [DiffLine(other, hunk=number) for number in numbers] or [DiffLine(other)]


def _go_on(state: ReviewState) -> Reply:
    """Goes to the next hunk that is still to be viewed, and round again."""
    reading = state.reading

    def is_waiting(place: DiffLine) -> bool:
        if reading.why_skipped(place.path) or reading.is_viewed(place.path):
            return False
        return place.hunk is None or not reading.is_hunk_viewed(place.path, place.hunk)

    from_the_top = (DiffLine(path) for path in reading.comparison.paths)
    if place := next(filter(is_waiting, chain(_hunks_from(state, 1), from_the_top)), None):
        state.show_code(place)
        return None
    reading.go_to(DiffLine(state.path_in_view) if state.path_in_view else None)
    return "Every file is viewed."
