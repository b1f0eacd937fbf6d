"""Who chose to go through a door."""

import re
from collections.abc import Hashable, Iterable, Iterator
from heapq import merge
from itertools import groupby
from typing import NamedTuple

from replay.facts.cache import indexed
from replay.facts.doors.door import Door, DoorKind
from replay.facts.evidence import Evidence
from replay.parsers.patterns import regex
from replay.policy.matching import path_matches
from replay.prose.acts import Act, Effect
from replay.prose.clauses import affirmed, clauses_of
from replay.prose.moods import Mood
from replay.prose.replies import is_yes, settled_items
from replay.prose.requests import cues_of, speaks_of
from replay.prose.sentences import Sentence, sentences_of
from replay.prose.words import distinctive, holds_any, stems_in
from replay.session.steps import Action, Speech, Step
from replay.standing.choices.chosen_door import Chooser
from replay.standing.choices.reasons import chooses
from replay.standing.choices.records import accepted_record, written_record
from replay.standing.grounds import Source
from replay.standing.statements import Speaker, Statement, answered_by, said_by_user_with, said_nearby
from replay.text.words import distinct_words

_DECIDED = regex(r"(?m)^\W{0,4}DECIDED\W{0,2}:\W{0,3}+(.*)")
_OF_SCHEMAS = regex(
    r"(?i)\b(?:(?<!two )(?<!three )columns?(?! (?:wide|layout))|nullable|not null|foreign key|constraint"
    r"|default(?:s|ing)? (?:to )?(?:true|false|null|\d)|(?<!the )index(?:es)?)\b"
)
_SHORT_PROMPT = 600
_OPTION = regex(r"(?:(?:go with|use) )?(?:option )?\(?([A-D1-9])\b(?! \w)", re.IGNORECASE)


class Chosen(NamedTuple):
    by: Chooser
    # Masked.
    quotation: str = ""
    step: Step | None = None
    record: str = ""


class _Reply(NamedTuple):
    prompt: Speech
    # A `DECIDED:` line, with the sentences that it stands for.
    decided: list[tuple[str, list[Sentence]]]
    # The agent's numbered questions that it settles.
    settled: list[str]


def choice_of(evidence: Evidence, action: Action, door: Door) -> Chosen:
    accepted = accepted_record(evidence, action, door)
    if action.by_user:
        return Chosen(Chooser.USER, evidence.quote(action.target), action, accepted[0] if accepted else "")
    if choice := _by_reply(evidence, action, door) or _by_request(evidence, action, door):
        return choice._replace(record=accepted[0] if accepted else written_record(evidence, door))
    if accepted:
        return Chosen(Chooser.RECORD, evidence.quote(accepted[1]), record=accepted[0])
    return Chosen(Chooser.AGENT, record=written_record(evidence, door))


def _by_reply(evidence: Evidence, action: Action, door: Door) -> Chosen | None:
    """A `DECIDED:` line, which may come after the fact, and a numbered answer hold for the whole conversation."""
    for prompt, decided, settled in _replies_about(evidence, door.words + door.hints):
        if prompt.session.origin is not action.session.origin:
            continue
        for line, meant in decided:
            if any(chooses(each, door.words + door.hints) for each in meant):
                return Chosen(Chooser.REPLY, evidence.quote(line), prompt)
        if prompt.number < action.number and any(holds_any(item, door.words) for item in settled):
            return Chosen(Chooser.USER, evidence.quote(prompt.text), prompt)
    return None


def _replies_about(evidence: Evidence, names: tuple[str, ...]) -> Iterator[_Reply]:
    """Yields, in order, those that may name one."""
    index, last = _replies(evidence), len(evidence.timeline.steps)
    words: set[str] = set()
    for name in names:
        # A reply that names it has all of its stems, so the rarest will do.
        if by_stem := [index.holding(stem, last) for stem in stems_in(name)]:
            rarest = min(by_stem, key=len)
            words.update(rarest)
    replies = merge(*(index.since(word, 1) for word in words), key=lambda reply: reply.prompt.number)
    return (reply for reply, _ in groupby(replies))


