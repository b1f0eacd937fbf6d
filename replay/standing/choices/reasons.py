"""What the agent said about an action, in its visible text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from replay.facts.evidence import Evidence
from replay.facts.facets import facets_of
from replay.prose.clauses import affirmed
from replay.prose.reasons import gives_a_reason, weighs_alternatives
from replay.prose.sentences import Sentence, sentences_of
from replay.prose.summaries import without_links
from replay.session.steps import Action, Speech, Voice

# How far from an action its explanation is looked for, in steps.
_REACH = 200
# A remark that names nothing explains only what directly follows it.
LEAD_IN = 3
_REASON_LENGTH = 240
_MAX_SPEECH = 20_000


def stated_reason(evidence: Evidence, action: Action) -> str:
    """The agent's nearest sentence that explains `action`, masked; empty if there is none."""
    files = [path.rpartition("/")[2] for path in (*action.writes, *action.deletes)[:8]]
    return reason_for(evidence, action, [*(facet.name for facet in facets_of(evidence, action)[:8]), *files])


def reason_for(evidence: Evidence, action: Action, words: Iterable[str]) -> str:
    speeches = _speeches_around(evidence, action)
    naming = list(_naming(speeches, list(words)))
    lead_in = next((s for s in speeches if 0 < action.number - s.number <= LEAD_IN), None)
    between = evidence.timeline.steps[lead_in.number : action.number - 1] if lead_in else ()
    is_spent = any(isinstance(step, Action) and not set(step.writes) <= set(action.writes) for step in between)
    leading = _prose_of(lead_in.text) if lead_in and not is_spent else ()
    explaining = filter(gives_a_reason, [*naming, *leading[-2:]])
    reason = next(explaining, "") or next(iter(naming or leading[-1:]), "")
    return evidence.quote(without_links(reason), _REASON_LENGTH)


def alternatives_to(evidence: Evidence, action: Action, words: Iterable[str]) -> tuple[str, ...]:
    """Sentences that weigh another way, and name the choice or stand next to one that does."""
    wanted = list(words)
    found: dict[str, None] = {}
    for speech in _speeches_around(evidence, action):
        sentences = _prose_of(speech.text)
        for at, sentence in enumerate(sentences):
            if weighs_alternatives(sentence) and mentions(" ".join(sentences[max(0, at - 1) : at + 2]), wanted):
                found[evidence.quote(sentence, _REASON_LENGTH)] = None
    return tuple(found)[:3]


def mentions(text: str, words: Iterable[str]) -> bool:
    lowered = text.lower()
    candidates = (word.lower() for word in words if len(word) > 1 and word.lower() in lowered)
    return any(re.search(rf"(?<![a-z0-9]){re.escape(word)}s?(?![a-z0-9])", lowered) for word in candidates)


def chooses(sentence: Sentence, words: tuple[str, ...]) -> bool:
    """Whether it names one of `words`, and not as the thing that was passed over."""
    return mentions(sentence.text, words) and mentions(affirmed(sentence), words)


@lru_cache(maxsize=256)
def _prose_of(text: str) -> tuple[str, ...]:
    return tuple(each.text for each in sentences_of(text[:_MAX_SPEECH]) if not each.quoted and len(each.text) > 3)


def _naming(speeches: list[Speech], words: list[str]) -> Iterator[str]:
    for speech in speeches:
        if mentions(text := speech.text, words):
            yield from (sentence for sentence in _prose_of(text) if mentions(sentence, words))


def _speeches_around(evidence: Evidence, action: Action) -> list[Speech]:
    """From its own turn, nearest first, and the turn's closing words however far off."""
    near = evidence.timeline.steps[max(0, action.number - _REACH) : action.number + _REACH]
    speeches = [
        step
        for step in dict.fromkeys([*near, *action.turn.steps[-2:]])
        if isinstance(step, Speech)
        and step.voice is Voice.AGENT
        and step.turn is action.turn
        and step.subagent in (None, action.subagent)
    ]
    return sorted(speeches, key=lambda speech: abs(speech.number - action.number + 0.25))
