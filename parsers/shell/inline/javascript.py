"""Follows inline JavaScript far enough to see which files it reads and writes."""

from msgspec import Struct

from replay.parsers.agents.codex.javascript.tokens import Token, Tokens, Unreadable, at, split, tokenize, unescape
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.parsers.shell.inline.effects import Content, Effects, TooInvolvedError, concatenated, derived, joined_path
from replay.parsers.shell.invocation import Invocation

_LONGEST = 200_000
# Loading anything else runs code that we cannot see.
_KNOWN_MODULES = names("fs fs/promises path os util url crypto assert zlib readline buffer querystring child_process")
_CONDITIONS = names("if else for while do try catch function switch => && || ? ??")
_UNSEEN = names("eval Function fetch kill chmod createWriteStream open truncate symlink link write")
_SPAWNS = names("exec execFile spawn fork")
# `$&` and its like mean something in a replacement.
_REPLACEMENT_PATTERN = regex(r"\$[$&`']")


class _Name(Struct, frozen=True):
    """Something that the code did not define, by the last part of its name and the part before."""

    name: str
    owner: str = ""


def follow_javascript(call: Invocation, code: str, *, prints: bool) -> None:
    effects = Effects(call, translates_newlines=False)
    with effects.following(code):
        try:
            if len(code) > _LONGEST:
                raise TooInvolvedError
            last = _Follower(effects).block(tokenize(code))
            effects.show([last] if prints else [])
        except (Unreadable, TooInvolvedError, RecursionError):
            effects.unknown()


class _Follower:
    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self.variables: dict[str, object] = {}

    def block(self, tokens: Tokens) -> object:
        values = []
        for statement in _statements(tokens):
            if any(token.word in _CONDITIONS for token in statement):
                values.append(self._perhaps(statement))
            else:
                values.append(self._statement(statement))
        return values[0] if len(values) == 1 else derived(values[-1:])

    def _perhaps(self, tokens: Tokens) -> object:
        # The parameters of a function hide any variables of the same names.
        for index, token in enumerate(tokens):
            follows = {at(tokens, index - 1).word, at(tokens, index - 2).word} & {"function", "for"}
            if at(tokens, index + 1).word == "=>" or (follows and token.kind == "("):
                hidden = token.value if token.kind == "(" else [token]
                self.variables |= {t.word: None for t in hidden if isinstance(self.variables.get(t.word), str)}
        before = dict(self.variables)
        with self.effects.perhaps():
            value = self._statement(tokens)
        for name, now in self.variables.items():
            if before.get(name) is not now and not isinstance(now, _Name):
                self.variables[name] = derived([now, before.get(name)])
        return derived([value])

    def _statement(self, tokens: Tokens) -> object:
        words = [token.word for token in tokens]
        if words[0] == "import" and tokens[-1].kind == "value":
            self._load(tokens[-1].value)
            return None
        if "throw" in words:
            self.effects.may_stop()
        if not (sign := next((index for index, word in enumerate(words) if word in ("=", "+=")), 0)):
            return self._expression(tokens)
        self._expression(tokens[: sign - 1])
        value, target = self._expression(tokens[sign + 1 :]), tokens[sign - 1]
        if target.kind == "name" and at(tokens, sign - 2).word != ".":
            self.variables[target.value] = value if words[sign] == "=" else derived([self.variables.get(target.value)])
        return value

    def _expression(self, tokens: Tokens) -> object:
        values, marks, index = [], set(), 0
        while index < len(tokens):
            self.effects.step()
            if tokens[index].kind == "mark" or tokens[index].word in ("await", "new", "const", "let", "var", "return"):
                marks.add(tokens[index].word)
                index += 1
            else:
                value, index = self._chain(tokens, index)
                self.effects.step(value)
                values.append(value)
        if len(values) == 1 and marks <= {"await"}:
            return values[0]
        return concatenated(values) if marks == {"+"} else derived(values)

    def _chain(self, tokens: Tokens, index: int) -> tuple[object, int]:
        """A value and the property accesses and calls that follow it."""
        value, index = self._primary(tokens[index]), index + 1
        while True:
            token, name = at(tokens, index), ""
            if token.word in (".", "?.") and at(tokens, index + 1).kind == "name":
                name, index = tokens[index + 1].value, index + 2
                value = _Name(name, value.name) if isinstance(value, _Name) else value
            elif token.kind != "(":
                return value, index
            if at(tokens, index).kind == "(":
                arguments = [self.block(argument) for argument in split(tokens[index].value, ",")]
                value, index = self._call(value, name, arguments), index + 1
            elif not isinstance(value, _Name):
                value = None if name == "length" else derived([value])

    def _primary(self, token: Token) -> object:
        if token.kind == "name":
            return self.variables.get(token.value, _Name(token.value))
        if token.kind == "`":
            return concatenated([unescape(p.value) if p.kind == "value" else self.block(p.value) for p in token.value])
        if token.kind in ("(", "[", "{"):
            inner = self.block(token.value)
            return inner if token.kind == "(" else derived([inner])
        return token.value if token.kind == "value" else None

    def _call(self, callee: object, method: str, arguments: list[object]) -> object:
        first, second, *_ = (*arguments, None, None)
        if isinstance(callee, Content) and method in ("replace", "replaceAll"):
            plain = isinstance(second, str) and not _REPLACEMENT_PATTERN.search(second)
            return callee.replaced(first, second if plain else None, 1 if method == "replace" else -1)
        if method.endswith(("Sync", "File")):
            callee = _Name(method)
        if not isinstance(callee, _Name):
            return callee if method == "toString" and not arguments else derived([callee, *arguments])
        name = callee.name.removesuffix("Sync")
        if name in ("require", "import"):
            return self._load(first)
        if name == "readFile":
            return self.effects.read(first)
        if name in ("join", "resolve") and callee.owner == "path":
            return joined_path(arguments)
        if callee.owner in ("console", "stdout", "stderr"):
            self.effects.show(arguments)
        else:
            self._change_files(name, callee.owner, first, second)
        return derived(arguments)

    def _change_files(self, name: str, owner: str, first: object, second: object) -> None:
        if name in ("writeFile", "appendFile"):
            self.effects.write(first, second, append=name == "appendFile")
        elif name in ("rm", "unlink", "rmdir"):
            self.effects.delete(first, recursive=name != "unlink")
        elif name in ("rename", "copyFile", "cp"):
            self.effects.copy(first, second, move=name == "rename")
        elif name in _SPAWNS:
            self.effects.spawn(first if name == "exec" else None)
        elif name == "exit":
            self.effects.may_stop()
        elif name in _UNSEEN or name == "chdir" or owner in ("Bun", "Deno"):
            self.effects.unknown()

    def _load(self, module: object) -> object:
        if isinstance(module, str) and module.endswith(".json"):
            return self.effects.read(module, exactly=False) if module.startswith((".", "/")) else None
        if not isinstance(module, str) or module.removeprefix("node:") not in _KNOWN_MODULES:
            self.effects.unknown()
            return None
        return _Name(module.removeprefix("node:"))


def _statements(tokens: Tokens) -> list[list[Token]]:
    found: list[list[Token]] = [[]]
    for token in tokens:
        previous = at(found[-1], len(found[-1]) - 1)
        follows_head = previous.kind == "(" and found[-1][0].word in _CONDITIONS
        starts = token.kind == "name" and token.starts_line and previous.ends_value and not follows_head
        if token.word in (";", ",") or starts:
            found.append([])
        if token.word not in (";", ","):
            found[-1].append(token)
    return [statement for statement in found if statement]
