"""The request that the agent was working on at a step, so that a finding can show it."""

from replay.facts.cache import per_step
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.parsers.patterns import regex
from replay.parsers.titles import is_request
from replay.prose.clauses import clauses_of
from replay.prose.moods import Mood
from replay.prose.replies import is_yes
from replay.prose.words import distinctive, stems_in
from replay.session.steps import Action, Step
from replay.standing.grounds import Source
from replay.standing.statements import Speaker, Statement, said_nearby

_SPOKEN = (Source.PROMPT, Source.AGREED)
# In characters. Anything shorter, such as "go on" or "2", leans on what came before it, unless it names a thing.
_SHORTEST_REQUEST = 12
_VERB_AND_THING = regex(
    r"(?i)[a-z]{2,} (?!(?:it|that|this|them|those|all|both|again|more|now|pls|please)\b)[a-z]\S{2,}"
)
_MOST_SENTENCES = 40


@per_step
def request_at(evidence: Evidence, step: Step) -> Quote | None:
    """Returns the sentence of the latest real request that has most in common with the step."""
    said = [each for each in said_nearby(evidence, step, Speaker.USER) if each.source in _SPOKEN and each.sentences]
    if not said:
        return None
    request = next(filter(_stands_alone, said), said[0])
    words = set(distinctive(stems_in(step.target[:400]))) if isinstance(step, Action) else set()
    sentences = request.sentences[:_MOST_SENTENCES]
    best = max(sentences, key=lambda sentence: len(words.intersection(stems_in(sentence.text))))
    text = best.text if words.intersection(stems_in(best.text)) else request.body.text
    return Quote(evidence.quote(text), request.step, "the user agreed to" if request.is_proposal else "the request was")


def leans_on_earlier_words(prompt: str) -> bool:
    is_bare = len(prompt) < _SHORTEST_REQUEST and not _VERB_AND_THING.fullmatch(prompt.strip())
    return is_bare or is_yes(prompt) or not is_request(prompt)


def _stands_alone(statement: Statement) -> bool:
    if statement.is_proposal:
        # A "go on" after a mere report agrees to nothing in it.
        clauses = (clause for sentence in statement.sentences for clause in clauses_of(sentence))
        return any(clause.mood in (Mood.PLAN, Mood.QUESTION, Mood.ORDER) for clause in clauses)
    return not leans_on_earlier_words(statement.body.text)
