"""JavaScript as tokens, nested by their brackets."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from replay.parsers.patterns import regex

_MAX_DEPTH = 40
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

_NEEDS_MORE = frozenset("([{)]}`/\"'")
# Every repetition is possessive, so that no input can make these backtrack.
_TOKEN = regex(
    r"""(?P<gap>(?:\s++|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)*+)
    (?:(?P<name>[^\W\d][\w$]*+|\$[\w$]*+)
      |(?P<number>\d[\w.]*+)
      |(?P<string>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')
      |(?P<mark>=>|\.\.\.|\?\.|[=!]==?|(?:&&|\|\||\?\?)=?|\+\+|--|[-+*%<>|&^]=|.))?""",
    re.VERBOSE | re.DOTALL,
)
_REGEX_BODY = regex(r"(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/\w*+")
_TEMPLATE_TEXT = regex(r"(?:[^`\\$]++|\\.|\$(?!\{))*+", re.DOTALL)
_ESCAPE = regex(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}
# After these words a slash opens a regular expression; after any other name it divides.
_BEFORE_A_VALUE = {"return", "typeof", "case", "in", "of", "await", "else", "void", "yield"}


class Unreadable(Exception):
    """The script is malformed, or past a limit."""


class Token(Struct):
    # "name", "value" (a string or number), "mark", "regex", "`" (a template), or the bracket that opens a group.
    kind: str
    # A group holds its tokens. A template holds its raw text and its groups in turn.
    value: Any
    # The spelling of a name or a mark, and the opening bracket of a group.
    word: str = ""
    starts_line: bool = False

    @property
    def ends_value(self) -> bool:
        return self.kind != "mark" and not (self.kind == "name" and self.value in _BEFORE_A_VALUE)


Tokens = Sequence[Token]
NOTHING = Token("mark", "")


def tokenize(source: str) -> list[Token]:
    return _group(source, 0, "", 0)[0]


def at(tokens: Tokens, index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def split(tokens: Tokens, mark: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.word == mark:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts if parts[-1] else parts[:-1]


def unescape(raw: str) -> str:
    if "\\" not in raw:
        return raw
    text = _ESCAPE.sub(_character, raw)
    # Two escapes can be the halves of one character.
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(min(int(code, 16), 0x10FFFF))
    return _ESCAPED.get(escape[4], escape[4])


def _group(source: str, position: int, closer: str, depth: int) -> tuple[list[Token], int]:
    if depth > _MAX_DEPTH:
        raise Unreadable
    tokens: list[Token] = []
    while (match := _TOKEN.match(source, position)) and (kind := match.lastgroup or "gap") != "gap":
        value = word = match[kind]
        position = match.end()
        if word == closer:
            return tokens, position
        if kind != "name" and (kind != "mark" or word in _NEEDS_MORE):
            kind, value, position = _complete(source, kind, match, tokens[-1] if tokens else NOTHING, depth)
            word = word if kind == "mark" or kind in _CLOSERS else ""
        tokens.append(Token(kind, value, word, "\n" in match["gap"]))
    if closer:
        raise Unreadable
    return tokens, len(source)


def _complete(source: str, kind: str, match: re.Match[str], previous: Token, depth: int) -> tuple[str, Any, int]:
    spelling, end = match[kind], match.end()
    if kind == "string":
        return "value", unescape(spelling[1:-1]), end
    if kind == "number" and spelling.isdecimal() and len(spelling) < 16:
        return "value", int(spelling), end
    if spelling in _CLOSERS:
        return spelling, *_group(source, end, _CLOSERS[spelling], depth + 1)
    if spelling == "`":
        return "`", *_template(source, end, depth)
    if spelling == "/" and not previous.ends_value:
        if body := _REGEX_BODY.match(source, end):
            return "regex", "", body.end()
        raise Unreadable
    if spelling in (")", "]", "}", '"', "'"):
        raise Unreadable
    return kind, spelling, end


def _template(source: str, position: int, depth: int) -> tuple[list[Token], int]:
    parts = []
    while literal := _TEMPLATE_TEXT.match(source, position):
        parts.append(Token("value", literal[0]))
        if source.startswith("`", literal.end()):
            return parts, literal.end() + 1
        if not source.startswith("${", literal.end()):
            break
        inner, position = _group(source, literal.end() + 2, "}", depth + 1)
        parts.append(Token("(", inner, "("))
    raise Unreadable
