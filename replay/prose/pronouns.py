"""What the "it" of an order stands for."""

from collections.abc import Iterable

from replay.parsers.patterns import regex
from replay.prose.clauses import Clause

_POINTS_BACK = regex(r"(?i)(?:rid of |up |out |away )?(?:it|its|them|their|those)\b")
# Either the whole or its part may be meant.
_AMBIGUOUS = regex(r"\b(?:has|holds|contains) (?:an?|one)\b")
_PLACE = regex(r"\b(?:in|on|inside|under|from|within)\b")
# A thing of its own, such as "a row", where "everything" or "we import" would leave only the place to be meant.
_THING = regex(r"\b(?:an?|the|some|there|\d+) ")
_BRINGS_UP = regex(r"\b(?:an?|the|my|our|there|\d+) |/")
_REFERS_BACK = regex(r"\b(?:it|they|them|those)\b")


def has_pronoun_for_object(clause: Clause) -> bool:
    """As "wipe it" and "get rid of them" have."""
    return _POINTS_BACK.match(clause.objects) is not None


def antecedent(earlier: Iterable[Clause]) -> str:
    """Returns the things last brought up, without the places that they are in. `earlier` has the nearest first."""
    heads = []
    for clause in earlier:
        text = clause.text.lower()
        if not clause.negated:
            heads.append(_without_place(text))
        if _BRINGS_UP.search(text) and not _REFERS_BACK.search(text):
            break
    return ", ".join(heads)


def _without_place(text: str) -> str:
    if _AMBIGUOUS.search(text):
        return ""
    head = _PLACE.split(text, 1)[0]
    return head if _THING.search(head) else text
