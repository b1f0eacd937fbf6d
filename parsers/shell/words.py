"""Expands words: quotes, variables, substitutions, braces and wildcards."""

import re
from collections.abc import Callable

from tree_sitter import Node

from replay.parsers.file_ops import Read
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Pattern, Unknown, like
from replay.parsers.shell.escapes import unescape
from replay.parsers.shell.parameters import parameter
from replay.parsers.shell.state import LONGEST_VALUE, Shell, Stream
from replay.parsers.shell.syntax import Source

_SPECIAL = regex(r"""[\\'"$`*?\[{~(]""")
_ESCAPE = regex(r"\\(?:\n|(.))", re.S)
_QUOTED_ESCAPE = regex(r'\\(?:\n|([$`"\\]))')
# A bracket alone is left out: far more often than a wildcard it is a route, as in `app/[id]/page.tsx`.
_WILDCARD = regex(r"(?<!\\)[*?]|\[\w-\w\]")
# Unquoted braces and commas, and gaps between fields, are marked until the word is whole.
_OPEN, _COMMA, _CLOSE, _GAP = "\ue002", "\ue003", "\ue004", "\ue005"
_MARK = str.maketrans("{,}", _OPEN + _COMMA + _CLOSE)
_UNMARK = str.maketrans(_OPEN + _COMMA + _CLOSE, "{,}")
_BRACES = regex(f"{_OPEN}([^{_OPEN}{_CLOSE}]*+){_CLOSE}")
_NESTED = regex(f"{_OPEN}[^{_OPEN}{_CLOSE}]*+{_OPEN}")
_RANGE = regex(r"(0|[1-9]\d{0,5})\.\.([1-9]\d{0,5})")
_MOST_FIELDS = 256
_SUBSTITUTIONS = ("command_substitution", "process_substitution")


class Expander:
    def __init__(self, source: Source, shell: Shell, substitute: Callable[[Source, Node], Stream]) -> None:
        self._source, self._shell, self._substitute = source, shell, substitute
        # Files whose content substitutions have put into words.
        self.reads: tuple[Read, ...] = ()

    def fields(self, node: Node) -> list[str]:
        text = self._source.text(node)
        if not _SPECIAL.search(text):
            return [text]
        kind = node.type
        if kind == "raw_string":
            return [text[1:-1]]
        if kind == "command_name":
            return self.fields(node.children[0])
        parts = node.children if kind == "concatenation" else [node]
        word = _joined([self._piece(part, split=True) for part in parts])
        if word.isascii():
            return [word] if word or '"' in text or "'" in text else []
        found = [like(field, braced) for braced in _braces(word) for field in braced.split(_GAP) if field]
        return [
            like(field, word, field) if type(word) is not Pattern or _WILDCARD.search(field) else field
            for field in found
        ]

    def value(self, node: Node) -> str:
        """One word, unsplit, as on the right of an assignment."""
        parts = node.children if node.type == "concatenation" else [node]
        word = _joined([self._piece(part, split=False) for part in parts])
        return word if word.isascii() else like(word.translate(_UNMARK).replace(_GAP, " "), word)

    def run_substitutions(self, node: Node) -> None:
        pending = [node]
        while pending:
            inner = pending.pop()
            if inner.type in _SUBSTITUTIONS:
                self._substitute(self._source, inner)
            else:
                pending += reversed(inner.children)

    def _piece(self, node: Node, *, split: bool) -> str:
        kind, text = node.type, self._source.text(node)
        if kind in ("word", "number", "brace_expression", "variable_name", "$"):
            return self._bare(text, node)
        if kind == "raw_string":
            return text[1:-1]
        if kind == "string":
            return self._quoted(node, text)
        if kind == "ansi_c_string":
            return unescape(text[2:-1], quotes=True)
        value = self._expansion(node, text)
        if not split or type(value) is Unknown:
            return value
        if "IFS" in self._shell.variables:
            return Unknown(text)
        fields = _GAP.join(value.split())
        return Pattern(fields) if _WILDCARD.search(fields) else like(fields, value)

    def _bare(self, text: str, node: Node) -> str:
        word = text.translate(_MARK) if "{" in text or "}" in text or "," in text else text
        if "\\" in word:
            word = _ESCAPE.sub(lambda escape: (escape[1] or "").translate(_UNMARK), word)
        if text[:2] in ("~", "~/") and not self._shell.remote:
            before = self._source.data[node.start_byte - 1 : node.start_byte]
            word = self._shell.home + word[1:] if before not in (b'"', b"'", b"}") else word
        elif text[:1] == "~" and text[1:2].isalpha() and self._source.data[node.start_byte - 1] in b" =":
            return Unknown(word)
        return Pattern(word) if _WILDCARD.search(text) else word

    def _quoted(self, node: Node, text: str) -> str:
        if "$" not in text and "`" not in text:
            return unquote(text[1:-1])
        pieces, at = [], node.start_byte + 1
        for child in node.named_children:
            if child.type != "string_content":
                # The grammar counts the blanks before an expansion as part of it.
                written = self._source.text(child)
                bare = written.lstrip()
                pieces += [unquote(self._source.between(at, child.start_byte)), written[: len(written) - len(bare)]]
                pieces.append(self._expansion(child, bare))
                at = child.end_byte
        return _joined([*pieces, unquote(self._source.between(at, node.end_byte - 1))])

    def _expansion(self, node: Node, text: str) -> str:
        trace = self._shell.trace
        value = self._expand(node, text)
        trace.expanded += len(value)
        trace.understood &= trace.expanded < LONGEST_VALUE
        return value if trace.expanded < LONGEST_VALUE else Unknown(text)

    def _expand(self, node: Node, text: str) -> str:
        kind = node.type
        if kind in _SUBSTITUTIONS:
            output = self._substitute(self._source, node)
            self.reads += output.reads
            known = type(output.text) is str and kind == "command_substitution"
            return (output.text or "").rstrip("\n") if known else Unknown(text)
        if "$(" in text or "`" in text:
            self.run_substitutions(node)
        values = parameter(text, self._shell) if kind in ("simple_expansion", "expansion") else None
        if values is None:
            return Unknown(text)
        return values[0] if len(values) == 1 else like(_GAP.join(values), *values)


def _joined(pieces: list[str]) -> str:
    return pieces[0] if len(pieces) == 1 else like("".join(pieces), *pieces)


def unquote(text: str) -> str:
    return _QUOTED_ESCAPE.sub(r"\1", text) if "\\" in text else text


def _braces(word: str) -> list[str]:
    if _OPEN not in word and _CLOSE not in word and _COMMA not in word:
        return [str(word)]
    done: list[str] = []
    pending = [str(word)]
    for _ in range(_MOST_FIELDS * 4):
        if not pending:
            # Working from the inside out repeats the choices around a nested pair.
            return list(dict.fromkeys(done)) if _NESTED.search(word) else done
        text = pending.pop()
        if not (found := _BRACES.search(text)):
            done.append(text.translate(_UNMARK))
            continue
        choices = found[1].split(_COMMA)
        if (span := _RANGE.fullmatch(found[1])) and 0 <= int(span[2]) - int(span[1]) < _MOST_FIELDS:
            choices = [str(number) for number in range(int(span[1]), int(span[2]) + 1)]
        elif len(choices) == 1 and ".." in found[1]:
            break
        elif len(choices) == 1:
            choices = [f"{{{found[1]}}}"]
        if len(choices) * len(text) > LONGEST_VALUE // _MOST_FIELDS:
            break
        pending += [text[: found.start()] + choice + text[found.end() :] for choice in reversed(choices)]
    return [Unknown(word.translate(_UNMARK))]
