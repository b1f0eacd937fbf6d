"""Typed access to a record's fields. A field of the wrong type reads as an empty one."""

from datetime import UTC, datetime
from typing import Any

from replay.parsers.events import Json

_LARGEST_COUNT = 1 << 40  # so that sums still fit in JSON
_LAST_SECOND = 253_402_214_400  # of the year 9999, past which a time cannot be shown


def text(value: object) -> str:
    return value if type(value) is str else ""


def optional_text(value: object) -> str | None:
    return value if type(value) is str else None


def integer(value: object) -> int | None:
    if type(value) is float and value.is_integer() and abs(value) < _LARGEST_COUNT:
        return int(value)
    return value if type(value) is int else None


def count(value: object) -> int:
    number = value if type(value) is int else integer(value) or 0
    return number if 0 < number < _LARGEST_COUNT else 0


def table(value: object) -> Json:
    return value if type(value) is dict else {}


def items(value: object) -> list[Any]:
    return value if type(value) is list else []


def tables(value: object) -> list[Json]:
    return [item for item in value if type(item) is dict] if type(value) is list else []


def texts(value: object) -> list[str]:
    """A string, or the strings in a list of strings or of `{"text": …}` blocks."""
    if type(value) is str:
        return [value]
    found = []
    for item in items(value):
        if type(words := item.get("text") if type(item) is dict else item) is str:
            found.append(words)
    return found


def prose(value: object) -> str:
    return value if type(value) is str else "\n".join(texts(value))


def moment(value: object) -> float | None:
    """Seconds since the epoch, from ISO 8601. A time with no zone is taken as UTC, so all readers agree."""
    if type(value) is not str:
        return None
    try:
        parsed = datetime.fromisoformat(value)
    except ValueError:
        return None
    seconds = (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
    return seconds if 0 <= seconds < _LAST_SECOND else None


def epoch(value: object, per_second: int = 1000) -> float | None:
    """Seconds since the epoch, from a count of milliseconds or of some other unit."""
    seconds = value / per_second if isinstance(value, int | float) else 0
    return seconds if 0 < seconds < _LAST_SECOND else None


def dig(value: object, *keys: str) -> Any:
    """The value under `keys` in nested objects, or None."""
    for key in keys:
        value = table(value).get(key)
    return value


def version(value: object) -> tuple[int, ...]:
    """The numbers of a version, for comparing."""
    return tuple(int(part[:9]) for part in text(value).partition("-")[0].split(".") if part.isdecimal())


def between(source: str, opening: str, closing: str) -> str:
    """What follows the first `opening`, up to the next `closing` or the end."""
    return source.partition(opening)[2].partition(closing)[0]


def tagged(source: str, tag: str) -> str:
    return between(source, f"<{tag}>", f"</{tag}>").strip()
