"""Walks a script's tokens in order, unrolling loops over constant lists, and notes each `tools.name(…)`."""

from collections import ChainMap
from collections.abc import Iterator
from typing import Any, NamedTuple

from replay.parsers.agents.codex.javascript.tokens import Token, Tokens, Unreadable, at, split, tokenize
from replay.parsers.agents.codex.javascript.values import TOKEN_COST, UNKNOWN, Evaluator, bind

_MAX_SOURCE = 2 << 20
_MAX_CALLS = 500
_MAX_DEPTH = 100
_WORK = 16 << 20

_DECLARATIONS = {"const", "let", "var"}
_EACH = {"map", "forEach", "flatMap"}
_BRANCHES = {"if", "else", "while", "do", "switch", "catch", "function", "class"}
_SHORT_CIRCUITS = {"?", "&&", "||", "??"}
_JUMPS = {"return", "break", "continue", "throw", "exit"}
_ASSIGNMENTS = {"=", "+=", "-=", "*=", "%=", "|=", "&=", "^=", "&&=", "||=", "??=", "++", "--"}
_MUTATORS = {"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill"}
# Each can reach the tools in a way that cannot be followed.
_ESCAPES = {"tools", "eval", "Function", "globalThis"}


class ToolUse(NamedTuple):
    # Empty when the script reaches its tools in a way that could not be followed.
    tool: str
    # JSON data, with null for whatever is computed as the script runs.
    argument: Any = None
    # It runs exactly once, unless the script fails first.
    certain: bool = False
    # The script waits for it before going on.
    awaited: bool = False


class _Place(NamedTuple):
    scope: ChainMap[str, Any]
    certain: bool = True
    concurrent: bool = False
    depth: int = 0

    def inner(self, certain: bool = True) -> "_Place":
        return _Place(self.scope.new_child(), self.certain and certain, self.concurrent, self.depth + 1)


def tool_uses(source: str) -> list[ToolUse]:
    if len(source) > _MAX_SOURCE:
        return [ToolUse("")]
    reader = _Reader()
    try:
        tokens = tokenize(source)
        reader.changing = set(_changed_names(tokens))
        reader.walk(tokens, _Place(ChainMap()))
    except Unreadable:
        return [*reader.uses, ToolUse("")]
    return reader.uses


