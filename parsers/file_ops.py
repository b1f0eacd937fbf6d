"""What a call does to files, in the same terms for edit tools and shell commands.

Paths are text as the log gives them; the session resolves them. Content is None where the log does not hold it.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct


class Runs(Enum):
    """What has to be true of the call for one of its operations to have happened."""

    ON_SUCCESS = auto()
    # First in its command line, so a later failure or a kill does not undo it.
    ALWAYS = auto()
    # Behind a condition that the call's outcome does not reveal.
    MAYBE = auto()


class Hunk(NamedTuple):
    """Lines that start with ' ', '-' or '+' and carry their own line ending, if they have one."""

    lines: tuple[str, ...]
    # 1-based, or None in patch syntaxes that locate a hunk by its context.
    old_start: int | None = None
    new_start: int | None = None
    # A line that comes somewhere before the hunk.
    anchor: str = ""
    at_end: bool = False


class Edit(NamedTuple):
    old: str
    new: str
    everywhere: bool = False


class _Circumstances(Struct, kw_only=True):
    runs: Runs = Runs.ON_SUCCESS
    # The whole file just before, as logged. Agents may have dropped its BOM and carriage returns.
    before: str | None = None


class FileOp(_Circumstances):
    path: str


class Read(FileOp):
    """The agent was shown the file, or part of it."""

    # First and last line shown, 1-based; a negative first line counts from the end. None is the whole file.
    lines: tuple[int, int] | None = None
    # Only lines that a pattern or a diff selected were shown.
    excerpt: bool = False
    # The text shown, without line numbers. None unless it is the file's present text, uncut.
    content: str | None = None


class Write(FileOp):
    content: str | None = None
    append: bool = False
    existed: bool | None = None


class Replace(FileOp):
    edits: tuple[Edit, ...] = ()
    # The agent's own rendering of the change: good for line numbers, but whitespace may be altered.
    shown: tuple[Hunk, ...] = ()


class Patch(FileOp):
    hunks: tuple[Hunk, ...] = ()
    move_to: str | None = None
    # The tool writes its own copy of the context lines over the file's, whitespace and line endings included.
    rewrites_context: bool = False
    adds_final_newline: bool = False


class Transform(FileOp):
    """An edit in place whose result follows from the old text, such as `sed -i`. None: it cannot be worked out."""

    apply: Callable[[str], str | None] | None = None


class Delete(FileOp):
    """A file, or with `recursive` whatever is at the path."""

    recursive: bool = False


class Copy(FileOp):
    """`path` is the target. Either may be a folder."""

    source: str = ""
    move: bool = False


class Restore(FileOp):
    """Git put back a file or folder, from a revision or else from the index."""

    revision: str | None = None
    # `path` is only where the command ran: every tracked file was put back, as by `git reset --hard`.
    whole_tree: bool = False
