"""The value of an expression, where literals and named constants settle it."""

import json
from collections.abc import Mapping, MutableMapping
from typing import Any

from replay.parsers.agents.codex.javascript.tokens import Token, Tokens, Unreadable, at, split, unescape

# Stands for anything that only running the script would show.
UNKNOWN: Any = object()
_KEYWORDS = {"true": True, "false": False, "null": None}
_MAX_NESTING = 20
# Work is counted in characters; handling a token costs about as much as copying this many.
TOKEN_COST = 64

Scope = Mapping[str, Any]


class Evaluator:
    """Counts its work, because a few lines of doubling can describe more text than memory holds."""

    def __init__(self, budget: int) -> None:
        self._budget = budget

    def spend(self, amount: int) -> None:
        self._budget -= amount
        if self._budget < 0:
            raise Unreadable

    def value(self, tokens: Tokens, scope: Scope) -> Any:
        self.spend(len(tokens) * TOKEN_COST)
        terms = [self._term(term, scope) for term in split(tokens, "+")]
        if len(terms) == 1:
            return terms[0]
        return self._join("", terms) if any(type(term) is str for term in terms[:2]) else UNKNOWN

    def plain(self, value: Any, room: int = _MAX_NESTING) -> Any:
        """The value as JSON data, with null for what is not known."""
        self.spend(len(value) if type(value) is str else TOKEN_COST)
        if not room:
            raise Unreadable
        if type(value) is dict:
            return {key: self.plain(item, room - 1) for key, item in value.items()}
        if type(value) is list:
            return [self.plain(item, room - 1) for item in value]
        return None if value is UNKNOWN else value

    def _term(self, tokens: Tokens, scope: Scope) -> Any:
        words = [token.word for token in tokens[:4]]
        if words == ["JSON", ".", "stringify", "("] and len(tokens) == 4:
            inner = self.value(tokens[3].value, scope)
            return json.dumps(self.plain(inner), ensure_ascii=False) if type(inner) in (str, int) else UNKNOWN
        if words[:3] == ["String", ".", "raw"] and at(tokens, 3).kind == "`":
            value, index = self._template(tokens[3], scope, raw=True), 4
        else:
            value, index = self._operand(at(tokens, 0), scope), 1
        while index < len(tokens) and value is not UNKNOWN:
            if tokens[index].kind == "[":
                value, index = _member(value, self.value(tokens[index].value, scope)), index + 1
            elif tokens[index].word != ".":
                return UNKNOWN
            elif (arguments := at(tokens, index + 2)).kind == "(":
                value, index = self._method(value, tokens[index + 1].word, arguments.value, scope), index + 3
            else:
                value, index = _member(value, at(tokens, index + 1).word), index + 2
        return value

    def _operand(self, token: Token, scope: Scope) -> Any:
        if token.kind == "value":
            return token.value
        if token.kind == "name":
            return scope.get(token.value, _KEYWORDS.get(token.value, UNKNOWN))
        if token.kind == "`":
            return self._template(token, scope, raw=False)
        if token.kind == "[":
            entries = split(token.value, ",")
            spreads = any(at(entry, 0).word == "..." for entry in entries)
            return UNKNOWN if spreads else [self.value(entry, scope) for entry in entries]
        if token.kind == "{":
            return self._object(token.value, scope)
        return self.value(token.value, scope) if token.kind == "(" else UNKNOWN

    def _object(self, tokens: Tokens, scope: Scope) -> Any:
        fields: dict[str, Any] = {}
        for entry in split(tokens, ","):
            key = at(entry, 0)
            if key.word == "..." and type(spread := self.value(entry[1:], scope)) is dict:
                self.spend(len(spread))
                fields |= spread
            elif key.kind in ("name", "value") and (len(entry) == 1 or entry[1].word == ":"):
                fields[str(key.value)] = self.value(entry[2:] or entry[:1], scope)
            else:
                # A spread or a computed key may overwrite any field before it.
                fields = dict.fromkeys(fields, UNKNOWN)
        return fields

    def _template(self, token: Token, scope: Scope, raw: bool) -> Any:
        parts = [
            self.value(part.value, scope) if part.kind == "(" else part.value if raw else unescape(part.value)
            for part in token.value
        ]
        return self._join("", parts)

    def _method(self, owner: Any, name: str, arguments: Tokens, scope: Scope) -> Any:
        if name == "join" and type(owner) is list:
            separator = self.value(arguments, scope) if arguments else ","
            return self._join(separator, owner) if type(separator) is str else UNKNOWN
        return owner.strip() if name == "trim" and type(owner) is str else UNKNOWN

    def _join(self, separator: str, parts: list[Any]) -> Any:
        self.spend(len(parts))
        if any(type(part) not in (str, int) for part in parts):
            return UNKNOWN
        self.spend(sum(len(str(part)) + len(separator) for part in parts))
        return separator.join(map(str, parts))


def _member(owner: Any, key: Any) -> Any:
    if type(owner) is dict and type(key) is str:
        return owner.get(key, UNKNOWN)
    return owner[key] if type(owner) is list and type(key) is int and key < len(owner) else UNKNOWN


def bind(pattern: Tokens, value: Any, scope: MutableMapping[str, Any]) -> None:
    """Give the names in a declaration or a parameter their parts of `value`."""
    first = at(pattern, 0)
    if first.word == "...":
        bind(pattern[1:2], UNKNOWN, scope)
    elif first.kind == "name":
        scope[first.value] = value
    elif first.kind == "[":
        for index, entry in enumerate(split(first.value, ",")):
            bind(entry, _member(value, index), scope)
    elif first.kind == "{":
        for entry in split(first.value, ","):
            bind(entry[2:] if at(entry, 1).word == ":" else entry, _member(value, at(entry, 0).value), scope)
