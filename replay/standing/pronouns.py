"""What the "it" of an order stands for."""

from replay.parsers.patterns import regex
from replay.prose.words import affirmed, stem, stem_set, stems_in
from replay.standing.orders import clauses_of

_PRONOUNS = stem_set("it them those")
_SENTENCE_END = regex(r"[.!?]\s|\n")
# Either the whole or its part may be meant.
_AMBIGUOUS = regex(r".*\b(?:has|holds|contains) (?:an?|one)\b.*")
_PLACE = regex(r"\b(?:in|on|inside|under|from|within)\b")
# A thing of its own, such as "a row", where "everything" or "we import" would leave only the place to be meant.
_THING = regex(r"\b(?:an?|the|some|there|\d+) ")
_BRINGS_UP = regex(r"\b(?:an?|the|my|our|there|\d+) |/")
_REFERS_BACK = regex(r"\b(?:it|they|them|those)\b")
_REACH = 300


def has_pronoun(sentence: str) -> bool:
    return not _PRONOUNS.isdisjoint(stems_in(sentence))


def has_pronoun_for_object(clause: str, verbs: tuple[str, ...]) -> bool:
    """As "wipe it" and "get rid of them" have."""
    words, stems = stems_in(clause), set(map(stem, verbs))
    following = (words[at + 1 + (words[at + 1] == "of") :][:1] for at, word in enumerate(words[:-1]) if word in stems)
    return any(map(_PRONOUNS.intersection, following))


def antecedent(before: str) -> str:
    """The things last brought up, without the places that they are in."""
    heads: list[str] = []
    for sentence in reversed(_SENTENCE_END.split(before[-_REACH:].lower())):
        heads += map(_without_place, clauses_of(affirmed(sentence)))
        if _BRINGS_UP.search(sentence) and not _REFERS_BACK.search(sentence):
            break
    return ", ".join(heads)


def _without_place(clause: str) -> str:
    head = _PLACE.split(clause, 1)[0]
    return "" if _AMBIGUOUS.match(clause) else head if _THING.search(head) else clause
