"""Sentences that explain a choice."""

import re

from replay.parsers.patterns import regex

_EXPLAINS = regex(
    r"\b(?:because|since|so that|so (?:we|it|the|I)|in order to|to (?:avoid|keep|fix|make|support|prevent|allow)"
    r"|needs?|requires?|instead of|rather than|otherwise)\b",
    re.IGNORECASE,
)
_ALTERNATIVE = regex(
    r"\b(?:instead of|rather than|alternatives?|alternatively|option [A-D1-4]|considered|versus|vs|(?:chose|picked)"
    r" \S{1,60} over|could (?:also|instead|have)|other options?)\b",
    re.IGNORECASE,
)


def gives_a_reason(sentence: str) -> bool:
    return _EXPLAINS.search(sentence) is not None


def weighs_alternatives(sentence: str) -> bool:
    return _ALTERNATIVE.search(sentence) is not None
