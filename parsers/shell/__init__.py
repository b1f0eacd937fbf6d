"""Command text to simple commands, and their reads, writes and deletes. Nothing here runs anything."""

from collections.abc import Sequence
from operator import attrgetter

from replay.parsers.file_ops import FileOp, Read, Runs
from replay.parsers.shell.running import run_windows_text
from replay.parsers.shell.script import Purpose, Script
from replay.parsers.shell.state import Shell, Stream, Trace
from replay.parsers.shell.syntax import parse
from replay.parsers.shell.walking import run_parsed, run_text
from replay.parsers.shell.windows.scripts import is_windows_script

__all__ = ["analyse", "analyse_all"]

# A tree takes some hundred times the memory of its text.
_PARSED_TOGETHER = 32
_is_opaque = attrgetter("opaque")


def analyse(text: str, cwd: str, home: str = "~", root: str = "") -> Script:
    """What `text` would do if run in `cwd`, in the repository at `root`."""
    return analyse_all([(text, cwd)], home, root)[0]


def analyse_all(calls: Sequence[tuple[str, str]], home: str, root: str) -> list[Script]:
    """For each text and its folder. Parsing many in a row keeps the grammar in the processor's cache."""
    scripts = []
    for start in range(0, len(calls), _PARSED_TOGETHER):
        some = calls[start : start + _PARSED_TOGETHER]
        sources = [None if is_windows_script(text, cwd) else parse(text) for text, cwd in some]
        for (text, cwd), source in zip(some, sources, strict=True):
            shell = Shell(Trace(cwd, root), cwd, home)
            output = run_parsed(source, shell) if source else run_windows_text(text, shell, run_text)
            scripts.append(_script(output, shell))
    return scripts


def _script(output: Stream, shell: Shell) -> Script:
    trace = shell.trace
    ops: tuple[FileOp, ...] = ()
    if trace.ops:
        shown = set(map(id, output.reads))
        ops = tuple([op for op in trace.ops if not isinstance(op, Read) or id(op) in shown])
    if not trace.understood or len(trace.commands) == 1:
        # A lone command's failure is its own, so it may have done nothing.
        for op in ops:
            op.runs = Runs.MAYBE if not trace.understood else Runs.ON_SUCCESS if op.runs is Runs.ALWAYS else op.runs
    opaque = not trace.understood or any(map(_is_opaque, trace.commands))
    prints = _printed(output, trace) if output.verbatim and len(ops) == 1 else None
    return Script(tuple(trace.commands), ops, opaque, trace.understood, prints, shell.cwd)


def _printed(output: Stream, trace: Trace) -> Read | None:
    """Other work may print errors beside the file, and a hidden failure may print nothing else."""
    alone = trace.understood and all(command.purpose is Purpose.LOOK for command in trace.commands)
    return output.reads[0] if alone and output.producer and not output.producer.status_hidden else None
