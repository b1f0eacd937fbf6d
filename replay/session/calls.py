"""Fills in an action from its call and its result."""

import orjson
from msgspec.structs import replace

from replay.parsers.events import Call, Kind, Result, Status
from replay.parsers.file_ops import Copy, Delete, FileOp, Patch, Read, Restore, Write
from replay.parsers.shell.script import Script
from replay.session.places import Places
from replay.session.spool import Spool
from replay.session.steps import Action


def take_call(
    action: Action, call: Call, cwd: str, script: Script | None, places: Places, spool: Spool
) -> list[FileOp]:
    """Returns the file operations that the call sets out to do. `script` is its command, analysed in `cwd`."""
    action.call_id, action.tool, action.kind, action.known = call.call_id, call.tool, call.kind, call.known
    action.subject, action.background, action.by_user = call.subject, call.background, call.by_user
    action.command_body = None if call.command is None else spool.put(call.command)
    action.plan, action.proposal = call.plan, call.proposal
    action.cwd = cwd
    arguments = _arguments_json(call)
    action.arguments_json = spool.put(arguments.decode(), arguments)
    ops = call.ops
    if script:
        ops += script.ops
        _take_script(action, script, spool)
        places.follow(script.commands)
    action.opaque = action.script.opaque if action.script else call.kind is Kind.SHELL
    return _name_files(action, places.locate_ops(ops, action.cwd))


def take_result(action: Action, result: Result, planned: list[FileOp], places: Places, spool: Spool) -> list[FileOp]:
    """Returns the file operations, revised by what the result shows."""
    action.answered, action.status, action.exit_code = True, result.status, result.exit_code
    action.answered_at = result.time
    action.output, action.truncated = spool.put(result.output), result.truncated
    action.answer, action.decided_by, action.result_raw = result.answer, result.decided_by, result.raw
    action.proposal = result.proposal or action.proposal
    ops = planned
    if (
        action.script
        and action.script.prints
        and result.status is Status.OK
        and result.verbatim
        and not action.through_mcp
        and not result.truncated
    ):
        printed = places.locate(action.script.prints.path, action.cwd)
        ops = [replace(op, content=result.output) if isinstance(op, Read) and op.path == printed else op for op in ops]
    if result.ops is None:
        return ops
    measured = places.locate_ops(result.ops, action.cwd)
    if action.script:
        # The text is byte-exact about what it writes; measured hunks fill in the files that it does not explain.
        explained = {op.path for op in ops if _is_self_evident(op)} | {op.source for op in ops if isinstance(op, Copy)}
        measured = [op for op in measured if op.path not in explained]
        replaced = {op.path for op in measured}
        measured = [op for op in ops if isinstance(op, Read) or op.path not in replaced] + measured
    return _name_files(action, measured)


def _take_script(action: Action, script: Script, spool: Spool) -> None:
    """A here-document can hold a whole file, and memory is to follow the number of steps."""
    action.script, action.commands = script, script.commands
    for command in script.commands:
        if isinstance(command.given, str):
            command.given = spool.put(command.given)
    if ops := script.ops:
        action.script = replace(script, ops=())
        action.moves = tuple([op for op in ops if isinstance(op, Copy) and op.move])
        action.typed = tuple([(op.path, spool.put(op.content)) for op in ops if isinstance(op, Write) and op.content])


def _arguments_json(call: Call) -> bytes:
    try:
        return orjson.dumps(call.arguments)
    except orjson.JSONEncodeError as error:
        return orjson.dumps({"not shown": f"{error}; see the raw log entry"})


def _is_self_evident(op: FileOp) -> bool:
    if isinstance(op, Read):
        return False
    return isinstance(op, Copy | Delete) or any(getattr(op, name, None) is not None for name in ("content", "apply"))


def _name_files(action: Action, ops: list[FileOp]) -> list[FileOp]:
    if not ops:
        action.reads = action.writes = action.deletes = ()
        return ops
    reads: dict[str, None] = {}
    writes: dict[str, None] = {}
    deletes: dict[str, None] = {}
    for op in ops:
        match op:
            case Read():
                reads[op.path] = None
            case Delete():
                deletes[op.path] = None
            case Copy(move=True):
                writes[op.path] = deletes[op.source] = None
            case Patch(move_to=str(target)):
                writes[target] = deletes[op.path] = None
            case Restore(whole_tree=True):
                pass
            case _:
                writes[op.path] = None
    action.reads, action.writes, action.deletes = tuple(reads), tuple(writes), tuple(deletes)
    return ops
