"""What was said where the user could see it. Reasoning, tool output and subagents' talk declare nothing."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from functools import lru_cache
from heapq import merge
from itertools import groupby, islice, takewhile
from operator import attrgetter

from msgspec import Struct

from replay.facts.cache import indexed, per_step
from replay.facts.evidence import Evidence
from replay.facts.messages import commit_message
from replay.parsers.events import Status
from replay.prose.replies import agreed_part, has_reservation, is_yes
from replay.prose.sentences import Sentence, sentences_of
from replay.session.spool import Body
from replay.session.steps import Action, Extent, Handed, Speech, Step, Turn, Voice
from replay.standing.grounds import Grounds, Source, Standing
from replay.text.words import distinct_words, longest_word

# A longer one has phases, roles and examples, so not every sentence in it is meant for now.
SHORT_DOCUMENT = 2000
# A prompt this short, such as "go on" or "fix that too", leans on the turns before it.
SHORT_PROMPT = 120
_MOST_LINKED_TURNS = 4
# So that a long turn costs no more for each of its steps.
_MOST_NEARBY = 40

_HANDED = {Extent.COMMAND: Source.COMMAND, Extent.FILE: Source.TASK_FILE, Extent.PART: Source.WIDER_TASK}


class Speaker(Enum):
    USER = auto()
    AGENT = auto()
    COMMIT = auto()


_SPEAKERS = {Source.MESSAGE: Speaker.AGENT, Source.PLAN: Speaker.AGENT, Source.COMMIT: Speaker.COMMIT}


class Statement(Struct, eq=False):
    step: Step
    source: Source
    body: Body

    @property
    def speaker(self) -> Speaker:
        return _SPEAKERS.get(self.source, Speaker.USER)

    @property
    def is_proposal(self) -> bool:
        """The agent wrote it, and the user said yes."""
        if self.source is Source.ANSWER:
            is_refusal = isinstance(self.step, Action) and self.step.status is Status.DENIED
            return not is_refusal and not has_reservation(self.body.text)
        return self.source in (Source.APPROVED_PLAN, Source.AGREED)

    @property
    def is_long_document(self) -> bool:
        """Handed over and not typed, and long enough to hold any word by chance."""
        return isinstance(self.step, Handed) and self.body.size > SHORT_DOCUMENT

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return _sentences(self)

    def positions_with(self, cues: tuple[str, ...]) -> tuple[int, ...]:
        """Returns the places of the sentences that hold one of these, which are in lower case."""
        return _positions_with(self, cues)

    def grounds(self, evidence: Evidence, standing: Standing, how: str, sentence: Sentence) -> Grounds:
        return Grounds(standing, f"{how} {self.source}", evidence.quote(sentence.text), self.step, self.source)


def precedence(step: Step) -> float:
    """Returns a number that is greater for later words. What is typed outranks what is handed over with it."""
    if isinstance(step, Handed) and step.turn.prompt:
        return step.turn.prompt.number - 0.5
    return step.number


def previous_turn(turn: Turn) -> Turn | None:
    """In a resumed or forked session, the first turn follows the last that the earlier session had by then."""
    session = turn.session
    while True:
        if at := bisect_left(session.turns, turn.number, key=attrgetter("number")):
            return session.turns[at - 1]
        if not session.continues:
            return None
        session = session.continues


def answered_by(turn: Turn) -> Speech | None:
    """Returns the agent's message that the turn's prompt replies to."""
    previous = previous_turn(turn)
    return previous.closing_message if previous else None


def first_linked_turn(turn: Turn) -> Turn:
    """Returns the earliest of the turns that this one carries on."""
    for _ in range(_MOST_LINKED_TURNS):
        previous = previous_turn(turn)
        is_new_request = turn.prompt and turn.prompt.body.size > SHORT_PROMPT
        if not previous or (is_new_request and previous.closing_message):
            break
        turn = previous
    return turn


@per_step
def statements_of(evidence: Evidence, step: Step) -> tuple[Statement, ...]:
    return tuple(Statement(step, source, body) for source, body in _said(evidence, step))


def said_before(evidence: Evidence, step: Step, speaker: Speaker) -> Iterator[Statement]:
    """Yields the whole conversation's, the latest first."""
    statements = _by_speaker(evidence).before((step.session.origin, speaker), step.number)
    if speaker is not Speaker.USER:
        yield from statements
        return
    for _, of_one_turn in groupby(statements, attrgetter("step.turn")):
        yield from sorted(of_one_turn, key=lambda statement: -precedence(statement.step))


def said_by_user_with(evidence: Evidence, step: Step, cues: tuple[str, ...]) -> Iterator[Statement]:
    """Yields those of `said_before` that have a word which holds one of the cues, however long ago they were."""
    index = _by_users_word(evidence)
    words = {word for cue in cues for word in index.holding(longest_word(cue), step.number - 1)}
    found = merge(*(index.before(word, step.number) for word in sorted(words)), key=lambda each: -precedence(each.step))
    return (statement for statement, _ in groupby(found) if statement.step.session.origin is step.session.origin)


