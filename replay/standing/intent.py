"""Words about looking at a file, which do not declare a change to it."""

import re

from replay.parsers.patterns import regex
from replay.standing.statements import Source, Statement

_LOOKING = regex(
    r"\W{0,4}(?:(?:now|first|next|then|also|ok(?:ay)?|good|great|quickly|just|let me|let['’]s|i['’]ll|i will|i['’]m"
    r"|i['’]ve|i|going to|need to|want to|should|(?:start|begin) by|take a(?: quick| closer)?),? ){0,5}"
    r"(?:re-?)?(?:read|look|check|inspect|examin|review|view|open|see|scan|search|grep)(?:e|ed|ing)?\b",
    re.IGNORECASE,
)
_CHANGING = regex(
    r"\b(?:fix|updat|edit|chang|add|remov|delet|modif|(?:re)?writ|wrote|implement|refactor|patch|adjust|replac|renam"
    r"|mov|creat|correct|appl|wir|tweak|clean|switch|mak|made|set|extend|bump|convert|migrat|port|sync|align)"
    r"(?:e|ed|ing|y|ied|ying|ting|ping)?\b",
    re.IGNORECASE,
)
_AS_BACKGROUND = regex(
    r"(?<!\S)\S{1,200}+ (?:(?:just|only) )?(?:for (?:context|reference|background|inspiration|an example)"
    r"|as (?:an? |the |your )?(?:example|reference|guide|template|model|background))\b",
    re.IGNORECASE,
)


def about_changes(statement: Statement, sentence: str) -> str:
    """What is left of it. A user's "look at x.py" points at the work, but an agent says so of all that it reads."""
    if statement.source in (Source.MESSAGE, Source.PLAN) and _LOOKING.match(sentence):
        return sentence if _CHANGING.search(sentence) else ""
    return _AS_BACKGROUND.sub(" ", sentence)


def may_declare_change(statement: Statement, sentence: str) -> bool:
    return about_changes(statement, sentence) == sentence
