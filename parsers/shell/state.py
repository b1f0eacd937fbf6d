"""What a shell remembers from one command to the next, and what flows between commands."""

from msgspec import Struct
from tree_sitter import Node

from replay.parsers import paths
from replay.parsers.file_ops import FileOp, Read, Runs
from replay.parsers.shell.argv import Unknown, like
from replay.parsers.shell.script import Command, Redirect
from replay.parsers.shell.syntax import Source


class Stream(Struct):
    """What a command prints."""

    # `Unknown` if it is known only in outline.
    text: str | None = None
    # The files whose content is in it. They count as read if it reaches the agent.
    reads: tuple[Read, ...] = ()
    # It is the lines of its one read, in order. With `verbatim`, byte for byte too.
    linewise: bool = False
    verbatim: bool = False
    producer: Command | None = None

    def then(self, other: "Stream") -> "Stream":
        if self.text == "" and not self.reads:
            return other
        if other.text == "" and not other.reads:
            return self
        text = None if self.text is None or other.text is None else _joined(self.text, other.text)
        return Stream(text, self.reads + other.reads, producer=other.producer)


SILENCE = Stream("")
# A few lines of shell can double a value until memory runs out.
LONGEST_VALUE = 2_000_000


def _joined(first: str, second: str) -> str | None:
    return like(first + second, first, second) if len(first) + len(second) <= LONGEST_VALUE else None


class Simple(Struct):
    """A simple command with its words expanded."""

    words: list[str]
    text: str
    environment: list[str] = []
    redirects: list[Redirect] = []
    # A here-document or here-string.
    document: str | None = None
    substituted: tuple[Read, ...] = ()
    # After PowerShell's `&`, which makes a command of a string.
    called: bool = False


class Trace(Struct):
    """What has been found so far, in the script and all those nested in it."""

    # The folder that it starts in.
    start: str
    # The top of its repository, if that is known.
    root: str = ""
    commands: list[Command] = []
    ops: list[FileOp] = []
    understood: bool = True
    # Nothing so far is likely to fail or to hang.
    steady: bool = True
    # An `exit` may have ended it early, with success.
    cut_short: bool = False
    steps: int = 0
    depth: int = 0
    # Characters that expansions have produced.
    expanded: int = 0


class Shell(Struct):
    trace: Trace
    cwd: str | None
    home: str
    # An array has several values.
    variables: dict[str, list[str]] = {}
    functions: dict[str, tuple[Source, Node]] = {}
    exported: tuple[str, ...] = ()
    previous: str | None = None
    pushed: tuple[str | None, ...] = ()
    wrappers: tuple[str, ...] = ()
    remote: str = ""
    runs: Runs = Runs.ALWAYS
    status_hidden: bool = False
    errexit: bool = False
    pipefail: bool = False
    # PowerShell or cmd.
    windows: bool = False
    # Something unknown was filled into its script, so even a quoted `$X` or `{}` is not literal.
    outline: bool = False

    def fork(self) -> "Shell":
        return Shell(
            self.trace, self.cwd, self.home, dict(self.variables), dict(self.functions), self.exported, self.previous,
            self.pushed, self.wrappers, self.remote, self.runs, self.status_hidden, self.errexit, self.pipefail,
            self.windows, self.outline,
        )  # fmt: skip

    def locate(self, word: str) -> str | None:
        """The path that a word names, if the text settles it."""
        if isinstance(word, Unknown) or not word or "\n" in word or "\0" in word:
            return None
        if self.outline and ("$" in word or "{}" in word):
            return None
        if self.cwd is None and not paths.is_absolute(word):
            return None
        return paths.resolve(word, self.cwd or "", self.home)

    def enter(self, word: str) -> None:
        self.previous, self.cwd = self.cwd, self.locate(word)

    def assign(self, name: str, values: list[str]) -> None:
        self.variables[name] = values

    def forget_changes(self, before: dict[str, list[str]], after: dict[str, list[str]]) -> None:
        """Code that may not have run leaves what it set unknown."""
        for name, values in after.items():
            if before.get(name) is not values and name.isidentifier():
                self.assign(name, [Unknown(f"${name}")])

    def pass_arguments(self, arguments: list[str]) -> None:
        self.variables["@"] = self.variables["*"] = arguments
        for number in range(1, 10):
            self.variables[str(number)] = arguments[number - 1 : number]
