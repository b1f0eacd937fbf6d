"""One run of one program, and the terms in which its effects are recorded."""

from collections.abc import Callable, Iterable, Sequence

from replay.parsers.file_ops import Copy, Delete, FileOp, Patch, Read, Runs, Transform, Write
from replay.parsers.shell.argv import Unknown
from replay.parsers.shell.script import Command, Purpose
from replay.parsers.shell.state import SILENCE, Shell, Stream

_DEVICES = ("/dev/", "/proc/", "/sys/")


class Invocation:
    __slots__ = ("arguments", "command", "shell", "spawned", "stdin", "stdout", "substituted")

    def __init__(self, command: Command, shell: Shell, stdin: Stream | None, substituted: tuple[Read, ...]) -> None:
        self.command, self.shell, self.stdin = command, shell, stdin
        self.arguments = command.argv[1:]
        # Files whose content is among the arguments.
        self.substituted = substituted
        self.stdout = Stream()
        # Shell scripts that it starts, each with the shell that it starts in.
        self.spawned: tuple[tuple[str, Shell], ...] = ()

    def does(self, purpose: Purpose, *, opaque: bool = False, quietly: bool = False) -> None:
        self.command.purpose = purpose
        self.command.opaque |= opaque and not self.shell.remote
        if quietly:
            self.stdout = SILENCE

    def inputs(self, words: Sequence[str]) -> Stream:
        """The named files one after another, or standard input if there are none."""
        if not words or (len(words) == 1 and words[0] == "-"):
            return self.stdin or Stream()
        reads = self.substituted if self.substituted and any(word.startswith("<(") for word in words) else ()
        for word in words:
            if word == "-":
                reads += self.stdin.reads if self.stdin else ()
            elif (path := self._file(word)) is not None:
                reads += (read := Read(path),)
                self.record(read)
        alone = len(words) == len(reads) == 1 and not words[0].startswith("<(")
        return Stream(None, reads, linewise=alone, verbatim=alone)

    def shows(self, source: Stream, *, excerpt: bool = False) -> None:
        """It prints what is in `source`, in some other form."""
        for read in source.reads:
            read.excerpt |= excerpt
        self.stdout = Stream(None, source.reads)

    def write(self, word: str, content: str | None = None, *, append: bool = False) -> None:
        if path := self.target(word):
            self.record(Write(path, content=None if isinstance(content, Unknown) else content, append=append))

    def save(self, word: str, stream: Stream, *, append: bool = False) -> None:
        whole = stream.verbatim and stream.reads[0].lines is None and not append
        if not whole:
            self.write(word, stream.text, append=append)
        elif (path := self.target(word)) and path != stream.reads[0].path:
            self.record(Copy(path, source=stream.reads[0].path))
        elif path:
            self.write(word)

    def transform(self, word: str, apply: Callable[[str], str | None] | None = None) -> None:
        if path := self.target(word):
            self.record(Transform(path, apply=apply))

    def delete(self, word: str, *, recursive: bool = False) -> None:
        if path := self.target(word):
            self.record(Delete(path, recursive=recursive))

    def copy(self, source: str, target: str, *, move: bool = False) -> None:
        origin = self.target(source) if move else self._file(source)
        if origin is None:
            self.write(target, "" if source == "/dev/null" else None)
        elif (path := self.target(target)) is None:
            if move:
                self.delete(source, recursive=True)
        elif path != origin:
            self.record(Copy(path, source=origin, move=move))

    def apply(self, ops: Iterable[FileOp]) -> None:
        """Take in operations whose paths are still as written."""
        for op in ops:
            if path := self.target(op.path):
                op.path = path
                if isinstance(op, Patch) and op.move_to:
                    op.move_to = self.target(op.move_to)
                elif isinstance(op, Copy):
                    op.source = self.target(op.source) or op.source
                self.record(op)

    def target(self, word: str) -> str | None:
        """The path of a file that it changes. If the word does not settle that, the command is opaque."""
        if self.shell.remote or word.startswith(">("):
            return None
        path = self.shell.locate(word)
        self.command.opaque |= path is None
        return None if path is None or path.startswith(_DEVICES) else path

    def record(self, op: FileOp) -> None:
        runs = Runs.MAYBE if self.shell.trace.cut_short else self.shell.runs
        op.runs = Runs.ON_SUCCESS if runs is Runs.ALWAYS and not self.shell.trace.steady else runs
        self.shell.trace.ops.append(op)

    def _file(self, word: str) -> str | None:
        path = None if self.shell.remote else self.shell.locate(word)
        return None if path is None or path.startswith(_DEVICES) else path


Handler = Callable[[Invocation], None]
