"""Follows a script's loops, branches and functions without running any of it."""

import re

from tree_sitter import Node

from replay.parsers.file_ops import Runs
from replay.parsers.shell import heredocs
from replay.parsers.shell.argv import Unknown
from replay.parsers.shell.assembling import Assembler
from replay.parsers.shell.running import redirect_input, redirect_output, run_simple
from replay.parsers.shell.sequencing import run_stages
from replay.parsers.shell.state import SILENCE, Shell, Simple, Stream
from replay.parsers.shell.syntax import Source, Stage, parse, stages

_MOST_ROUNDS = 64
_SIMPLE = frozenset({"command", "declaration_command", "unset_command", "redirected_statement", "test_command"})
_BRANCHES = frozenset({"do_group", "elif_clause", "else_clause", "case_item"})
_BLOCKS = _BRANCHES | {"if_statement", "while_statement", "case_statement", "c_style_for_statement", "ERROR"}


def run_text(text: str, shell: Shell, stdin: Stream | None = None) -> Stream:
    """Follow `text` in `shell`, and return what it prints."""
    return run_parsed(parse(text), shell, stdin)


def run_parsed(parsed: Source, shell: Shell, stdin: Stream | None = None) -> Stream:
    shell.trace.understood &= parsed.sound
    return _Walker(parsed, shell).block([parsed.root], stdin)


def _run_command(simple: Simple, shell: Shell, stdin: Stream | None) -> Stream:
    if shell.functions and simple.words and simple.words[0] in shell.functions:
        return redirect_output(simple, shell, _call_function(simple.words, shell, stdin))
    return run_simple(simple, shell, stdin, run_text)


def _call_function(words: list[str], shell: Shell, stdin: Stream | None) -> Stream:
    source, body = shell.functions[words[0]]
    inner = shell.fork()
    del inner.functions[words[0]]
    inner.pass_arguments(words[1:])
    printed = _Walker(source, inner).block([body], stdin)
    shell.cwd = inner.cwd
    shell.forget_changes(shell.variables, inner.variables)
    return printed


class _Walker:
    def __init__(self, source: Source, shell: Shell) -> None:
        self.source, self.shell = source, shell

    def block(self, nodes: list[Node], stdin: Stream | None = None) -> Stream:
        return run_stages(stages(nodes), self.shell, stdin, self._run_in)

    def _run_in(self, stage: Stage, shell: Shell, stdin: Stream | None) -> Stream:
        return (self if shell is self.shell else _Walker(self.source, shell))._stage(stage, stdin)

    def _stage(self, stage: Stage, stdin: Stream | None) -> Stream:
        node = stage.node
        kind = node.type
        if kind in _SIMPLE:
            return self._simple(stage, kind, stdin)
        if kind == "file_redirect":  # as in `$(< FILE)`
            reading = Simple(["cat"], self._written(stage))
            self._assembler().fill(reading, (node,))
            return run_simple(reading, self.shell, stdin, run_text)
        if not stage.redirects:
            return self._compound(node, kind, stdin)
        bare = Simple([], self._written(stage))
        self._assembler().fill(bare, stage.redirects)
        printed = self._compound(node, kind, redirect_input(bare, self.shell) or stdin)
        return redirect_output(bare, self.shell, printed)

    def _compound(self, node: Node, kind: str, stdin: Stream | None) -> Stream:
        if kind in ("compound_statement", "variable_assignments", "negated_command"):
            return self.block(node.children, stdin)
        if kind == "subshell":
            return self._fork().block(node.children, stdin)
        if kind == "for_statement":
            return self._loop(node, stdin)
        if kind in _BLOCKS:
            return self._perhaps(node, stdin)
        if kind == "variable_assignment":
            self.shell.assign(*self._assembler().assignment(node))
        elif kind == "function_definition":
            name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
            if name and body:
                self.shell.functions[self.source.text(name)] = (self.source, body)
        else:
            self._assembler().run_substitutions(node)
        return SILENCE

    def _perhaps(self, node: Node, stdin: Stream | None) -> Stream:
        """Code that may run once, often or never. What it sets is not known afterwards."""
        branch, shell = self._fork(), self.shell
        branch.shell.runs = Runs.MAYBE
        printed = branch.block(node.children, stdin)
        shell.forget_changes(shell.variables, branch.shell.variables)
        shell.functions = branch.shell.functions
        shell.cwd = shell.cwd if branch.shell.cwd == shell.cwd else None
        return printed if printed.text == "" else Stream(None, printed.reads)

    def _loop(self, node: Node, stdin: Stream | None) -> Stream:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if not (variable and body):
            return self._perhaps(node, stdin)
        name, expander = self.source.text(variable), self._assembler()
        values = [field for word in node.children_by_field_name("value") for field in expander.fields(word)]
        if not 0 < len(values) <= _MOST_ROUNDS:
            values = [Unknown(f"${name}")]
        skips = re.search(r"\b(?:break|continue|exit|return)\b", self.source.text(body))
        output = SILENCE
        for value in values:
            self.shell.assign(name, [value])
            unsure = skips or isinstance(value, Unknown)
            output = output.then(self._perhaps(body, stdin) if unsure else self.block(body.children, stdin))
        return output

    def _simple(self, stage: Stage, kind: str, stdin: Stream | None) -> Stream:
        simple = Simple([], self._written(stage))
        if kind == "test_command":
            self._assembler().run_substitutions(stage.node)
            simple.words = ["test", *self.source.text(stage.node).split()[1:-1]]
            self._assembler().fill(simple, stage.redirects)
        else:
            self._assembler().fill(simple, (*stage.node.children, *stage.redirects), declares=kind != "command")
        return _run_command(simple, self.shell, stdin)

    def _written(self, stage: Stage) -> str:
        end = (stage.redirects[-1] if stage.redirects else stage.node).end_byte
        return heredocs.as_written(self.source.between(stage.node.start_byte, end), self.source.documents)

    def _assembler(self) -> Assembler:
        return Assembler(self.source, self.shell, self._substitute)

    def _substitute(self, source: Source, node: Node) -> Stream:
        inner = _Walker(source, self.shell.fork())
        inner.shell.status_hidden = True
        return inner.block(node.children)

    def _fork(self) -> "_Walker":
        return _Walker(self.source, self.shell.fork())
