"""The parts of a record that hold words from a log or a reviewer, and what was struck from them."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from replay.parsers.events import Json
from replay.text.striking import STRUCK

# The other fields identify things, and have to stay as they are.
_WORDED = frozenset({
    "advice", "alternatives", "branch", "changed_after", "command", "deletes", "did", "excerpt", "file", "git_identity",
    "grounds", "handed_over", "label", "message", "models", "outcome", "paths", "quotation", "quote", "reads",
    "reason", "record", "repository", "request", "scope", "settings", "summary", "target", "text", "title", "tool",
    "version", "writes",
})  # fmt: skip
# How much of the text on either side places a struck passage.
_CONTEXT = 24

_Address = tuple[object, ...]


def reworded(value: Any, change: Callable[[str], str], *, worded: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: reworded(item, change, worded=worded or key in _WORDED) for key, item in value.items()}
    if isinstance(value, list):
        return [reworded(item, change, worded=worded) for item in value]
    return change(value) if worded and isinstance(value, str) else value


def struck_between(whole: Json, signed: Json) -> list[str]:
    """What `signed` has struck, read from `whole`, a fresh account of the same sessions.

    So a record needs no list of its struck text, nor a hash by which a guess could be checked.
    """
    originals = dict(_texts(whole, ()))
    found: dict[str, str] = {}
    for address, text in _texts(signed, ()):
        if STRUCK in text and address in originals:
            found |= {passage.lower(): passage for passage in _passages(text, originals[address])}
    return list(found.values())


def _passages(struck: str, original: str) -> list[str]:
    """Only the text near each passage is compared, as two releases may mask or cut the rest differently."""
    first, *between, last = struck.split(STRUCK)
    opening = re.escape(first[-_CONTEXT:]) if first else "^"
    closing = re.escape(last[:_CONTEXT].rstrip("…")) or "$"
    match = re.search("(.+?)".join([opening, *map(re.escape, between), closing]), original, re.DOTALL)
    # One that ran into the end of a shortened quotation is known only in part.
    passages = (passage.strip("… ") for passage in match.groups()) if match else ()
    return [passage for passage in passages if passage and STRUCK not in passage]


def _texts(value: object, address: _Address) -> Iterator[tuple[_Address, str]]:
    """An item of a list goes by its id if it has one, as steps and findings may since have been added."""
    if isinstance(value, str):
        yield address, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, (*address, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            name = (item.get("id") or item.get("path")) if isinstance(item, dict) else None
            yield from _texts(item, (*address, name if isinstance(name, str) else index))
