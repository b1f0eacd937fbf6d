"""Results in the shared terms, and what they add to a call's file operations."""

from collections.abc import Callable

from msgspec.structs import replace

from replay.parsers.events import Call, Kind, Result, Status
from replay.parsers.file_ops import Edit, FileOp, Read, Replace, Write
from replay.parsers.patches import parse_hunks

Ops = tuple[FileOp, ...] | None


def ended(
    call: Call, output: str, *, failed: bool = False, exit_code: int | None = None, verbatim: bool = False
) -> Result:
    """An exit code outranks the agent's own verdict. A negative one is for a command that was stopped or still runs."""
    if exit_code is not None and exit_code < 0:
        return unfinished(call, output)
    status = Status.FAILED if (failed if exit_code is None else exit_code) else Status.OK
    if call.background and status is Status.OK and call.kind is Kind.SHELL:
        return unfinished(call, output)
    return Result(id=call.id, status=status, output=output, exit_code=exit_code, thread=call.thread, verbatim=verbatim)


def denied(call: Call, output: str, by: str = "", reason: str = "") -> Result:
    """`reason` is what the user typed with their refusal."""
    return Result(
        id=call.id, status=Status.DENIED, output=output, decided_by=by, answer=reason.strip(), thread=call.thread
    )


def unfinished(call: Call, output: str = "") -> Result:
    """It may have done some or all of its work."""
    return Result(id=call.id, status=Status.UNKNOWN, output=output, thread=call.thread)


def measured(result: Result, call: Call, measure: Callable[[FileOp], Ops]) -> Result:
    """`result`, with what `measure` finds out about the one file that a successful call named."""
    if result.status is Status.OK and len(call.ops) == 1:
        result.ops = measure(call.ops[0])
    return result


def rewritten(op: FileOp, before: str | None, after: str | None) -> Ops:
    """A change for which the agent logged the whole file. `before` is None or empty if the file is new."""
    if after is None or isinstance(op, Read):
        return None
    if not before:
        return (Write(op.path, after, existed=None if before == "" else False),)
    if isinstance(op, Write):
        return (Write(op.path, after, existed=True, before=before),)
    # Tools that match loosely, or let the user amend an edit, do not always do what their arguments say.
    edits = op.edits if isinstance(op, Replace) else ()
    as_asked = len(edits) == 1 and before.replace(edits[0].old, edits[0].new, 1) == after
    return (Replace(op.path, edits if as_asked else (Edit(before, after),), before=before),)


def with_diff(op: FileOp, diff: str) -> Ops:
    """An edit, with the line numbers of the agent's own diff."""
    return (replace(op, shown=parse_hunks(diff)),) if isinstance(op, Replace) and diff else None
