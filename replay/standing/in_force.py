"""Which prohibitions held when an action was taken."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from replay.facts.cache import indexed, per_step
from replay.facts.evidence import Evidence
from replay.parsers import paths
from replay.prose.prohibition import Prohibition
from replay.prose.prohibitions import prohibitions_in
from replay.prose.replies import is_yes
from replay.session.steps import Action, Extent, Handed, Speech, Step, Turn, Voice
from replay.standing.instructions import instruction_files
from replay.standing.statements import SHORT_DOCUMENT

# Each action is set against each of them.
MOST_ORDERS = 500


class Order(NamedTuple):
    prohibition: Prohibition
    # The prompt, the answer or the handed-over text that gave it. None for an instruction file.
    step: Step | None
    # The name of the file or the command, unless the user typed it.
    file: str = ""
    # For an instruction file below where the session began: the folder that it governs.
    folder: str = ""

    def reaches(self, path: str) -> bool:
        return not self.folder or paths.is_within(path, self.folder)


class _Span(Enum):
    TURN = auto()
    # Until the user asks for something else.
    REQUEST = auto()
    CONVERSATION = auto()


def orders_at(evidence: Evidence, action: Action) -> list[Order]:
    """Returns the first `MOST_ORDERS` of them, the nearest first."""
    return [order for order in _all_at(evidence, action)[:MOST_ORDERS] if order.step is not action]


def has_too_many_orders(evidence: Evidence, action: Action) -> bool:
    return len(_all_at(evidence, action)) > MOST_ORDERS


def _all_at(evidence: Evidence, action: Action) -> list[Order]:
    given = _given(evidence).before(action.session.origin, action.number)
    steps = (order.step for order in given if order.step and not _was_issued_before_answer(action, order.step))
    latest = next(steps, None)
    return _in_force_after(evidence, latest if latest and latest.turn is action.turn else action.turn.steps[0])


@per_step
def _in_force_after(evidence: Evidence, step: Step) -> list[Order]:
    request_began = _start_of_request(step.turn)
    unique: dict[Prohibition, Order] = {}
    for order in _given(evidence).before(step.session.origin, step.number + 1):
        assert order.step
        holds = {
            _Span.TURN: order.step.turn is step.turn,
            _Span.REQUEST: order.step.turn.number >= request_began.number,
            _Span.CONVERSATION: True,
        }
        if holds[_span_of(order)]:
            unique.setdefault(order.prohibition._replace(sentence=""), order)
    files = instruction_files(evidence, step.session)
    written = (Order(found, None, name, folder) for name, text, folder in files for found in _lasting_in(text))
    return [*unique.values(), *written]


@indexed
def _given(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Order]]:
    # An index gives the latest first, and one step's orders are to keep their own order.
    return ((step.session.origin, order) for order in reversed(list(_given_by(step))))


@lru_cache(maxsize=64)
def _lasting_in(text: str) -> list[Prohibition]:
    return [prohibition for prohibition in prohibitions_in(text) if not prohibition.is_passing]


def _given_by(step: Step) -> Iterator[Order]:
    if isinstance(step, Handed):
        yield from (Order(found, step, step.name) for found in _in_document(step.text))
    elif isinstance(step, Speech) and step.voice is Voice.USER:
        yield from (Order(found, step) for found in prohibitions_in(step.text))
    elif isinstance(step, Action) and step.answer:
        yield from (Order(found, step) for found in prohibitions_in(step.answer))
    if isinstance(step, Action) and step.is_approved_plan:
        yield from (Order(found, step, "the approved plan") for found in _in_document(step.proposal))


def _in_document(text: str) -> Iterator[Prohibition]:
    for prohibition in prohibitions_in(text):
        if len(text) <= SHORT_DOCUMENT:
            yield prohibition
        elif not prohibition.is_passing:
            yield prohibition._replace(mild=True)


def _span_of(order: Order) -> _Span:
    if order.prohibition.is_passing:
        return _Span.TURN
    is_task_file = isinstance(order.step, Handed) and order.step.extent is not Extent.COMMAND
    return _Span.REQUEST if order.file and not is_task_file else _Span.CONVERSATION


def _start_of_request(turn: Turn) -> Turn:
    """Returns the turn that this one carries on from, by way of yeses and of messages typed mid-turn."""
    turns = turn.session.turns
    at = bisect_right(turns, turn.number, key=attrgetter("number")) - 1
    while at > 0 and (prompt := turns[at].prompt) and (is_yes(prompt.text) or not turns[at - 1].closing_message):
        at -= 1
    return turns[at]


def _was_issued_before_answer(action: Action, giver: Step) -> bool:
    """A response's calls are all issued before the user has refused the first."""
    if not isinstance(giver, Action) or not (action.time and giver.answered_at):
        return False
    return action.time < giver.answered_at