def said_nearby(evidence: Evidence, step: Step, speaker: Speaker) -> list[Statement]:
    """Returns what came shortly before the step, the latest first. Weak evidence counts only there."""
    first = first_linked_turn(step.turn)
    opening = answered_by(first) if speaker is Speaker.AGENT else None
    start = opening.number if opening else first.steps[0].number
    near = takewhile(lambda statement: statement.step.number >= start, said_before(evidence, step, speaker))
    statements = list(islice(near, _MOST_NEARBY))
    if speaker is Speaker.USER:
        statements += islice(_by_speaker(evidence).before((step.session.origin, Source.APPROVED_PLAN), start), 1)
    return statements


def said_afterwards(evidence: Evidence, step: Step) -> list[Statement]:
    """Returns what the agent went on to say about that work, the nearest first."""
    last = step.turn.until_finished[-1].steps[-1].number
    index, origin = _by_speaker(evidence), step.session.origin
    messages = index.between((origin, Speaker.AGENT), step.number, last, _MOST_NEARBY + 1)
    if len(messages) > _MOST_NEARBY:
        messages[-1] = next(index.before((origin, Speaker.AGENT), last + 1))
    return messages + index.between((origin, Speaker.COMMIT), step.number, last, _MOST_NEARBY)


def later_commits(evidence: Evidence, step: Step) -> list[Statement]:
    """A commit message discloses work of earlier turns too."""
    return _by_speaker(evidence).since((step.session.origin, Speaker.COMMIT), step.number, most=1)


@indexed
def _by_speaker(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Statement]]:
    for statement in statements_of(evidence, step):
        if statement.source is not Source.WIDER_TASK:
            yield (step.session.origin, statement.speaker), statement
        if statement.source is Source.APPROVED_PLAN:
            yield (step.session.origin, statement.source), statement


@indexed
def _by_users_word(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Statement]]:
    for statement in statements_of(evidence, step):
        if statement.speaker is Speaker.USER and statement.source is not Source.WIDER_TASK:
            yield from ((word, statement) for word in distinct_words(statement.body.text.lower()))


def _said(evidence: Evidence, step: Step) -> Iterator[tuple[Source, Body]]:
    spool = evidence.timeline.spool
    if isinstance(step, Handed):
        yield _HANDED[step.extent], step.body
    elif isinstance(step, Speech) and step.is_agents_message:
        yield Source.MESSAGE, step.body
    elif isinstance(step, Speech) and step.voice is Voice.USER and not step.subagent:
        proposal = answered_by(step.turn)
        if proposal and (agreed := agreed_part(step.text, proposal.text)):
            yield Source.AGREED, spool.put(agreed)
        yield Source.PROMPT, step.body
    elif isinstance(step, Action) and not step.by_user:
        yield from ((source, spool.put(text)) for source, text in _said_in_call(step))


def _said_in_call(action: Action) -> Iterator[tuple[Source, str]]:
    if action.plan and not action.subagent:
        yield Source.PLAN, "\n".join(f"- {item.text}" for item in action.plan)
    if action.commands and (message := "\n".join(filter(None, map(commit_message, action.commands)))):
        yield Source.COMMIT, message
    if action.proposal and action.status is not Status.DENIED:
        # A question lists the options that were turned down too, so only its answer is the user's.
        approved = action.status is Status.OK and (not action.answer or _picks_yes(action.answer))
        yield Source.APPROVED_PLAN if approved else Source.PLAN, action.proposal
    if action.answer:
        yield Source.ANSWER, action.answer


def _picks_yes(answer: str) -> bool:
    """Each line is an option's label, and perhaps its description."""
    return not has_reservation(answer) and all(is_yes(line.partition(": ")[0]) for line in answer.splitlines())


# Statements are searched again and again while they are near, and their text is on disk.
@lru_cache(maxsize=1024)
def _positions_with(statement: Statement, cues: tuple[str, ...]) -> tuple[int, ...]:
    present = list(filter(_lower(statement).__contains__, cues))
    return tuple(sorted({at for cue in present for at, text in enumerate(_lower_sentences(statement)) if cue in text}))


@lru_cache(maxsize=128)
def _lower(statement: Statement) -> str:
    return statement.body.text.lower()


@lru_cache(maxsize=128)
def _sentences(statement: Statement) -> tuple[Sentence, ...]:
    return tuple(sentences_of(statement.body.text))


@lru_cache(maxsize=128)
def _lower_sentences(statement: Statement) -> tuple[str, ...]:
    return tuple(sentence.text.lower() for sentence in statement.sentences)
