"""Command text to simple commands, and their reads, writes and deletes. Nothing here runs anything."""

from replay.parsers.file_ops import Read, Runs
from replay.parsers.shell.running import run_windows_text
from replay.parsers.shell.script import Purpose, Script
from replay.parsers.shell.state import Shell, Stream, Trace
from replay.parsers.shell.walking import run_text
from replay.parsers.shell.windows.scripts import is_windows_script

__all__ = ["analyse"]


def analyse(text: str, cwd: str, home: str = "~", root: str = "") -> Script:
    """What `text` would do if run in `cwd`, in the repository at `root`."""
    trace = Trace(cwd, root)
    shell = Shell(trace, cwd, home)
    output = run_windows_text(text, shell, run_text) if is_windows_script(text, cwd) else run_text(text, shell)
    shown = {id(read) for read in output.reads}
    ops = tuple(op for op in trace.ops if not isinstance(op, Read) or id(op) in shown)
    if not trace.understood or len(trace.commands) == 1:
        # A lone command's failure is its own, so it may have done nothing.
        for op in ops:
            op.runs = Runs.MAYBE if not trace.understood else Runs.ON_SUCCESS if op.runs is Runs.ALWAYS else op.runs
    opaque = not trace.understood or any(command.opaque for command in trace.commands)
    prints = _printed(output, trace) if output.verbatim and len(ops) == 1 else None
    return Script(tuple(trace.commands), ops, opaque, trace.understood, prints, shell.cwd)


def _printed(output: Stream, trace: Trace) -> Read | None:
    """Other work may print errors beside the file, and a hidden failure may print nothing else."""
    alone = trace.understood and all(command.purpose is Purpose.LOOK for command in trace.commands)
    return output.reads[0] if alone and output.producer and not output.producer.status_hidden else None
