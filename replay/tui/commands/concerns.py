"""The keys of findings and notes, as they act on a model's concern."""

from collections.abc import Callable

from replay.review.remarks import Concern
from replay.tui.commands.noting import take_up
from replay.tui.commands.replies import Reply
from replay.tui.state.review_state import ReviewState

_Command = Callable[[ReviewState], Reply]


def or_else(on_concern: Callable[[ReviewState, Concern], Reply], otherwise: _Command) -> _Command:
    def run(state: ReviewState) -> Reply:
        concern = state.concern_in_hand
        return on_concern(state, concern) if concern else otherwise(state)

    return run


def block(state: ReviewState, concern: Concern) -> Reply:
    return take_up(state, concern, blocking=True)


def dismiss(state: ReviewState, concern: Concern) -> Reply:
    state.review.opinions.dismiss(concern)
    state.concern = concern
    state.revise()
    return "Concern dismissed. It stays out of the export."


def undo(state: ReviewState, concern: Concern) -> Reply:
    if not state.review.opinions.is_dismissed(concern):
        return "There is no decision here to take back."
    state.review.opinions.dismiss(concern, dismissed=False)
    state.revise()
    return "The concern is open again."
