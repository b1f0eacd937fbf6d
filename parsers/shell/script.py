"""A command line, taken apart."""

from enum import StrEnum
from typing import NamedTuple, Protocol

from msgspec import Struct

from replay.parsers.file_ops import FileOp, Read, Runs


class Purpose(StrEnum):
    """What a simple command is for, as far as its words tell."""

    # Shows things and changes nothing: ls, cat, grep, git log, echo, cd, sleep, `--version`.
    LOOK = "look"
    TEST = "test"
    BUILD = "build"
    # Linters, type checkers, and formatters that only check.
    LINT = "lint"
    FORMAT = "format"
    # A package manager installing, adding, removing or updating.
    INSTALL = "install"
    # Changes the files that it names: rm, mv, sed -i, tee, mkdir, chmod.
    FILES = "files"
    # Git changing the local repository: add, commit, checkout, stash, rebase, fetch.
    GIT = "git"
    # Reaches beyond the work tree: the network, a database, a container, a cloud, git push, other processes.
    OUTSIDE = "outside"
    # A script, inline code, a code generator or a program that no table lists.
    RUN = "run"


CHECKS = (Purpose.TEST, Purpose.BUILD, Purpose.LINT)


class Redirect(NamedTuple):
    operator: str
    target: str


class Stored(Protocol):
    """Text that has been put away, and is fetched when it is asked for."""

    @property
    def text(self) -> str: ...


class Command(Struct):
    """A simple command with its wrappers taken off: `sudo -u x env A=1 rm -r y` is `rm -r y`."""

    # Quotes removed and the script's own variables filled in. Unknown expansions stay as written.
    argv: tuple[str, ...]
    # The base name of argv[0]. Empty for a bare redirection.
    program: str
    # Resolved; None after a `cd` to somewhere unknown.
    cwd: str | None
    purpose: Purpose = Purpose.RUN
    # As written, for quoting.
    text: str = ""
    # Outermost first: "sudo", "xargs", "find", "ssh", "npx".
    wrappers: tuple[str, ...] = ()
    # The host, container or pod that it runs in, where paths are not ours.
    remote: str = ""
    # NAME=value pairs set for it.
    environment: tuple[str, ...] = ()
    redirects: tuple[Redirect, ...] = ()
    # Known input: a here-document, a here-string or a piped `echo`.
    given: str | Stored | None = None
    # The stage that pipes into it, or the `find` that hands it arguments.
    fed_by: "Command | None" = None
    # A pipe, `;` or `||` after it keeps its failure out of the call's exit code.
    status_hidden: bool = False
    # What has to be true of the call for it to have been started.
    runs: Runs = Runs.ALWAYS
    # May write or delete files that its words do not name.
    opaque: bool = False

    @property
    def stdin(self) -> str | None:
        return self.given if self.given is None or isinstance(self.given, str) else self.given.text


class Script(Struct):
    # In the order they run, those inside substitutions, loops and `bash -c` included.
    commands: tuple[Command, ...] = ()
    # In the order they happen, with resolved paths.
    ops: tuple[FileOp, ...] = ()
    opaque: bool = False
    # False when some of the text could not be parsed or was past the size limit.
    understood: bool = True
    # The one of `ops` whose text is the script's entire output, byte for byte, as with `cat FILE`.
    prints: Read | None = None
    # Where the shell is left.
    cwd: str | None = None
