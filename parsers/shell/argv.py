"""A command's words, and its options as getopt would read them."""

from collections.abc import Sequence
from functools import cache


class Unknown(str):
    """A word whose value the text does not give. It holds the expansion as written, such as `$OUT/log`."""

    __slots__ = ()


class Pattern(Unknown):
    """A word with a live wildcard, and nothing else unknown."""

    __slots__ = ()


def like(text: str, *origins: str) -> str:
    """`text`, made from `origins`, and so no better known than they are."""
    kinds = set(map(type, origins))
    return Unknown(text) if Unknown in kinds else Pattern(text) if Pattern in kinds else text


def program_of(word: str) -> str:
    name = word.rpartition("/")[2]
    if name[-4:].lower() in (".exe", ".cmd"):
        return name[:-4].rpartition("\\")[2].lower()
    return name


@cache
def names(spaced: str) -> frozenset[str]:
    """A set written as one string."""
    return frozenset(spaced.split())


class Options:
    """`valued` lists the options that take a value, as in `"-n -c --lines"`.

    With `in_order`, options end at the first operand, as they do for a program that runs another.
    """

    __slots__ = ("_seen", "given", "operands")

    def __init__(self, arguments: Sequence[str], valued: str = "", *, in_order: bool = False) -> None:
        self.given: list[tuple[str, str]] = []
        self.operands: list[str] = []
        takes_value = names(valued)
        rest = iter(arguments)
        for word in rest:
            if word[:1] != "-" or word == "-":
                self.operands.append(word)
                if in_order:
                    self.operands += rest
            elif word == "--":
                self.operands += rest
            elif word in takes_value:
                self.given.append((word, next(rest, "")))
            elif word[1] == "-":
                name, _, value = word.partition("=")
                self.given.append((name, like(value, word)))
            else:
                for at, letter in enumerate(word[1:], 2):
                    if f"-{letter}" in takes_value:
                        self.given.append((f"-{letter}", like(word[at:], word) if word[at:] else next(rest, "")))
                        break
                    self.given.append((f"-{letter}", ""))
        self._seen = dict(self.given)

    def has(self, options: str) -> bool:
        return not names(options).isdisjoint(self._seen)

    def values(self, options: str) -> list[str]:
        wanted = names(options)
        return [value for name, value in self.given if name in wanted]

    def value(self, options: str) -> str | None:
        """The last one given."""
        wanted = names(options)
        for name, value in reversed(self.given):
            if name in wanted:
                return value
        return None
