"""Which prohibitions held when an action was taken."""

from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from replay.facts.evidence import Evidence
from replay.facts.risks.places import locate
from replay.parsers import paths
from replay.parsers.events import Status
from replay.prose.replies import is_yes
from replay.session.backlog import Backlog
from replay.session.instruction_files import governed_folder, governs_all_of
from replay.session.steps import Action, Extent, Handed, Session, Speech, Step, Turn, Voice
from replay.standing.bans import Prohibition
from replay.standing.prohibitions import prohibitions_in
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


class OrdersInForce:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._backlog = evidence, Backlog(evidence.timeline)
        self._revision = -1
        # The steps that gave any orders, in order.
        self._givers: list[Step] = []
        self._given: dict[Step, list[Order]] = {}
        self._spoken: dict[tuple[Turn, int], list[Order]] = {}
        self._written: dict[tuple[Session, int], list[Order]] = {}
        # The sessions of an audit share their instruction files.
        self._lasting_in = cache(_lasting_in)
        self.has_too_many = False

    def at(self, action: Action) -> list[Order]:
        """Returns them with the nearest first."""
        self._catch_up()
        heard = bisect_right(self._givers, action.number - 1, key=attrgetter("number"))
        while heard and _was_issued_before_answer(action, self._givers[heard - 1]):
            heard -= 1
        if (key := (action.turn, heard)) not in self._spoken:
            self._spoken[key] = self._limited(self._lasting_until(action.turn, self._givers[:heard]))
        session = action.session
        if (files := (session, len(session.instructions))) not in self._written:
            self._written[files] = self._limited(list(self._in_instructions(session)))
        return self._spoken[key] + self._written[files]

    def _catch_up(self) -> None:
        if self._revision == (revision := self._evidence.timeline.revision):
            return
        self._revision = revision
        news = {step: orders for step in self._backlog.take() if (orders := list(_given_by(step)))}
        if news:
            self._given |= news
            self._givers = sorted(self._given, key=attrgetter("number"))
            self._spoken.clear()

    def _limited(self, orders: list[Order]) -> list[Order]:
        self.has_too_many |= len(orders) > MOST_ORDERS
        return orders[:MOST_ORDERS]

    def _lasting_until(self, turn: Turn, givers: list[Step]) -> list[Order]:
        request_began = _start_of_request(turn)
        unique: dict[Prohibition, Order] = {}
        for step in reversed(givers):
            if step.session.origin is not turn.session.origin:
                continue
            holds = {
                _Span.TURN: step.turn is turn,
                _Span.REQUEST: step.turn.number >= request_began.number,
                _Span.CONVERSATION: True,
            }
            for order in self._given[step]:
                if holds[_span_of(order)]:
                    unique.setdefault(order.prohibition._replace(sentence=""), order)
        return list(unique.values())

    def _in_instructions(self, session: Session) -> Iterator[Order]:
        for name, text, folder in _instruction_files(self._evidence, session):
            scope = "" if governs_all_of(session, folder) else folder
            yield from (Order(found, None, name, scope) for found in self._lasting_in(text))


def _lasting_in(text: str) -> list[Prohibition]:
    return [prohibition for prohibition in prohibitions_in(text) if not prohibition.is_passing]


def _given_by(step: Step) -> Iterator[Order]:
    if isinstance(step, Handed):
        yield from (Order(found, step, step.name) for found in _in_document(step.text))
    elif isinstance(step, Speech) and step.voice is Voice.USER:
        yield from (Order(found, step) for found in prohibitions_in(step.text))
    elif isinstance(step, Action) and step.answer:
        yield from (Order(found, step) for found in prohibitions_in(step.answer))
    if isinstance(step, Action) and step.status is Status.OK and step.proposal and "plan" in step.tool.lower():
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


def _instruction_files(evidence: Evidence, session: Session) -> Iterator[tuple[str, str, str]]:
    """Yields each file's name, text and folder. Git's copy, from before the session, outranks the log's."""
    committed = evidence.instructions
    yield from ((path, text, governed_folder(path) or "") for path, text in committed.items())
    has_own = any(governed_folder(path) == "" for path in committed)
    for name, text in session.instructions.items():
        path = locate(name, session.cwd, session)
        folder = None if paths.is_absolute(path) or path.startswith("~") else governed_folder(path)
        if path not in committed and (folder is not None or not has_own):
            yield name, text, folder or ""
