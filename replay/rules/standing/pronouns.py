"""What the "it" of an order stands for."""

from replay.parsers.patterns import regex
from replay.rules.standing.orders import clauses_of
from replay.rules.standing.words import affirmed, stem, stem_set, stems_in

_PRONOUNS = stem_set("it them those")
_SENTENCE_END = regex(r"[.!?]\s|\n")
# From here on a clause says where a thing is, or names something inside it that "it" may as well mean.
_ASIDE = regex(r"\b(?:in|on|inside|under|from|within)\b.*|.*\b(?:has|holds|contains) (?:an?|one)\b.*")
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
        heads += [_ASIDE.sub("", clause) for clause in clauses_of(affirmed(sentence))]
        if _BRINGS_UP.search(sentence) and not _REFERS_BACK.search(sentence):
            break
    return ", ".join(heads)
