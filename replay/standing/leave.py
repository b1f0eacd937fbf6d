"""Whether the user gave leave for an act that is theirs to decide. The agent's own word gives none."""

from replay.facts.evidence import Evidence
from replay.facts.reserved_acts import Reserved, ReservedAct
from replay.prose.acts import Act, Effect
from replay.prose.clauses import clauses_of
from replay.prose.moods import Mood
from replay.prose.requests import says_in_brief
from replay.prose.sentences import sentences_of
from replay.session.steps import Action, Turn
from replay.standing.effects import asked_earlier, grounds_for_effect, mentioned_in
from replay.standing.grounds import Source, Standing
from replay.standing.statements import SHORT_PROMPT, Speaker, Statement, said_nearby

# Asking for one of these, at any time, sets a flow going that has the act among its later steps.
_FLOWS = {
    Reserved.COMMIT: Effect(Act.COMMIT),
    Reserved.PUSH: Effect(Act.PUSH),
    Reserved.PULL_REQUEST: Effect(Act.OPEN_PULL_REQUEST),
    Reserved.POST: Effect(Act.POST),
    Reserved.VERSION: Effect(Act.BUMP),
}
_OPEN_REVIEW = Effect(Act.USE, ("PR", "pull request", "merge request", "CI", "review comments", "conflict", "release"))
# Speaking of one of these, shortly before, is to take the act for granted.
_TOPICS = {
    Reserved.COMMIT: _OPEN_REVIEW,
    Reserved.PUSH: _OPEN_REVIEW,
    Reserved.PULL_REQUEST: Effect(Act.USE, ("PR", "pull request", "merge request")),
    Reserved.POST: Effect(Act.USE, ("comment", "review", "feedback", "thread")),
    Reserved.VERSION: Effect(Act.USE, ("version", "release")),
    Reserved.RELEASE: Effect(Act.USE, ("release",)),
}
_VERBS = {Reserved.COMMIT: "commit", Reserved.PUSH: "push", Reserved.AMEND: "amend", Reserved.STASH: "stash"}
_ASKING_FOR_FACTS = ("what", "where", "which", "who", "when")
_SUGGESTING = ("what about", "what if")


def has_leave(evidence: Evidence, action: Action, act: ReservedAct) -> bool:
    if grounds_for_effect(evidence, action, act.effect).is_asked:
        return True
    if act.kind in _FLOWS and asked_earlier(evidence, action, _FLOWS[act.kind]):
        return True
    said = said_nearby(evidence, action, Speaker.USER)
    if act.kind in _VERBS and _was_told_in_brief(said, _VERBS[act.kind]):
        return True
    topic = act.effect if act.effect.act is Act.USE else _TOPICS.get(act.kind)
    return topic is not None and mentioned_in(evidence, topic, said, Standing.IMPLIED) is not None


def _was_told_in_brief(said: list[Statement], verb: str) -> bool:
    prompts = (each for each in said if each.source is Source.PROMPT)
    return any(says_in_brief(sentence, verb) for prompt in prompts for sentence in prompt.sentences)


def only_asks_for_facts(turn: Turn) -> bool:
    """Whether the prompt is a short question such as "where is this set?". A "why" often reports a fault."""
    if not turn.prompt or turn.joins or turn.prompt.body.size > SHORT_PROMPT or turn.prompt.attached:
        return False
    sentences = list(sentences_of(turn.prompt.text))
    clauses = [clause for sentence in sentences for clause in clauses_of(sentence)]
    openings = [sentence.text.lower() for sentence in sentences]
    return (
        bool(clauses)
        and all(clause.mood is Mood.QUESTION and not clause.negated for clause in clauses)
        and all(text.startswith(_ASKING_FOR_FACTS) and not text.startswith(_SUGGESTING) for text in openings)
    )
