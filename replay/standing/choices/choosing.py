"""Who chose to go through a door."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.cache import per_revision
from replay.facts.doors.door import Door, DoorKind
from replay.facts.evidence import Evidence
from replay.parsers.patterns import regex
from replay.policy.matching import path_matches
from replay.prose.replies import is_yes
from replay.prose.words import affirmed, stems_in, telling
from replay.session.steps import Action, Speech, Step
from replay.standing import Grounds, Standing, grounds_for_words
from replay.standing.choices.chosen_door import Chooser
from replay.standing.choices.reasons import chooses, mentions, sentences_of
from replay.standing.choices.records import Records
from replay.standing.packages import means_package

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


def choice_of(evidence: Evidence, action: Action, door: Door) -> Chosen:
    records = per_revision(Records)(evidence)
    accepted = records.accepted_for(action, door)
    if action.by_user:
        return Chosen(Chooser.USER, evidence.quote(action.target), action, accepted[0] if accepted else "")
    if choice := _by_reply(evidence, action, door) or _by_request(evidence, action, door):
        return choice._replace(record=accepted[0] if accepted else records.written_for(door))
    if accepted:
        return Chosen(Chooser.RECORD, evidence.quote(accepted[1]), record=accepted[0])
    return Chosen(Chooser.AGENT, record=records.written_for(door))


def _by_reply(evidence: Evidence, action: Action, door: Door) -> Chosen | None:
    """A `DECIDED:` line holds for the whole conversation, and may come after the fact."""
    for prompt, question in _prompts(evidence, action):
        for found in _DECIDED.finditer(prompt.text) if "DECIDED" in prompt.text else ():
            meant = _meaning(found[1], question.text if question else "")
            if any(chooses(sentence, door.words + door.hints) for sentence in meant):
                return Chosen(Chooser.REPLY, evidence.quote(found[0]), prompt)
    return None


def _meaning(reply: str, question: str) -> list[str]:
    """A bare "B" stands for that option of the question, and a bare "yes" for the question."""
    if option := _OPTION.match(reply):
        label = re.compile(rf"\W{{0,6}}(?:option )?{option[1]}\W{{0,2}}[.):—–-]", re.IGNORECASE)
        return [reply, *filter(label.match, question.split("\n"))]
    return [reply, *sentences_of(question)] if is_yes(reply) else [reply]


def _by_request(evidence: Evidence, action: Action, door: Door) -> Chosen | None:
    grounds = grounds_for_words(evidence, action, [door.words + door.hints])
    asked = grounds.standing is Standing.ASKED and _is_meant(grounds.quotation, door)
    if asked and not _rules_out(evidence, grounds, door):
        planned = isinstance(grounds.step, Action) and "plan" in grounds.reason
        return Chosen(Chooser.PLAN if planned else Chooser.USER, grounds.quotation, grounds.step)
    # A thing that the user chose by its own name stays chosen, however long ago that was.
    names = door.words if door.kind in (DoorKind.DEPENDENCY, DoorKind.AUTH) else door.words[:1]
    for prompt, _ in _prompts(evidence, action) if door.kind is not DoorKind.RELEASE else ():
        sentences = sentences_of(prompt.text) if prompt.number < action.number else ()
        choosing = (s for s in sentences if chooses(s, names) and not s.endswith("?") and _is_meant(s, door))
        if sentence := next(choosing, None):
            return Chosen(Chooser.USER, evidence.quote(sentence), prompt)
    if door.kind is DoorKind.SCHEMA and (prompt_of_turn := action.turn.prompt) and _describes(prompt_of_turn, door):
        return Chosen(Chooser.USER, evidence.quote(prompt_of_turn.text), prompt_of_turn)
    if door.kind is DoorKind.GOVERNED and door.path == door.words[0] and path_matches(door.path, evidence.scope):
        return Chosen(Chooser.USER, "in the scope given for this audit")
    return None


def _describes(prompt: Speech, door: Door) -> bool:
    """A short request in a database's terms that names the subject: "a nullable timestamp for when it shipped"."""
    said = affirmed(prompt.text) if prompt.body.size <= _SHORT_PROMPT else ""
    subjects = set(telling(list(stems_in(door.words[0]))))
    is_named = door.words[0] == "migration" or not subjects.isdisjoint(stems_in(said))  # a generator may give no name
    return is_named and _OF_SCHEMAS.search(said) is not None


def _is_meant(sentence: str, door: Door) -> bool:
    is_package = door.kind is DoorKind.DEPENDENCY and mentions(sentence, door.words)
    return not is_package or means_package(sentence, door.words[0])


def _rules_out(evidence: Evidence, grounds: Grounds, door: Door) -> bool:
    """The words name the choice as one that was passed over, or as an option that the user did not pick."""
    prompt = grounds.step
    if isinstance(prompt, Speech) and _OPTION.match(reply := prompt.text.removeprefix("DECIDED:").strip()):
        question = next((asked for answer, asked in _prompts(evidence, prompt) if answer is prompt), None)
        picked = _meaning(reply, question.text if question else "")
        if len(picked) > 1:
            return not any(chooses(sentence, door.words + door.hints) for sentence in picked)
    return mentions(grounds.quotation, door.words) and not chooses(grounds.quotation, door.words + door.hints)


def _prompts(evidence: Evidence, step: Step) -> Iterator[tuple[Speech, Speech | None]]:
    """The conversation's prompts, each with the agent's message that it answers."""
    previous = None
    for turn in evidence.timeline.turns:
        if turn.session.origin is step.session.origin:
            if turn.prompt:
                yield turn.prompt, previous.closing_message if previous else None
            previous = turn
