"""Small pieces of English that messages share."""

from collections.abc import Sequence


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def numbers_named(noun: str, numbers: Sequence[int], most: int = 3) -> str:
    """`step 4`, or `steps 4, 7 and 9`. Empty if there are none."""
    if not numbers:
        return ""
    return f"{noun}{'s' if len(numbers) > 1 else ''} {listing(list(map(str, numbers)), most)}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 60:
        return f"{max(0, round(seconds))} s"
    if minutes < 48 * 60:
        return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
    return f"{round(minutes / 1440)} days"
