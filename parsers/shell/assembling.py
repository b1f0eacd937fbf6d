"""Gathers a simple command's words, settings and redirections from the tree."""

import re

from tree_sitter import Node

from replay.parsers.patterns import regex
from replay.parsers.shell import heredocs
from replay.parsers.shell.argv import Unknown, like
from replay.parsers.shell.script import Redirect
from replay.parsers.shell.state import Simple
from replay.parsers.shell.syntax import parse
from replay.parsers.shell.words import Expander

_LIVE = regex(r"[$`\\]")
_DOCUMENT_QUOTE = regex(r'\\.|\$\([^()]*+\)|"', re.S)


class Assembler(Expander):
    def fill(self, simple: Simple, parts: tuple[Node, ...], *, declares: bool = False) -> None:
        for child in parts:
            part = child.type
            if part == "file_redirect":
                self._redirect(child, simple)
            elif part == "variable_assignment":
                name, values = self.assignment(child)
                setting = like(f"{name}={' '.join(values)}", *values)
                (simple.words if declares else simple.environment).append(setting)
                if declares:
                    self._shell.assign(name, values)
            elif part in ("subshell", "ERROR"):
                self._substitute(self._source, child)
            elif part != "comment":
                simple.words += self.fields(child)
        simple.substituted = self.reads

    def assignment(self, node: Node) -> tuple[str, list[str]]:
        target, operator, *rest = (*node.children, node)
        name = self._source.text(target)
        if len(rest) < 2:
            values = [""]
        elif rest[0].type == "array":
            words = [word for word in rest[0].named_children if word.type != "comment"]
            values = [field for word in words for field in self.fields(word)]
        else:
            values = [self.value(rest[0])]
        if operator.type == "+=" or "[" in name:
            name = name.partition("[")[0]
            values = [Unknown(f"${name}")]
        return name, values

    def _redirect(self, node: Node, simple: Simple) -> None:
        operator, targets = "", []
        for child in node.children:
            if child.is_named and child.type != "file_descriptor":
                targets.append(child)
            else:
                operator += self._source.text(child)
        if not targets or operator.endswith("-"):
            simple.words += [field for extra in targets for field in self.fields(extra)]
            return
        target = self.value(targets[0])
        if target.startswith(heredocs.STRING):
            simple.document = like(target[1:] + "\n", target)
        elif target.startswith(heredocs.DOCUMENT):
            simple.document = self._document(target[1:])
        else:
            simple.redirects.append(Redirect(operator, target))
        # The grammar takes the words after a redirection for more targets.
        simple.words += [field for extra in targets[1:] for field in self.fields(extra)]

    def _document(self, number: str) -> str:
        documents = self._source.documents
        if not (number.isdecimal() and len(number) < 7 and int(number) < len(documents)):
            return Unknown("")
        body = documents[int(number)].body
        if not documents[int(number)].expands or not _LIVE.search(body):
            return body
        # It expands as a double-quoted string does, except that a quotation mark is plain text.
        quoted = _DOCUMENT_QUOTE.sub(lambda found: {'"': '\\"', '\\"': '\\\\\\"'}.get(found[0], found[0]), body)
        source = parse(f': "{quoted}"')
        if not source.sound:
            self._shell.trace.understood &= "$(" not in body and "`" not in body
            return Unknown(body)
        return Expander(source, self._shell, self._substitute).value(source.root.children[0].children[-1])
