"""Changes the text in a log, however its JSON escapes it, and keeps every byte's offset."""

import json
from collections.abc import Callable
from itertools import groupby
from re import Match

from replay.parsers.decoding import loads
from replay.parsers.patterns import regex
from replay.session.spool import decode, encode

# Takes a string and the name of its field, if it has one. Returns as many characters, each of the same size.
Change = Callable[[str, str], str]
# Given as the field of a string that is itself a field's name.
FIELD_NAME = ":"

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
# A field's name, its value if that is a string, and what stands before the next string.
_FIELD = regex(
    rf"""(?sx) (?: "(?P<name>[\w$.-]{{1,64}}+)" (?P<colon>\s*+:\s*+) )?
    (?P<string>{_STRING})? (?P<rest> [^"]*+ (?:(?!{_STRING})".*)? )"""
)
_NESTING_FIELDS = ("arguments", "output", "input")
_CHARACTER = regex(r"(?s)\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
_SYNTAX = regex(r"(?:[\s\d,:.+{}\[\]\ufeff\0eE-]|true|false|null)*+")


def rewritten(content: bytes, change: Change) -> bytes:
    text = decode(content)
    if isinstance(loads(content), dict | list):
        return encode(_in_json(text, change))
    pieces = []
    for are_records, lines in groupby(text.split("\n"), lambda line: line.lstrip("\ufeff").startswith('{"')):
        if are_records:
            pieces += [_in_json(line, change) for line in lines]
        else:
            pieces.append(change("\n".join(lines), ""))
    return encode("\n".join(pieces))


def _in_json(document: str, change: Change) -> str:
    def in_field(field: Match[str]) -> str:
        name, colon, string, rest = field.groups("")
        label = f'"{change(name, FIELD_NAME)}"{colon}' if name else ""
        value = _in_string(string, name, change) if string else ""
        # More than JSON's own syntax is what is left of a damaged record.
        return label + value + (rest if _SYNTAX.fullmatch(rest) else change(rest, ""))

    return _FIELD.sub(in_field, document)


def _in_string(literal: str, name: str, change: Change) -> str:
    try:
        old = json.loads(literal, strict=False)
    except ValueError:
        return change(literal, "")
    # As Codex keeps a call's arguments. What a call printed or wrote is text, even if it is JSON.
    holds_json = name in _NESTING_FIELDS and old.startswith("{") and loads(old) is not None
    new = _in_json(old, change) if holds_json else change(old, name)
    if new == old:
        return literal
    characters = zip(_CHARACTER.findall(literal[1:-1]), old, new, strict=True)
    body = "".join(spelled if was == now else _spelled_like(spelled, now) for spelled, was, now in characters)
    return f'"{body}"'


def _spelled_like(spelled: str, character: str) -> str:
    if not spelled.startswith("\\"):
        return character
    return f"\\u{ord(character):04x}" if character.isascii() else json.dumps(character)[1:-1]
