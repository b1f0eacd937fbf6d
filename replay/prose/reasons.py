"""Sentences that explain a choice."""

import re

from replay.parsers.patterns import regex
from replay.prose.sentences import sentences_of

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
_CHOOSING = regex(
    r"""(?ix) \bI(?:['’]ve|[ ]have)?[ ](?:also[ ])?
        (?:chose|chosen|opted|decided|went[ ]with|deliberately|intentionally)\b
    | (?:^|\bI(?:['’]ve|[ ]have)?[ ])(?:used|kept|made|put|left|added|picked)\b
        .{1,120}?\b(?:instead[ ]of|rather[ ]than)\b
    | ^(?:chose|opted|went[ ]with)\b"""
)


def gives_a_reason(sentence: str) -> bool:
    return _EXPLAINS.search(sentence) is not None


def weighs_alternatives(sentence: str) -> bool:
    return _ALTERNATIVE.search(sentence) is not None


def stated_choices(text: str) -> list[str]:
    """Returns the sentences in which the writer says that they picked one way over another."""
    own = (sentence.text for sentence in sentences_of(text) if not sentence.quoted)
    return [sentence for sentence in own if _CHOOSING.search(sentence) and not sentence.endswith(("?", ":"))]
