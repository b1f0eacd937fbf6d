"""Edits JSON as text, so that all but the edited part keeps its layout. The text has to be valid JSON."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from replay.parsers.patterns import regex

# The keys and indexes that lead to a value.
Place = Sequence[str | int]

_DECODER = json.JSONDecoder()
_BETWEEN_VALUES = regex(r"[\s,:\ufeff]*")
_INDENTATION = regex(r"[ \t]*")


class _Member(NamedTuple):
    key: str | int
    # Where it starts with its key, and where its value starts and ends.
    start: int
    value_start: int
    end: int


def with_value(text: str, place: Place, value: object) -> str:
    """Replaces the value at `place`. A new key, or the index after the last, adds it at the end."""
    container = _find(text, place[:-1])
    members = _members(text, container)
    if existing := _named(members, place[-1]):
        return text[: existing.value_start] + json.dumps(value, ensure_ascii=False) + text[existing.end :]
    label = f"{json.dumps(place[-1])}: " if isinstance(place[-1], str) else ""
    if not members:
        outer = _line_start_at(text, container.start)
        inner = outer + _indent_unit(text)
        body = inner + label + _laid_out(text, value, inner) + outer
        return text[: container.value_start + 1] + body + text[container.end - 1 :]
    last = members[-1]
    if "\n" in text[container.value_start : members[0].start]:
        line_start = _line_start_at(text, last.start)
        addition = line_start + label + _laid_out(text, value, line_start)
    else:
        addition = f" {label}{json.dumps(value, ensure_ascii=False)}"
    return f"{text[: last.end]},{addition}{text[last.end :]}"


def without(text: str, place: Place) -> str:
    container, member = _find(text, place[:-1]), _find(text, place)
    members = _members(text, container)
    at = members.index(member)
    if len(members) == 1:
        start, end = container.value_start + 1, container.end - 1
    elif at:
        start, end = members[at - 1].end, member.end
    else:
        start, end = member.start, members[1].start
    return text[:start] + text[end:]


def _find(text: str, place: Place) -> _Member:
    start = _skip(text, 0)
    found = _Member("", start, start, _DECODER.raw_decode(text, start)[1])
    for key in place:
        member = _named(_members(text, found), key)
        if not member:
            raise KeyError(key)
        found = member
    return found


def _named(members: list[_Member], key: str | int) -> _Member | None:
    return next((member for member in members if member.key == key), None)


def _members(text: str, container: _Member) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(text, container.value_start + 1)
    while start < container.end - 1:
        key, value_start = len(members), start
        if text[container.value_start] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value_start = _skip(text, key_end)
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _skip(text, end)
    return members


def _skip(text: str, position: int) -> int:
    match = _BETWEEN_VALUES.match(text, position)
    return match.end() if match else position


def _line_start_at(text: str, position: int) -> str:
    """Returns a line ending, and the indentation of the line that holds `position`."""
    indentation = _INDENTATION.match(text, text.rfind("\n", 0, position) + 1)
    return ("\r\n" if "\r\n" in text else "\n") + (indentation[0] if indentation else "")


def _indent_unit(text: str) -> str:
    members = _members(text, _find(text, ()))
    own = _line_start_at(text, members[0].start).lstrip("\r\n") if members else ""
    return own or "  "


def _laid_out(text: str, value: object, line_start: str) -> str:
    return json.dumps(value, indent=_indent_unit(text), ensure_ascii=False).replace("\n", line_start)
