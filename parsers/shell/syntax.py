"""Shell text as a tree, with guards for where tree-sitter-bash goes wrong."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import tree_sitter_bash
from msgspec import Struct
from tree_sitter import Language, Node, Parser

from replay.parsers.patterns import regex
from replay.parsers.shell import heredocs

# Here-documents aside. Recovering from an error takes time and memory that grow with the square of the stages.
_LONGEST = 200_000
_MOST_PIPES = 1_000
_MOST_REPAIRS = 4
# After an error the lexer may go over the rest of the text again from every byte. Sound text is read about twice.
_PIECE = 256
_MOST_PIECES = 30_000
_LINE_BREAK = regex(rb"(?<!\\)\n")
_VARIABLE_IN_WORD = regex(rb"\$(?<=[^\s\"=]\$)([A-Za-z_]\w*)")
_DASH_BEFORE_REDIRECT = regex(rb"-(?<=[ \t]-)(?= {1,9}\d{1,3}[<>])")
_SKIPPING = frozenset({"command", "redirected_statement", "file_redirect"})
_SEQUENCES = frozenset({"program", "list", "pipeline"})
_OPERATORS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&", ";": ";"}


class Source(Struct):
    root: Node
    data: bytes
    documents: list[heredocs.Heredoc]
    # All of the text is in the tree, and without errors.
    sound: bool

    def text(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")


class Stage(Struct):
    """A simple or compound command, and the operator after it."""

    node: Node
    redirects: tuple[Node, ...] = ()
    then: str = ";"


def parse(text: str) -> Source:
    lifted, documents = heredocs.lift(text)
    kept = lifted[:_LONGEST]
    if kept.count("|") > _MOST_PIPES:
        kept = "|".join(kept.split("|", _MOST_PIPES)[:-1])
    data = kept.encode(errors="replace")
    reader = _Reader()
    root = reader.tree(data)
    repairs = 0
    if b"- " in data and (quoted := _quote_dropped_dashes(root, data)) != data:
        data, root = quoted, reader.tree(quoted)
    while data.count(b"$") > 1 and (braced := _brace_split_variables(root, data)) != data and repairs < _MOST_REPAIRS:
        data, root = braced, reader.tree(braced)
        repairs += 1
    while b"\n" in data and (breaks := sorted(_swallowed_breaks(root, data))) and repairs < _MOST_REPAIRS:
        data = b";".join(data[start:end] for start, end in zip([0, *breaks], [*breaks, len(data)], strict=True))
        root = reader.tree(data)
        repairs += 1
    is_whole = len(kept) == len(lifted) and reader.pieces_left > 0
    return Source(root, data, documents, is_whole and not root.has_error and repairs < _MOST_REPAIRS)


def stages(nodes: list[Node]) -> list[Stage]:
    """Statements as one flat run. The grammar's own nesting is not bash's: it gives `a && b > f` one redirection."""
    flat: list[Stage] = []
    pending: list[Node | tuple[Node, ...]] = [*reversed(nodes)]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            if flat:
                flat[-1].redirects += node
        elif (kind := node.type) in _SEQUENCES:
            pending += reversed(node.children)
        elif kind in _OPERATORS:
            if flat:
                flat[-1].then = _OPERATORS[kind]
        elif kind == "redirected_statement":
            body, *redirects = node.children
            if body.type == "file_redirect":
                flat.append(Stage(node))
            else:
                pending += [tuple(redirects), body]
        elif kind != "comment" and node.is_named:
            flat.append(Stage(node))
    return flat


class _Reader:
    """Parses with bounded effort. Past it the text reads as blank: an end within a character crashes the lexer."""

    pieces_left = _MOST_PIECES

    def tree(self, data: bytes) -> Node:
        def read(at: int, _: object) -> bytes:
            self.pieces_left -= 1
            piece = data[at : at + _PIECE]
            return piece if self.pieces_left > 0 else b" " * len(piece)

        is_short = len(data) ** 2 <= _PIECE * _MOST_PIECES
        return (_parser().parse(data) if is_short else _parser().parse(read)).root_node


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _brace_split_variables(root: Node, data: bytes) -> bytes:
    """The grammar reads `$a/$b.txt` as the two words `$a/$` and `b.txt`."""

    def brace(found: re.Match[bytes]) -> bytes:
        dollar = root.descendant_for_byte_range(found.start(), found.start() + 1)
        is_split = dollar and dollar.type == "$" and dollar.parent and dollar.parent.type != "simple_expansion"
        return b"${%s}" % found[1] if is_split else found[0]

    return _VARIABLE_IN_WORD.sub(brace, data)


def _quote_dropped_dashes(root: Node, data: bytes) -> bytes:
    """The grammar skips the lone dash in `tar -cf - 2>/dev/null`."""

    def quote(found: re.Match[bytes]) -> bytes:
        holder = root.descendant_for_byte_range(*found.span())
        return b"'-'" if holder and holder.type in _SKIPPING else found[0]

    return _DASH_BEFORE_REDIRECT.sub(quote, data)


def _swallowed_breaks(root: Node, data: bytes) -> Iterator[int]:
    """Line ends that the grammar ran over, which would make the next command an argument of this one."""
    pending = [root]
    while pending:
        node = pending.pop()
        children = node.children
        if node.type in ("command", "file_redirect", "redirected_statement"):
            words = [child for child in children if child.type != "comment"]
            for left, right in pairwise(words):
                if _LINE_BREAK.search(data, left.end_byte, right.start_byte + 1):
                    yield left.end_byte
        pending += [child for child in children if data.find(b"\n", child.start_byte, child.end_byte) >= 0]
