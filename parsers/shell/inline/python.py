"""Follows inline Python far enough to see which files it reads and writes. It is parsed, never run."""

import ast
import posixpath
import warnings
from functools import lru_cache

from replay.parsers.shell.inline.effects import Content, Effects, TooInvolvedError, concatenated, derived, joined_path
from replay.parsers.shell.inline.python_library import (
    KNOWN_MODULES,
    Name,
    PathValue,
    call_function,
    call_method,
    read_all,
)
from replay.parsers.shell.invocation import Invocation

_LONGEST = 200_000
_MOST_ROUNDS = 100


def follow_python(call: Invocation, code: str, arguments: list[str]) -> None:
    effects = Effects(call, translates_newlines=True)
    with effects.following(code):
        try:
            if len(code) > _LONGEST:
                raise TooInvolvedError
            module = _parse(str(code))
            argv = ["-", *(word if type(word) is str else None for word in arguments)]
            _Follower(effects, {"sys.argv": argv, "sys.stdin": Content(("-",))}).block(module.body)
        except (SyntaxError, ValueError, RecursionError, MemoryError, TooInvolvedError):
            effects.unknown()


# A shell loop runs the same code in each round.
@lru_cache(maxsize=1)
def _parse(code: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


class _Follower:
    def __init__(self, effects: Effects, variables: dict[str, object]) -> None:
        self.effects, self.variables = effects, variables
        self.returned: list[object] = []

    def block(self, body: list[ast.stmt]) -> None:
        for node in body:
            self.effects.step()
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self._bind(target, result)
            case ast.AugAssign(target, operator, value):
                self._bind(target, self.value(ast.BinOp(target, operator, value)))
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.With(items, body):
                for item in items:
                    self._bind(item.optional_vars, self.value(item.context_expr))
                self.block(body)
            case ast.For():
                self._loop(node)
            case ast.FunctionDef(name):
                self.variables[name] = node
            case _:
                self._control(node)

    def _control(self, node: ast.stmt) -> None:
        match node:
            case ast.Assert() | ast.Raise():
                self.effects.may_stop()
            case ast.Return(value) if value:
                self.returned.append(self.value(value))
            case ast.AnnAssign(target, _, value) if value:
                self._bind(target, self.value(value))
            case ast.If(test, [*_, ast.Raise() | ast.Expr(ast.Call(ast.Attribute(attr="exit")))], []):
                self.value(test)
                self.effects.may_stop()
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                self.value(test)
                self._perhaps(body)
                self._perhaps(orelse)
            case ast.Try(body, handlers, orelse, final):
                self._perhaps([*body, *orelse, *(line for handler in handlers for line in handler.body)])
                self.block(final)
            case ast.Delete(targets):
                for deleted in targets:
                    self._bind(deleted, None)
            case ast.ClassDef() | ast.AsyncFunctionDef() | ast.Match():
                self.effects.unknown()

    def _perhaps(self, body: list[ast.stmt]) -> None:
        before = dict(self.variables)
        with self.effects.perhaps():
            self.block(body)
        for name, value in self.variables.items():
            if before.get(name) is not value and not isinstance(value, Name | ast.FunctionDef):
                self.variables[name] = derived([value, before.get(name)])

    def _loop(self, node: ast.For) -> None:
        items = self.value(node.iter)
        known = isinstance(items, list) and len(items) <= _MOST_ROUNDS
        skips = known and any(isinstance(inner, ast.Break | ast.Continue) for inner in ast.walk(node))
        for item in items if isinstance(items, list) and known else [derived([read_all(self.effects, items)])]:
            self._bind(node.target, item)
            (self.block if known and not skips else self._perhaps)(node.body)
        self._perhaps(node.orelse)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            dotted = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            top = dotted.partition(".")[0]
            if top not in KNOWN_MODULES or alias.name == "*":
                self.effects.unknown()
            whole = alias.asname or isinstance(node, ast.ImportFrom)
            self.variables[alias.asname or alias.name.partition(".")[0]] = Name(dotted if whole else top)

    def _bind(self, target: ast.expr | None, value: object) -> None:
        match target:
            case ast.Name(name):
                self.variables[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                values = (
                    value if isinstance(value, list) and len(value) == len(parts) else [derived([value])] * len(parts)
                )
                for part, each in zip(parts, values, strict=True):
                    self._bind(part, each)
            case ast.Subscript(ast.Name(name)):
                self.variables[name] = derived([self.variables.get(name), value])

    def value(self, node: ast.expr) -> object:
        self.effects.step()
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                self.effects.step(held := self.variables.get(node.id, Name(node.id)))
                return held
            case ast.Call():
                return self._call(node)
            case ast.Subscript():
                return _item(self.value(node.value), self.value(node.slice))
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), name)
            case ast.List(parts) | ast.Tuple(parts) if not any(isinstance(part, ast.Starred) for part in parts):
                return [self.value(part) for part in parts]
            case ast.JoinedStr(parts):
                return concatenated([self.value(part) for part in parts])
            case ast.FormattedValue(inner, -1, None):
                return str(value) if isinstance(value := self.value(inner), str) else derived([value])
            case ast.BinOp(left, ast.Add()):
                return concatenated([self.value(left), self.value(node.right)])
            case ast.BinOp(left, ast.Div(), right):
                return PathValue(path) if (path := joined_path([self.value(left), self.value(right)])) else None
        return self._composite(node)

    def _composite(self, node: ast.expr) -> object:
        if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)):
            for clause in node.generators:
                self._bind(clause.target, derived([read_all(self.effects, self.value(clause.iter))]))
        values = [self.value(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        if isinstance(node, ast.Dict) and len(values) == 2 * len(node.keys):
            keys = values[: len(node.keys)]
            if all(type(key) is str for key in keys):
                return dict(zip(keys, values[len(keys) :], strict=True))
        return None if isinstance(node, ast.Compare) else derived(values)

    def _attribute(self, owner: object, name: str) -> object:
        if isinstance(owner, Name):
            dotted = f"{owner.dotted}.{name}"
            return self.variables.get(dotted, Name(dotted))
        if isinstance(owner, PathValue) and name == "parent":
            return PathValue(posixpath.dirname(owner) or ".")
        return derived([owner])

    def _call(self, node: ast.Call) -> object:
        function = node.func
        owner = self.value(function.value if isinstance(function, ast.Attribute) else function)
        arguments = [self.value(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        if isinstance(owner, Name):
            name = f"{owner.dotted}.{function.attr}" if isinstance(function, ast.Attribute) else owner.dotted
            return call_function(self.effects, name, arguments, keywords)
        if isinstance(function, ast.Attribute):
            if function.attr in ("append", "extend", "insert", "pop", "update", "remove", "sort", "reverse"):
                self._bind(function.value, derived([owner, *arguments]))
            return call_method(self.effects, owner, function.attr, arguments, keywords)
        return self._own(owner, arguments, keywords) if isinstance(owner, ast.FunctionDef) else derived(arguments)

    def _own(self, function: ast.FunctionDef, arguments: list[object], keywords: dict[str, object]) -> object:
        """A call to a function that the code defines."""
        parameters = [parameter.arg for parameter in function.args.args]
        defaults = zip(reversed(parameters), map(self.value, reversed(function.args.defaults)), strict=False)
        given = dict.fromkeys(parameters) | dict(defaults) | dict(zip(parameters, arguments, strict=False)) | keywords
        inner = _Follower(self.effects, self.variables | given | {function.name: None})
        returns_early = any(
            isinstance(n, ast.Return) for line in function.body for n in ast.walk(line) if n is not line
        )
        (inner._perhaps if returns_early else inner.block)(function.body)
        for line in function.body:
            if isinstance(line, ast.Global):
                self.variables |= {name: inner.variables.get(name) for name in line.names}
        return inner.returned[0] if len(inner.returned) == 1 else derived(inner.returned)


def _item(owner: object, index: object) -> object:
    if isinstance(owner, list) and isinstance(index, int) and 0 <= index < len(owner):
        return owner[index]
    return derived([owner, index])
