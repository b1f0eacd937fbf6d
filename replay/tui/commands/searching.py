"""Searching inside the guided diff."""

from collections.abc import Iterator
from functools import partial

from replay.tui.commands.replies import Ask, Reply
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.reading import Reading
from replay.tui.state.review_state import ReviewState
from replay.worktree.diff import joined, numbered


def ask_search(state: ReviewState) -> Reply:
    return Ask("Search the diff", partial(_search, state), state.reading.searched, "text in a line or a path")


def next_match(state: ReviewState, direction: int) -> Reply:
    """Goes round again at the end. Folded files are searched too."""
    reading = state.reading
    if not (matches := list(_matches(reading))):
        return "That is not in this diff."
    here = _position(reading, reading.at) if reading.at else (-1, -1, -1)
    ordered = matches[::direction]
    onward = (
        each
        for each in ordered
        if (_position(reading, each) > here if direction > 0 else _position(reading, each) < here)
    )
    chosen = next(onward, ordered[0])
    state.show_code(chosen)
    state.in_detail = True
    return f"Match {matches.index(chosen) + 1} of {len(matches):,}."


def _search(state: ReviewState, text: str) -> Reply:
    state.reading.searched = text.strip().lower()
    state.revise()
    return next_match(state, 1) if state.reading.searched else None


def _matches(reading: Reading) -> Iterator[DiffLine]:
    wanted = reading.searched
    for path in reading.comparison.paths:
        if wanted in path.lower():
            yield DiffLine(path)
        for number, hunk in enumerate(reading.shown(path).hunks):
            lines = enumerate(numbered(hunk)) if wanted in joined([hunk]).lower() else ()
            yield from (
                DiffLine(path, line, hunk=number, offset=at) for at, line in lines if wanted in line.text.lower()
            )


def _position(reading: Reading, place: DiffLine) -> tuple[int, int, int]:
    return reading.places.get(place.path, -1), -1 if place.hunk is None else place.hunk, place.offset
