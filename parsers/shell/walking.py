"""Follows a script's control flow without running any of it."""

import re

from tree_sitter import Node

from replay.parsers.file_ops import Runs
from replay.parsers.shell import heredocs
from replay.parsers.shell.argv import Unknown
from replay.parsers.shell.assembling import Assembler
from replay.parsers.shell.running import redirect_input, redirect_output, run_simple
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import SILENCE, Shell, Simple, Stream
from replay.parsers.shell.syntax import Source, Stage, parse, stages
from replay.parsers.shell.words import plain_words

_MOST_STEPS = 3_000
_DEEPEST = 40
_MOST_ROUNDS = 64
_SIMPLE = frozenset({"command", "declaration_command", "unset_command", "redirected_statement", "test_command"})
_BRANCHES = frozenset({"do_group", "elif_clause", "else_clause", "case_item"})
_BLOCKS = _BRANCHES | {"if_statement", "while_statement", "case_statement", "c_style_for_statement", "ERROR"}


def run_text(text: str, shell: Shell, stdin: Stream | None = None) -> Stream:
    """Follow `text` in `shell`, and return what it prints."""
    source = parse(text)
    shell.trace.understood &= source.sound
    return _Walker(source, shell).block([source.root], stdin)


class _Walker:
    def __init__(self, source: Source, shell: Shell) -> None:
        self.source, self.shell = source, shell

    def block(self, nodes: list[Node], stdin: Stream | None = None) -> Stream:
        trace = self.shell.trace
        if trace.depth >= _DEEPEST:
            trace.understood = False
            return Stream()
        trace.depth += 1
        output, chain, flat = SILENCE, [], stages(nodes)
        for stage in flat:
            chain.append(stage)
            if stage.then in (";", "&") or stage is flat[-1]:
                output = output.then(self._chain(chain, stdin, last=stage is flat[-1]))
                chain = []
        trace.depth -= 1
        return output

    def _chain(self, chain: list[Stage], stdin: Stream | None, *, last: bool) -> Stream:
        """Pipelines joined by `&&` and `||`."""
        shell = self.shell
        runs, hidden = shell.runs, shell.status_hidden
        lost = hidden or chain[-1].then == "&" or not (last or shell.errexit)
        fallbacks = sum(stage.then == "||" for stage in chain)
        output, pipeline, start, certain = SILENCE, [], len(shell.trace.commands), None
        for stage in chain:
            pipeline.append(stage)
            if stage.then == "|" and stage is not chain[-1]:
                continue
            shell.status_hidden = lost or fallbacks > 0
            printed, pipeline = self._pipeline(pipeline, stdin), []
            output = output.then(printed if shell.runs is runs or printed.text == "" else Stream(None, printed.reads))
            if stage.then == "||":
                shell.runs, fallbacks, certain = Runs.MAYBE, fallbacks - 1, certain or shell.fork()
            elif stage.then == "&&" and shell.runs is not Runs.MAYBE and self._may_fail(start):
                shell.runs = Runs.MAYBE if hidden or fallbacks or not last else Runs.ON_SUCCESS
        if certain:
            shell.forget_changes(certain.variables, shell.variables)
            shell.cwd = shell.cwd if shell.cwd == certain.cwd else None
        shell.runs, shell.status_hidden = runs, hidden
        return output

    def _pipeline(self, pipeline: list[Stage], stdin: Stream | None) -> Stream:
        if len(pipeline) == 1 and pipeline[0].then != "&":
            return self._stage(pipeline[0], stdin)
        inner = self._fork()
        for stage in pipeline:
            inner.shell.status_hidden = self.shell.status_hidden or not (stage is pipeline[-1] or self.shell.pipefail)
            stdin = inner._stage(stage, stdin)
        return stdin or SILENCE

    def _may_fail(self, start: int) -> bool:
        """Whether any command since `start` is one that is run to find something out."""
        return any(
            command.purpose is not Purpose.FILES and command.program not in ("cd", "echo", "printf", "export", "cat")
            for command in self.shell.trace.commands[start:]
        )

    def _stage(self, stage: Stage, stdin: Stream | None) -> Stream:
        trace, node = self.shell.trace, stage.node
        trace.steps += 1
        if trace.steps > _MOST_STEPS:
            trace.understood = False
            return Stream()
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
        if kind == "command" and (words := plain_words(simple.text)):
            simple.words = words
        elif kind == "test_command":
            self._assembler().run_substitutions(stage.node)
            simple.words = ["test", *self.source.text(stage.node).split()[1:-1]]
            self._assembler().fill(simple, stage.redirects)
        else:
            self._assembler().fill(simple, (*stage.node.children, *stage.redirects), declares=kind != "command")
        if self.shell.functions and simple.words and simple.words[0] in self.shell.functions:
            return redirect_output(simple, self.shell, self._call(simple.words, stdin))
        return run_simple(simple, self.shell, stdin, run_text)

    def _call(self, words: list[str], stdin: Stream | None) -> Stream:
        source, body = self.shell.functions[words[0]]
        inner = self.shell.fork()
        del inner.functions[words[0]]
        inner.pass_arguments(words[1:])
        printed = _Walker(source, inner).block([body], stdin)
        self.shell.cwd = inner.cwd
        self.shell.forget_changes(self.shell.variables, inner.variables)
        return printed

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
