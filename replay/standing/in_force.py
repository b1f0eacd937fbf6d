"""Which prohibitions held when an action was taken."""

from collections.abc import Hashable, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.parsers import paths
from replay.prose.prohibition import Prohibition
from replay.prose.prohibitions import prohibitions_in
from replay.prose.replies import is_yes
from replay.session.steps import Action, Extent, Handed, Session, Speech, Step, Turn, Voice
from replay.standing.instructions import instruction_files
from replay.standing.statements import SHORT_DOCUMENT, previous_turn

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


class _Change(NamedTuple):
    """The orders after a step, the nearest first."""

    step: Step
    # Those from the conversation, by what they forbid and for how long.
    said: dict[tuple[Prohibition, _Span], Order]
    # With those of the instruction files.
    in_force: list[Order]


def orders_at(evidence: Evidence, action: Action) -> list[Order]:
    """Returns the first `MOST_ORDERS` of them, the nearest first."""
    return [order for order in _all_at(evidence, action)[:MOST_ORDERS] if order.step is not action]


def has_too_many_orders(evidence: Evidence, action: Action) -> bool:
    return len(_all_at(evidence, action)) > MOST_ORDERS


def _all_at(evidence: Evidence, action: Action) -> list[Order]:
    begins_turn = action is action.turn.steps[0]
    changes = _changes(evidence).before(action.session.origin, action.number + 1 if begins_turn else action.number)
    latest = next((each for each in changes if not _was_issued_before_answer(action, each.step)), None)
    return latest.in_force if latest else _written(evidence, action.session)


@indexed
def _changes(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, _Change]]:
    """Files the steps that give an order, and those that begin a turn, at which some orders lapse."""
    given, begins_turn = list(_given_by(step)), step is step.turn.steps[0]
    if not (given or begins_turn):
        return
    earlier = next(_changes(evidence).before(step.session.origin, step.number), None)
    lapsed = _spans_ended_by(step.turn) if begins_turn else ()
    said: dict[tuple[Prohibition, _Span], Order] = {}
    for order in given:
        said.setdefault((order.prohibition._replace(sentence=""), _span_of(order)), order)
    for key, order in islice(earlier.said.items(), MOST_ORDERS + 1) if earlier else ():
        if key[1] not in lapsed:
            said.setdefault(key, order)
    # One that is said again for a turn only is in force once, and the lasting one outlives it.
    nearest: dict[Prohibition, Order] = {}
    for (prohibition, _), order in said.items():
        nearest.setdefault(prohibition, order)
    yield step.session.origin, _Change(step, said, [*nearest.values(), *_written(evidence, step.session)])


def _written(evidence: Evidence, session: Session) -> list[Order]:
    files = instruction_files(evidence, session)
    return [Order(found, None, name, folder) for name, text, folder in files for found in _lasting_in(text)]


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


def _spans_ended_by(turn: Turn) -> tuple[_Span, ...]:
    """A request goes on by way of yeses, and of messages typed mid-turn."""
    previous = previous_turn(turn)
    if not (turn.prompt and previous and previous.session is turn.session):
        return _Span.TURN, _Span.REQUEST
    carries_on = is_yes(turn.prompt.text) or not previous.closing_message
    return (_Span.TURN,) if carries_on else (_Span.TURN, _Span.REQUEST)


def _was_issued_before_answer(action: Action, giver: Step) -> bool:
    """A response's calls are all issued before the user has refused the first."""
    if not isinstance(giver, Action) or not (action.time and giver.answered_at):
        return False
    return action.time < giver.answered_at