class _Reader:
    def __init__(self) -> None:
        self.uses: list[ToolUse] = []
        self.changing: set[str] = set()
        self._evaluator = Evaluator(_WORK)
        self._may_have_left = False

    def walk(self, tokens: Tokens, place: _Place) -> None:
        if place.depth > _MAX_DEPTH or len(self.uses) > _MAX_CALLS:
            raise Unreadable
        self._evaluator.spend((len(tokens) + 1) * TOKEN_COST)
        index = 0
        while index < len(tokens):
            index = self._step(tokens, index, place)

    def _step(self, tokens: Tokens, index: int, place: _Place) -> int:
        """Handle what starts at `index`, and say where the next thing starts."""
        token, word = tokens[index], tokens[index].word
        if token.kind == "name" and index and tokens[index - 1].word in (".", "?."):
            is_loop = word in _EACH and at(tokens, index + 1).kind == "("
            return self._each(tokens, index, place) if is_loop else index + 1
        if at(tokens, index + 1).word == "=>":
            end = _end_of_expression(tokens, index + 2)
            self._function(token, tokens[index + 2 : end], [], place.inner(certain=False))
            return end
        if word in _DECLARATIONS:
            return self._declare(tokens, index + 1, place)
        if word == "for":
            return self._loop(tokens, index + 1 + (at(tokens, index + 1).word == "await"), place)
        if word in _BRANCHES:
            return self._branch(tokens, index, place)
        if word in _SHORT_CIRCUITS:
            end = _end_of_expression(tokens, index + 1)
            self.walk(tokens[index + 1 : end], place.inner(certain=False))
            return end
        if word in _ESCAPES and at(tokens, index + 1).word != ":":
            return self._use(tokens, index, place)
        if word in _JUMPS and not place.certain:
            self._may_have_left = True
        if isinstance(token.value, list):
            self.walk(token.value, place.inner())
        return index + 1

    def _use(self, tokens: Tokens, index: int, place: _Place) -> int:
        access = at(tokens, index + 1)
        name, call = at(tokens, index + 2).word if access.word in (".", "?.") else None, index + 3
        if access.kind == "[":
            name, call = self._evaluator.value(access.value, place.scope), index + 2
        if tokens[index].word != "tools" or type(name) is not str or at(tokens, call).kind != "(":
            self.uses.append(ToolUse(""))
            return index + 1
        self.walk(tokens[call].value, place.inner())
        first = next(iter(split(tokens[call].value, ",")), [])
        argument = self._evaluator.plain(self._evaluator.value(first, place.scope))
        awaited = at(tokens, index - 1).word == "await" and not place.concurrent
        self.uses.append(ToolUse(name, argument, place.certain and not self._may_have_left, awaited))
        return call + 1

    def _declare(self, tokens: Tokens, index: int, place: _Place) -> int:
        while True:
            end = _end_of_expression(tokens, index)
            expression = tokens[index + 2 : end] if at(tokens, index + 1).word == "=" else []
            self.walk(expression or tokens[index + 1 : end], place.inner())
            self._bind(tokens[index : index + 1], self._evaluator.value(expression, place.scope), place)
            if at(tokens, end).word != ",":
                return end
            index = end + 1

    def _bind(self, pattern: Tokens, value: Any, place: _Place) -> None:
        names: dict[str, Any] = {}
        bind(pattern, value, names)
        place.scope.update({name: UNKNOWN if name in self.changing else part for name, part in names.items()})

    def _loop(self, tokens: Tokens, index: int, place: _Place) -> int:
        if at(tokens, index).kind != "(":
            return index
        head, end = tokens[index].value, _end_of_statement(tokens, index + 1)
        place = place.inner()
        values = self._evaluator.value(head[3:], place.scope) if at(head, 2).word == "of" else UNKNOWN
        self.walk(head, place)
        for value in values if type(values) is list else [UNKNOWN]:
            turn = place.inner(certain=type(values) is list)
            self._bind(head[1:2] if at(head, 0).word in _DECLARATIONS else [], value, turn)
            self.walk(tokens[index + 1 : end], turn)
        return end

    def _each(self, tokens: Tokens, index: int, place: _Place) -> int:
        callback = [token for token in tokens[index + 1].value if token.word != "async"]
        # Only a whole name or list can be the owner: after a dot or another value, it is part of something longer.
        stands_alone = at(tokens, index - 3).word not in (".", "?.") and (
            at(tokens, index - 2).kind == "name" or not at(tokens, index - 3).ends_value
        )
        values = self._evaluator.value([at(tokens, index - 2)], place.scope) if stands_alone else UNKNOWN
        if type(values) is not list or at(callback, 1).word != "=>":
            return index + 1
        for position, value in enumerate(values):
            self._function(callback[0], callback[2:], [value, position], place.inner()._replace(concurrent=True))
        return index + 2

    def _function(self, parameters: Token, body: Tokens, arguments: list[Any], place: _Place) -> None:
        patterns = split(parameters.value, ",") if parameters.kind == "(" else [[parameters]]
        for position, pattern in enumerate(patterns):
            self._bind(pattern, arguments[position] if position < len(arguments) else UNKNOWN, place)
            self.walk(pattern[2:], place.inner(certain=False))
        may_have_left = self._may_have_left
        self.walk(body, place)
        self._may_have_left = may_have_left

    def _branch(self, tokens: Tokens, index: int, place: _Place) -> int:
        word = tokens[index].word
        index += 1 + (word in ("function", "class") and at(tokens, index + 1).kind == "name")
        head = at(tokens, index)
        has_head = head.kind == "(" and word not in ("else", "do")
        end = _end_of_statement(tokens, index + has_head)
        body = tokens[index + has_head : end]
        if has_head and word in ("function", "catch"):
            self._function(head, body, [], place.inner(certain=False))
        else:
            self.walk(head.value if has_head else [], place.inner(certain=word != "while"))
            self.walk(body, place.inner(certain=False))
        return end


def _end_of_statement(tokens: Tokens, start: int) -> int:
    """Of the block or single statement that follows `if (…)` and the like."""
    while at(tokens, start).word in ("if", "for", "while") and at(tokens, start + 1).kind == "(":
        start += 2
    return start + 1 if at(tokens, start).kind == "{" else _end_of_expression(tokens, start)


def _end_of_expression(tokens: Tokens, start: int) -> int:
    for index in range(start, len(tokens)):
        token = tokens[index]
        # Semicolons are optional: a name on a new line after a finished value starts a statement.
        starts_statement = index > start and token.starts_line and token.kind == "name" and tokens[index - 1].ends_value
        if starts_statement or token.word in (";", ","):
            return index
    return max(start, len(tokens))


def _changed_names(tokens: Tokens) -> Iterator[str]:
    """Names that are assigned to or altered after their declaration, and so are not constants."""
    root = ""
    before = ""
    for token in tokens:
        if token.kind == "name" and before not in (".", "?."):
            root = "" if before in _DECLARATIONS else token.value
            if before in ("++", "--"):
                yield root
        elif token.word in _ASSIGNMENTS or token.word in _MUTATORS:
            yield root
        elif isinstance(token.value, list):
            yield from _changed_names(token.value)
        before = token.word
