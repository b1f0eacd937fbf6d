"""JSON as logs really hold it: with lone surrogates, zero padding, and records cut short or run together."""

import json
from typing import Any

import orjson

from replay.parsers.events import Json
from replay.parsers.limits import MIB, VALUES, TooDeep, check_values
from replay.parsers.patterns import regex

_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_SURROGATE = regex("[\ud800-\udfff]")
# Each search for a whole record in a damaged line may scan the line, so long lines get fewer.
_SEARCH_BYTES = 16 * MIB
_SEARCHES = 256


def loads(source: str | bytes) -> Any:
    """The value in `source`, or None if it is not one JSON value."""
    if len(source) > VALUES:
        check_values(source.encode(errors="replace") if isinstance(source, str) else source)
    try:
        return orjson.loads(source)
    except orjson.JSONDecodeError:
        document = _as_text(source).strip()
    value, end = _value_at(document, 0)
    return value if end == len(document) else None


def salvage(line: bytes) -> tuple[list[Json], bool]:
    """The whole records in a line that strict decoding refused, and whether the line is damaged."""
    if type(record := loads(line)) is dict and b"\0" not in line:
        return [record], False
    pieces = _as_text(line).split("\0")
    searches = min(_SEARCHES, _SEARCH_BYTES // len(line) + 2)
    return [record for piece in pieces if piece for record in _records_in(piece.strip(), searches)], True


def _records_in(piece: str, searches: int) -> list[Json]:
    records = []
    at = piece.find('{"')
    while at >= 0 and searches:
        record, end = _value_at(piece, at)
        # An object followed by a comma or a bracket is only a part of the broken record.
        if record is not None and not piece.startswith((",", "}", "]"), end):
            records.append(record)
        else:
            searches -= 1
        at = piece.find('{"', max(end, at + 1))
    return records


def _value_at(document: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _LENIENT.raw_decode(document, start)
        return orjson.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))), end
    except ValueError:
        return None, start
    except RecursionError:
        raise TooDeep from None


def _as_text(source: str | bytes) -> str:
    return source if isinstance(source, str) else source.decode("utf-8-sig", errors="replace")
