"""How a call ended, from the text that the model was given or from the item that the harness logged."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from replay.parsers.decoding import loads
from replay.parsers.events import Json, Kind, Result, Status
from replay.parsers.fields import integer, optional_text, prose, table, text
from replay.parsers.file_ops import Delete, FileOp, Patch, Transform, Write
from replay.parsers.patches import parse_hunks
from replay.parsers.patterns import regex

_EXIT_CODE = regex(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = regex(r"^Process running with session ID (\d{1,12})$", re.MULTILINE)
_HEADER_OPENINGS = ("Chunk ID:", "Command:", "Exit code:", "Wall time", "Process ")
_CUT_OPENINGS = ("Total output lines:", "Warning: truncated output")
_CUT_MARKS = (" truncated…", "[... omitted ", " bytes omitted ...", " output truncated for persistence ...")
# A phrase on the first line of a refusal, and who refused.
_REFUSALS = (
    ("blocked by PreToolUse hook", "hook"),
    ("rejected by user approval settings", "mode"),
    ("rejected by user", "user"),
    ("user rejected", "user"),
    ("user cancelled MCP tool call", "user"),
    ("approval request failed", "mode"),
    ("MCP tool call cancelled", "mode"),
    ("approval policy is", "mode"),
    ("blocked by policy", "rule"),
    ("rejected: ", "rule"),
    ("Rejected(", "rule"),
)
# What the first line of a tool's own error holds.
_ERRORS = ("failed", "unsupported call", "error:", "err:")
ABORTED = "aborted by user"


class Reply(NamedTuple):
    """What the model was told of a call."""

    output: str
    exit_code: int | None = None
    # Of a command that is still running.
    session: str = ""
    # There was no header, so the text is the harness speaking and not a command's output.
    bare: bool = False


def read_reply(output: str) -> Reply:
    if output.startswith('{"output"') and "metadata" in (wrapped := table(loads(output))):
        return Reply(text(wrapped.get("output")), integer(table(wrapped["metadata"]).get("exit_code")))
    if not output.startswith(_HEADER_OPENINGS):
        return Reply(output, bare=True)
    header, found, body = output.partition("\nOutput:")
    if not found:
        return Reply(output.partition("\n")[2] or output, bare=True)
    codes, running = _EXIT_CODE.findall(header), _RUNNING.findall(header)
    return Reply(body.removeprefix("\n"), int(codes[-1]) if codes else None, running[-1] if running else "")


def printed_reply(printed: str) -> Reply | None:
    """A command's result, if a script printed it as the object that it is."""
    report = table(loads(printed)) if printed.startswith("{") else {}
    code, session = integer(report.get("exit_code")), integer(report.get("session_id"))
    if (code is None and session is None) or type(report.get("output")) is not str:
        return None
    return Reply(report["output"], code, "" if session is None else str(session))


def refuser(words: str) -> str:
    first_line = words[:2000].lstrip().partition("\n")[0]
    return next((who for phrase, who in _REFUSALS if phrase in first_line), "")


def command_result(action_id: str, output: str, exit_code: int | None) -> Result:
    # Codex gives -1 to a command that it killed.
    status = Status.UNKNOWN if exit_code in (None, -1) else Status.FAILED if exit_code else Status.OK
    cut = output.startswith(_CUT_OPENINGS) or any(mark in output for mark in _CUT_MARKS)
    return Result(id=action_id, status=status, output=output, exit_code=exit_code, truncated=cut)


def reply_result(action_id: str, kind: Kind, reply: Reply) -> Result:
    words = reply.output
    if reply.exit_code is not None or reply.session:
        return command_result(action_id, words, reply.exit_code)
    if words.startswith((ABORTED, "aborted")):
        return Result(id=action_id, status=Status.UNKNOWN, output=words)
    is_data = words.startswith(("{", "["))
    if not is_data and (who := refuser(words)):
        return Result(id=action_id, status=Status.DENIED, output=words, decided_by=who)
    opening = words[:60].partition("\n")[0].lower()
    if reply.bare and not is_data and any(phrase in opening for phrase in _ERRORS):
        return Result(id=action_id, status=Status.FAILED, output=words)
    # Only an exit code or a success message shows that a command or a patch worked.
    unproven = kind is Kind.SHELL or (kind is Kind.WRITE and not words.startswith("Success"))
    return Result(id=action_id, status=Status.UNKNOWN if unproven else Status.OK, output=words)


def execution_result(item: Json) -> Result:
    output = text(item.get("aggregated_output")) or text(item.get("stdout")) + text(item.get("stderr"))
    code, state = integer(item.get("exit_code")), item.get("status")
    if state == "declined" or (state == "failed" and code is None):
        return Result(status=Status.DENIED, output=output, decided_by="user" if state == "declined" else "mode")
    return command_result("", output, code)


def patch_result(item: Json) -> Result:
    output, state = text(item.get("stdout")) + text(item.get("stderr")), item.get("status")
    if state == "declined":
        return Result(status=Status.DENIED, output=output, decided_by=refuser(output) or "user")
    if state == "completed" or (state is None and item.get("success") is True):
        return Result(status=Status.OK, output=output, ops=tuple(file_changes(item)) or None)
    return Result(status=Status.FAILED, output=output)


def file_changes(item: Json) -> Iterator[FileOp]:
    for path, entry in table(item.get("changes")).items():
        change = table(entry)
        kind, content = change.get("type"), optional_text(change.get("content"))
        hunks, target = parse_hunks(text(change.get("unified_diff"))), text(change.get("move_path"))
        if kind == "add":
            yield Write(path, content)
        elif kind == "delete":
            yield Delete(path, before=content)
        elif hunks or target or change.get("unified_diff") == "":
            yield Patch(path, hunks, target or None)
        else:
            yield Transform(path)


def mcp_result(item: Json) -> Result:
    outcome = table(item.get("result"))
    answer = table(outcome.get("Ok")) or outcome
    error = text(outcome.get("Err")) or text(table(item.get("error")).get("message"))
    if error and (who := refuser(error)):
        return Result(status=Status.DENIED, output=error, decided_by=who)
    failed = error or item.get("status") == "failed" or answer.get("isError") is True
    return Result(status=Status.FAILED if failed else Status.OK, output=error or prose(answer.get("content")))
