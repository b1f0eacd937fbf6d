"""Finds the actions that hold a name, without going through all of them."""

from collections.abc import Hashable, Iterable, Iterator
from heapq import merge

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.parsers.patterns import regex
from replay.session.steps import Action, Step
from replay.text.words import distinct_words, longest_word

_SHORT_ID = 7
_COMMIT_ID = regex(r"\b[0-9a-f]{7,40}\b")


def actions_naming(evidence: Evidence, name: str, last: Step) -> Iterator[Action]:
    """Yields those of its conversation, up to `last`, with the name in their command or among their files.

    The latest come first, but all that have it as whole words come before any that have `python` only in `python3`.
    """
    index, word, origin = _by_word(evidence), longest_word(name), last.session.origin

    def holding(words: Iterable[str]) -> Iterator[Action]:
        actions = merge(*(index.before(each, last.number + 1) for each in words), key=lambda action: -action.number)
        return (action for action in actions if action.session.origin is origin and name in action.target)

    yield from holding([word])
    yield from holding(each for each in index.holding(word, last.number) if each != word)


def commit_ids_in(text: str) -> list[str]:
    return _COMMIT_ID.findall(text)


def was_commit_shown(evidence: Evidence, commit: str, last: Step) -> bool:
    """Whether an output of its conversation, up to `last`, holds that commit's id."""
    showing = _by_commit(evidence).before((last.session.origin, commit[:_SHORT_ID]), last.number + 1)
    return any(commit in action.output.text for action in showing)


@indexed
def _by_word(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    if isinstance(step, Action):
        yield from ((word, step) for word in distinct_words(step.target))


@indexed
def _by_commit(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    if isinstance(step, Action):
        short_ids = {commit[:_SHORT_ID] for commit in commit_ids_in(step.output.text)}
        yield from (((step.session.origin, short_id), step) for short_id in short_ids)
