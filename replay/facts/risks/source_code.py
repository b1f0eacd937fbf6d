"""The calls in Python, JavaScript, Ruby, Perl or PHP text, with strings and comments told apart from code."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from replay.parsers.patterns import regex

_STRINGS = (
    r'"""(?:[^"\\]|\\.|"(?!""))*+(?:""")?'
    r"|'''(?:[^'\\]|\\.|'(?!''))*+(?:''')?"
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?"""
)
_INERT = {
    "#": re.compile(rf"{_STRINGS}|#[^\n]*+", re.DOTALL),
    "//": re.compile(rf"{_STRINGS}|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+", re.DOTALL),
}
# A string's place in the code is held by its number between two of these.
_MARK = "\x00"
_HELD = regex(r"\x00(\d++)\x00")
_CALL = regex(r"\b([A-Za-z_]\w*+)!?(?=\(| \x00| [A-Z$]| glob |\s*+$|;)", re.MULTILINE)
_BINDING = regex(r"\b(\w++)(?: ?=(?!=)| in | of )([^\n;]{1,200})|\b(?:with) ([^\n]{1,200}) as (\w++)")
_IDENTIFIER = regex(r"[A-Za-z_]\w*+")
_REACH = 400
_MOST_CALLS = 1000


class Call(NamedTuple):
    name: str
    # The expression before its dot, and what is inside its brackets, with strings held out.
    receiver: str
    arguments: str


class Code:
    def __init__(self, text: str, comment: str) -> None:
        self._strings: list[str] = []
        self._code = _INERT[comment].sub(self._hold, text.replace(_MARK, ""))
        self._bindings: dict[str, str] = {}
        for binding in _BINDING.finditer(self._code):
            self._bindings.setdefault(binding[1] or binding[4], binding[2] or binding[3])

    def calls(self, names: frozenset[str]) -> Iterator[Call]:
        for match in islice((match for match in _CALL.finditer(self._code) if match[1] in names), _MOST_CALLS):
            before = self._code[max(0, match.start() - _REACH) : match.start()]
            if not before.endswith(("def ", "function ", "import ")):
                yield Call(
                    match[1], _last_expression(before), _enclosed(self._code[match.end() : match.end() + _REACH])
                )

    def expand(self, expression: str, depth: int = 2) -> str:
        """With each variable followed by what it was first set to."""
        if depth == 0:
            return expression

        def with_value(name: re.Match[str]) -> str:
            value = self._bindings.get(name[0])
            return f"{name[0]} {self.expand(value, depth - 1)}" if value else name[0]

        return _IDENTIFIER.sub(with_value, expression[:_REACH])

    def strings(self, expression: str) -> list[str]:
        return [self._strings[int(number)] for number in _HELD.findall(self.expand(expression))]

    def shown(self, call: Call) -> str:
        text = f"{call.receiver}{call.name}({call.arguments})"
        return _HELD.sub(lambda held: repr(self._strings[int(held[1])][:200]), text).replace(_MARK, "")

    def _hold(self, inert: re.Match[str]) -> str:
        text = inert[0]
        if text[0] not in "\"'`":
            return ""
        quote = text[:3] if text[:3] in ('"""', "'''") else text[0]
        self._strings.append(text[len(quote) :].removesuffix(quote).replace('\\"', '"').replace("\\'", "'"))
        return f"{_MARK}{len(self._strings) - 1}{_MARK}"


def _last_expression(before: str) -> str:
    depth = 0
    for at in range(len(before) - 1, -1, -1):
        character = before[at]
        depth += (character in ")]") - (character in "([")
        if depth < 0 or (depth == 0 and character in " \t\n;=,{"):
            return before[at + 1 :]
    return before


def _enclosed(after: str) -> str:
    """What a call is given. Ruby and Perl need no brackets."""
    if not after.startswith("("):
        return after.partition("\n")[0].partition(";")[0].strip()
    depth = 0
    for at, character in enumerate(after):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return after[1:at].strip()
    return after[1:]
