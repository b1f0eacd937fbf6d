"""The vocabulary that all agents share.

An event that repeats the `id` of an earlier one revises it, so formats that rewrite their records and logs that
repeat their history need nothing special.
"""

from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from replay.parsers.file_ops import FileOp

Json = dict[str, Any]


class Kind(StrEnum):
    READ = "read"
    SEARCH = "search"
    WRITE = "write"
    SHELL = "shell"
    PLAN = "plan"
    WEB = "web"
    SUBAGENT = "subagent"
    OTHER = "other"


class Status(StrEnum):
    OK = "ok"
    FAILED = "failed"
    DENIED = "denied"
    UNKNOWN = "unknown"


class Gap(StrEnum):
    """Something that a log format cannot record."""

    PROMPTS = "prompts"
    RESULTS = "results"
    OUTPUT = "output"
    EXIT_CODES = "exit-codes"
    DENIALS = "denials"
    EARLIER_CONTENT = "earlier-content"
    TIMES = "times"
    TOKENS = "tokens"


class Milestone(StrEnum):
    COMPACTION = "compaction"
    REWIND = "rewind"
    # The user stopped the agent.
    INTERRUPT = "interrupt"
    # Quota, context, a timeout or an API error stopped it.
    CUT_OFF = "cut-off"
    # The agent handed control back. Not every format says so.
    TURN_END = "turn-end"


class Raw(Protocol):
    """A handle on the record that an event came from."""

    def read(self) -> bytes: ...


class PlanItem(NamedTuple):
    text: str
    # "pending", "active" or "done"
    state: str = "pending"


class Event(Struct, kw_only=True):
    # The same whenever this record is read, in any copy of the log, and unique within its session.
    id: str = ""
    # Seconds since the epoch.
    time: float | None = None
    # Empty for the main agent, otherwise the subagent's id.
    thread: str = ""
    raw: Raw | None = None


class Setting(Event, kw_only=True):
    """Facts about the session from here on. None leaves a fact as it was."""

    session_id: str | None = None
    version: str | None = None
    model: str | None = None
    cwd: str | None = None
    branch: str | None = None
    start_commit: str | None = None
    permission_mode: str | None = None
    # Sandbox, reasoning effort and the like.
    options: dict[str, str] | None = None


class Prompt(Event, kw_only=True):
    """What a person typed; on a subagent's thread, the task that its parent gave it."""

    text: str
    # Files that were attached by path, for the agent to read.
    files: tuple[str, ...] = ()
    # Typed while the agent worked, so the request before it still stands.
    mid_turn: bool = False


class Handover(Event, kw_only=True):
    """The body of a command or a skill that the last prompt invoked."""

    name: str
    text: str


class Message(Event, kw_only=True):
    """The agent's visible text."""

    text: str


class Reasoning(Event, kw_only=True):
    text: str


class Instructions(Event, kw_only=True):
    """A project's standing instructions, such as CLAUDE.md, as they were given to the agent."""

    name: str
    text: str


class Attachment(Event, kw_only=True):
    """A file that the harness showed the agent without a call, such as one that the user mentioned with @."""

    op: FileOp
    # What was shown, where the log holds it but not as the file's exact text.
    shown: str = ""


class Call(Event, kw_only=True):
    """One action, as issued."""

    # The model's call. Several actions share it when one call holds them all.
    call_id: str
    # MCP tools are named mcp__<server>__<tool>, whatever the agent calls them.
    tool: str
    kind: Kind
    arguments: Json = {}
    # What it is aimed at, when that is neither a command nor a file: a pattern, a URL, a subagent's job.
    subject: str = ""
    # Shell text. None on a shell call means that the log does not let it be read.
    command: str | None = None
    cwd: str | None = None
    ops: tuple[FileOp, ...] = ()
    # The whole todo list after this call.
    plan: tuple[PlanItem, ...] | None = None
    # Words that the call itself puts to the user: a plan to approve, or a question.
    proposal: str = ""
    background: bool = False
    # False for a tool that its parser has no entry for.
    known: bool = True
    # The user ran it, with the agent's `!` prefix or the like.
    by_user: bool = False

    @property
    def mentions(self) -> list[str]:
        """Its files, and the words at the start of its command that look like files. A quick guess."""
        words = [word.strip("'\"") for word in (self.command or "")[:500].split()]
        return [op.path for op in self.ops] + [word for word in words if "." in word]


class Result(Event, kw_only=True):
    """How the call with the same `id` ended. A command that was stopped while it ran is UNKNOWN, not DENIED."""

    status: Status
    output: str = ""
    exit_code: int | None = None
    # Takes the place of the call's own operations when the result knows more. On a shell call, these are changes
    # that the agent measured, and they outrank what the command's text implies.
    ops: tuple[FileOp, ...] | None = None
    # The plan or question, if only the result holds it. Status OK on a call with a proposal means approved or answered.
    proposal: str = ""
    # What the user replied to a proposal, or said when refusing the call.
    answer: str = ""
    # Who allowed or denied it, where logged: "user", "rule", "hook" or "mode".
    decided_by: str = ""
    # `output` is not all that the command printed.
    truncated: bool = False
    # False if the agent trims or rewraps output, so that what `cat` printed is not the file's exact text.
    verbatim: bool = True


class Spawn(Event, kw_only=True):
    """Ties the subagent on `thread` to the action that started it."""

    action_id: str
    label: str = ""


class Mark(Event, kw_only=True):
    milestone: Milestone
    text: str = ""
    # For a rewind: the ids of the events that it abandoned.
    abandoned: tuple[str, ...] = ()


class Usage(Event, kw_only=True):
    """Tokens. The last figures for each `id` count, so a running total keeps one id."""

    # Without `cached`.
    input: int
    output: int
    cached: int = 0


class Notice(Event, kw_only=True):
    """Something that could not be read or checked."""

    # "damaged", "missing" (a file that the log refers to), "unknown-record", "incomplete" or "other-sessions".
    kind: str
    message: str
