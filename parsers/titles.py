"""What a session is called, worked out from its prompts alone so that a listing and an audit agree."""

import re
from collections.abc import Iterable
from itertools import islice

from replay.parsers.agents.user_words import NO_WORDS
from replay.parsers.patterns import regex

# A session that has asked for nothing by then is called after its first prompt.
PROMPTS_CONSIDERED = 5
_LONGEST_FILLER = 60
_FILLER = regex(
    r"(?i)(?:(?:hi|hello|hey|there|claude|codex|good morning|thanks|thank you|ok|okay|yes|yep|y|no|sure|please|continue"
    r"|resume|proceed|go|on|ahead|keep going|try again|retry|from where (?:you|we) left off|warmup|ping|exit)\b\W*)+"
)
_HOUSEKEEPING = regex(r"/(?:clear|compact|context|cost|exit|login|model|resume|status|usage)(?:\s|$)")
_HEADING = regex(r"#{1,3} +(\S[^\n]{0,200})\n\s*\n")
_LEAD_IN = regex(r"[^\n]{0,60}(?:plan|spec|task|issue)[^\n]{0,20}:\s*\n(?=#)", re.IGNORECASE)
_LABEL = regex(r"(?i)^(?:implementation )?plan ?[:—–-] +")
# These name a part of any document, and not its subject.
_SECTIONS = frozenset(
    {"background", "context", "goal", "implementation plan", "overview", "plan", "problem", "summary", "task"}
)


def is_request(prompt: str) -> bool:
    """Whether it says what to do, as a greeting, a "go on" or a bare image does not."""
    if prompt == NO_WORDS or _HOUSEKEEPING.match(prompt):
        return False
    return len(prompt) > _LONGEST_FILLER or not _FILLER.fullmatch(prompt)


def first_request(prompts: Iterable[str]) -> str:
    opening = list(islice(prompts, PROMPTS_CONSIDERED))
    return next(filter(is_request, opening), opening[0] if opening else "")


def title_of(request: str) -> str:
    """Returns the heading of a request that is a document, such as a plan. Any other request is its own title."""
    lead_in = _LEAD_IN.match(request)
    start = lead_in.end() if lead_in else 0
    while heading := _HEADING.match(request, start):
        title = _LABEL.sub("", heading[1].strip())
        if title.lower().rstrip(":") not in _SECTIONS:
            return title
        start = heading.end()
    if start:
        return request[start:].partition("\n")[0].strip("# ") or request
    return request
