"""Keys for finding the texts that hold a name: a text is filed under each of its words."""

from replay.parsers.patterns import regex

_WORD = regex(r"\w++")


def distinct_words(text: str) -> set[str]:
    return set(_WORD.findall(text))


def longest_word(name: str) -> str:
    """The one that is likely to be in the fewest texts."""
    return max(_WORD.findall(name), key=len, default="")