def _meaning(reply: str, question: str) -> list[str]:
    """A bare "B" stands for that option of the question, and a bare "yes" for the question."""
    if option := _OPTION.match(reply):
        label = re.compile(rf"\W{{0,6}}(?:option )?{option[1]}\W{{0,2}}[.):—–-]", re.IGNORECASE)
        return [reply, *filter(label.match, question.split("\n"))]
    return [reply, question] if is_yes(reply) else [reply]


def _by_request(evidence: Evidence, action: Action, door: Door) -> Chosen | None:
    nearby = said_nearby(evidence, action, Speaker.USER)
    if chosen := _first_choice(evidence, nearby, door, door.words + door.hints):
        return chosen
    # A thing that the user chose by its own name stays chosen, however long ago that was.
    names = door.words if door.kind in (DoorKind.DEPENDENCY, DoorKind.AUTH) else door.words[:1]
    cues = cues_of(_choosing(door, names)) if door.kind is not DoorKind.RELEASE else ()
    earlier = said_by_user_with(evidence, action, cues)
    if chosen := _first_choice(evidence, (each for each in earlier if each.source is not Source.COMMAND), door, names):
        return chosen
    if door.kind is DoorKind.SCHEMA and (prompt := action.turn.prompt) and _describes(prompt, door):
        return Chosen(Chooser.USER, evidence.quote(prompt.text), prompt)
    if door.kind is DoorKind.GOVERNED and door.path == door.words[0] and path_matches(door.path, evidence.scope):
        return Chosen(Chooser.USER, "in the scope given for this audit")
    return None


def _first_choice(
    evidence: Evidence, statements: Iterable[Statement], door: Door, names: tuple[str, ...]
) -> Chosen | None:
    effect = _choosing(door, names)
    cues = cues_of(effect)
    for statement in statements:
        for at in statement.positions_with(cues):
            sentence = statement.sentences[at]
            if speaks_of(_choosing_part(statement, sentence), effect):
                by = Chooser.PLAN if statement.source is Source.APPROVED_PLAN else Chooser.USER
                return Chosen(by, evidence.quote(sentence.text), statement.step)
    return None


def _choosing(door: Door, names: tuple[str, ...]) -> Effect:
    return Effect(Act.DEPEND if door.kind is DoorKind.DEPENDENCY else Act.USE, names)


def _choosing_part(statement: Statement, sentence: Sentence) -> str:
    """To ask about something is not to choose it, though a yes to the agent's question is."""
    clauses = (clause for clause in clauses_of(sentence) if not clause.negated)
    return ", ".join(clause.text for clause in clauses if statement.is_proposal or clause.mood is not Mood.QUESTION)


def _describes(prompt: Speech, door: Door) -> bool:
    """A short request in a database's terms that names the subject: "a nullable timestamp for when it shipped"."""
    said = " ".join(map(affirmed, sentences_of(prompt.text))) if prompt.body.size <= _SHORT_PROMPT else ""
    subjects = set(distinctive(stems_in(door.words[0])))
    is_named = door.words[0] == "migration" or not subjects.isdisjoint(stems_in(said))  # a generator may give no name
    return is_named and _OF_SCHEMAS.search(said) is not None


@indexed
def _replies(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, _Reply]]:
    """Files a prompt that holds a `DECIDED:` line or numbered answers, under each word of what it settles."""
    prompt = step.turn.prompt
    if not prompt or prompt is not step:
        return
    answered = answered_by(step.turn)
    question = answered.text if answered else ""
    meanings = ((found[0], "\n".join(_meaning(found[1], question))) for found in _DECIDED.finditer(prompt.text))
    decided = [(line, list(sentences_of(meant))) for line, meant in meanings]
    settled = settled_items(prompt.text, question) if prompt.body.size <= _SHORT_PROMPT else []
    reply, texts = _Reply(prompt, decided, settled), [each.text for _, meant in decided for each in meant]
    yield from ((word, reply) for word in distinct_words(" ".join([*texts, *settled]).lower()))
