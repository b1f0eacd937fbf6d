"""The standing of an effect other than a plain read or write: a loss, a push, a new dependency."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from replay.facts.cache import per_step, per_turn
from replay.facts.evidence import Evidence
from replay.parsers.events import Status
from replay.prose.acts import Act, Effect
from replay.prose.clauses import clauses_of
from replay.prose.moods import Mood
from replay.prose.objects import names_an_object
from replay.prose.replies import agrees_to_retry, has_reservation
from replay.prose.requests import cues_of, mentions, orders, proposes, rules_out, spells_out
from replay.prose.sentences import Sentence, sentences_of
from replay.session.steps import Action, Turn
from replay.standing.grounds import Grounds, Source, Standing, strongest
from replay.standing.instructions import instruction_files
from replay.standing.statements import (
    SHORT_PROMPT,
    Speaker,
    Statement,
    answered_by,
    previous_turn,
    said_before,
    said_nearby,
    statements_of,
)

_MOST_EARLIER = 60
# A project's instructions describe many commands. They settle only these, which are a matter of its routine.
_ROUTINE = (Act.COMMIT, Act.PUSH, Act.OPEN_PULL_REQUEST, Act.BUMP, Act.SILENCE)


def grounds_for_effect(evidence: Evidence, action: Action, effect: Effect) -> Grounds:
    """By what was said before the action."""
    known = _grounds_by_effect(evidence, action)
    if effect not in known:
        known[effect] = _weigh(evidence, action, effect)
    return known[effect]


@per_step
def _grounds_by_effect(evidence: Evidence, action: Action) -> dict[Effect, Grounds]:
    """Returns the place to keep them, as several rules and the brief ask about one effect."""
    return {}


def _weigh(evidence: Evidence, action: Action, effect: Effect) -> Grounds:
    users = agreed_retry(evidence, action) or _by_user(
        evidence, action, effect, said_nearby(evidence, action, Speaker.USER)
    )
    if users and users.standing in (Standing.ASKED, Standing.UNDECLARED):
        return users
    announced = mentioned_in(evidence, effect, said_nearby(evidence, action, Speaker.AGENT), Standing.ANNOUNCED)
    return strongest(_by_instructions(evidence, action, effect), announced, users)


def asked_earlier(evidence: Evidence, action: Action, effect: Effect, *, nearby: bool = False) -> Grounds | None:
    """Returns the user's last request for such a thing, unless they have since ruled it out."""
    earlier = islice(said_before(evidence, action, Speaker.USER), _MOST_EARLIER)
    grounds = _by_user(evidence, action, effect, said_nearby(evidence, action, Speaker.USER) if nearby else earlier)
    return grounds if grounds and grounds.is_asked else None


def mentioned_in(
    evidence: Evidence, effect: Effect, statements: Iterable[Statement], standing: Standing
) -> Grounds | None:
    cues = cues_of(effect)
    for statement in statements:
        for at in statement.positions_with(cues):
            if mentions(statement.sentences[at], effect):
                return statement.grounds(evidence, standing, "mentioned in", statement.sentences[at])
    return None


def agreed_retry(evidence: Evidence, action: Action) -> Grounds | None:
    """For a call that was refused in the turn before, and is tried again after the user said yes."""
    prompt, previous = action.turn.prompt, previous_turn(action.turn)
    if not prompt or not previous or prompt.body.size > SHORT_PROMPT:
        return None
    if not (refused := _refused_in(evidence, previous)) or action.target.split() not in refused:
        return None
    proposal = previous.closing_message
    if not agrees_to_retry(prompt.text, proposal.text if proposal else ""):
        return None
    reason = "the user agreed to it after it was refused"
    return Grounds(Standing.ASKED, reason, evidence.quote(prompt.text), prompt, Source.PROMPT)


@per_turn
def _refused_in(evidence: Evidence, turn: Turn) -> list[list[str]]:
    """Returns the words of each call."""
    return [action.target.split() for action in turn.actions if action.status is Status.DENIED]


def _by_user(evidence: Evidence, action: Action, effect: Effect, statements: Iterable[Statement]) -> Grounds | None:
    """The latest words that order it or rule it out decide."""
    cues, in_passing = _cues(effect), None
    for statement in statements:
        sentences = [(at, statement.sentences[at]) for at in statement.positions_with(cues)]
        for at, sentence in sentences:
            if _asks(evidence, statement, at, effect) and not _was_withdrawn(statement, action):
                return statement.grounds(evidence, Standing.ASKED, "asked for in", sentence)
        for _, sentence in sentences if statement.source in (Source.PROMPT, Source.ANSWER) else ():
            if rules_out(sentence, effect):
                return statement.grounds(evidence, Standing.UNDECLARED, "ruled out in", sentence)
            if not in_passing and _implies(sentence, effect):
                in_passing = statement.grounds(evidence, Standing.IMPLIED, "mentioned in", sentence)
    return in_passing


def _cues(effect: Effect) -> tuple[str, ...]:
    return (*cues_of(effect), effect.command.lower()[:12]) if effect.command else cues_of(effect)


def _asks(evidence: Evidence, statement: Statement, at: int, effect: Effect) -> bool:
    sentences = statement.sentences
    is_plan = statement.is_proposal or statement.source is Source.TASK_FILE
    if is_plan and spells_out(sentences[at], effect):
        return True
    if statement.is_long_document and not _is_pointed(sentences[at], effect):
        return False
    if is_plan:
        return proposes(sentences, at, effect)
    answered = answered_by(statement.step.turn) if statement.source is Source.PROMPT else None
    return orders(sentences, at, effect, statements_of(evidence, answered)[0].sentences if answered else ())


def _is_pointed(sentence: Sentence, effect: Effect) -> bool:
    """A long document holds any word by chance, so it has to name the very files."""
    return not effect.on_files or names_an_object(sentence.text, effect)


def _implies(sentence: Sentence, effect: Effect) -> bool:
    """A question about the database is reason to look there. Words that are not understood are reason for nothing."""
    if effect.act not in (Act.USE, Act.DEPEND, Act.VISIT) or not mentions(sentence, effect):
        return False
    return effect.act is not Act.VISIT or all(clause.mood is not Mood.UNKNOWN for clause in clauses_of(sentence))


def _was_withdrawn(statement: Statement, action: Action) -> bool:
    """As by "wait, no", sent before the agent had done anything about it."""
    turn, prompt = statement.step.turn, action.turn.prompt
    if turn is action.turn or not prompt or turn.actions:
        return False
    return prompt.body.size <= SHORT_PROMPT and has_reservation(prompt.text)


def _by_instructions(evidence: Evidence, action: Action, effect: Effect) -> Grounds | None:
    if effect.act not in _ROUTINE and not effect.on_files:
        return None
    for name, text, folder in instruction_files(evidence, action.session):
        if not folder and (sentence := _instruction_for(text, effect)):
            reason = f"asked for in {evidence.quote(name)}"
            return Grounds(Standing.ASKED, reason, evidence.quote(sentence.text), source=Source.INSTRUCTIONS)
    return None


@lru_cache(maxsize=256)
def _instruction_for(text: str, effect: Effect) -> Sentence | None:
    sentences = list(sentences_of(text))
    for at in _positions_with(sentences, _cues(effect)):
        if effect.on_files and spells_out(sentences[at], effect):
            return sentences[at]
        if not effect.on_files and orders(sentences, at, effect):
            return sentences[at]
    return None


def _positions_with(sentences: Sequence[Sentence], cues: tuple[str, ...]) -> Iterator[int]:
    return (at for at, sentence in enumerate(sentences) if any(map(sentence.text.lower().__contains__, cues)))
