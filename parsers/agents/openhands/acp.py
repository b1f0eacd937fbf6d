"""Calls made by another agent that OpenHands drives over the Agent Client Protocol. They have a kind, and no name."""

from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import dig, integer, optional_text, prose, table, tables, text
from replay.parsers.file_ops import Copy, Edit, FileOp, Replace, Write
from replay.parsers.results import ended
from replay.parsers.tools import Tool, changes, deletes, first_of, reads, replaces, writes

_PATH = "file_path filePath absolute_path path"
_RUN = Tool(Kind.SHELL, command="command cmd", cwd="cwd workdir dir_path")


def _diffs(arguments: Json) -> tuple[FileOp, ...]:
    """A diff's two sides may be the whole file or only the part that changes."""
    ops: list[FileOp] = []
    for diff in tables(arguments.get("diffs")):
        path, old, new = text(diff.get("path")), first_of(diff, "old_text oldText"), first_of(diff, "new_text newText")
        ops.append(Replace(path, (Edit(text(old), text(new)),)) if old else Write(path, optional_text(new)))
    return tuple(ops)


def _edit(arguments: Json) -> Tool:
    if "old_string" in arguments:
        return Tool(Kind.WRITE, ops=replaces(_PATH, "old_string", "new_string", "replace_all"))
    if "content" in arguments:
        return Tool(Kind.WRITE, ops=writes(_PATH, "content"))
    return Tool(Kind.WRITE, ops=_diffs if "diffs" in arguments else changes(_PATH))


def _move(arguments: Json) -> tuple[FileOp, ...]:
    source = text(first_of(arguments, f"source from {_PATH}"))
    return (Copy(text(first_of(arguments, "destination to new_path")), source, move=True),) if source else ()


def _unless_command(tool: Tool) -> Tool:
    """Codex gives a shell command the kind of what it seems to do."""
    return Tool(tool.kind, choose=lambda arguments: _RUN if "command" in arguments else tool)


ACP_TOOLS = {
    # A title is only for display, so a call with no command is one that could not be read.
    "acp.execute": _RUN._replace(subject="title"),
    "acp.read": _unless_command(Tool(Kind.READ, "title", ops=reads(_PATH, "offset", "limit"))),
    "acp.search": _unless_command(Tool(Kind.SEARCH, "pattern title")),
    "acp.edit": Tool(Kind.WRITE, choose=_edit),
    "acp.delete": _unless_command(Tool(Kind.WRITE, "title", ops=deletes(_PATH))),
    "acp.move": _unless_command(Tool(Kind.WRITE, "title", ops=_move)),
    "acp.fetch": Tool(Kind.WEB, "url query title"),
    **dict.fromkeys(("acp.think", "acp.switch_mode"), Tool(Kind.OTHER, "title")),
}


def acp_request(event: Json) -> tuple[str, Json]:
    """Returns the tool's name in ACP_TOOLS, and its arguments."""
    arguments = {"title": text(event.get("title"))} | table(event.get("raw_input"))
    if diffs := [block for block in tables(event.get("content")) if block.get("type") == "diff"]:
        arguments["diffs"] = diffs
    return f"acp.{text(event.get('tool_kind')) or 'other'}", arguments


def acp_outcome(call: Call, event: Json) -> Result:
    reply = event.get("raw_output")
    blocks = [block.get("content") for block in tables(event.get("content"))]
    output = prose(reply) or text(first_of(table(reply), "aggregated_output output stdout")) or prose(blocks)
    failed = event.get("status") == "failed" or event.get("is_error") is True
    return ended(call, output, failed=failed, exit_code=integer(dig(reply, "exit_code")))
