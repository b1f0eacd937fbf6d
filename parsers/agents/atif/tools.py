"""In ATIF the tools are the producer's own: known by its name if replay reads it natively, else by their arguments."""

from collections.abc import Mapping
from importlib import import_module

from replay.parsers.agents.openhands.tools import is_keystroke
from replay.parsers.agents.text_editor import COMMANDS, TEXT_EDITOR
from replay.parsers.events import Json, Kind
from replay.parsers.fields import text
from replay.parsers.tools import Tool, changes, deletes, first_of, patches, reads, replaces, todos, writes

# By `agent.name`: the module of this package that has the producer's TOOLS.
_NATIVE = {
    "claude-code": "claude_code.tools",
    "codex": "codex.tools",
    "copilot-cli": "copilot_cli.tools",
    "cursor-cli": "cursor.tools",
    "gemini-cli": "gemini_cli.tools",
    "opencode": "opencode.tools",
    "openhands": "openhands.tools",
    "openhands-sdk": "openhands.tools",
    "pi": "pi",
    "qwen-code": "gemini_cli.tools",
}
_PATH = "path file_path filePath filename notebook_path"
_COMMAND = "command cmd keystrokes"
_OLD, _NEW = "old_string old_str oldString old_text", "new_string new_str newString new_text"
_CONTENT = "content contents file_text"
_BY_VERB = {
    **dict.fromkeys(("read", "view", "open", "cat"), Tool(Kind.READ, ops=reads(_PATH, "offset", "limit"))),
    **dict.fromkeys(("delete", "remove", "rm"), Tool(Kind.WRITE, ops=deletes(_PATH))),
    **dict.fromkeys(("write", "create", "edit", "replace", "insert", "append"), Tool(Kind.WRITE, ops=changes(_PATH))),
}
_SEARCH_VERBS = {"grep", "glob", "search", "find", "ls", "list"}
_OTHERS = {
    "run_subagent": Tool(Kind.SUBAGENT, "title task"),
    **dict.fromkeys(("finish", "mark_task_complete", "submit", "think"), Tool(Kind.OTHER)),
}


def native_tools(producer: str) -> Mapping[str, Tool]:
    module = _NATIVE.get(producer)
    return import_module(f"replay.parsers.agents.{module}").TOOLS if module else {}


def guess(name: str, arguments: Json) -> Tool | None:
    words = name.lower().replace("-", "_").split("_")
    if name in _OTHERS or name.startswith("mcp__"):
        return _OTHERS.get(name)
    if text(first_of(arguments, _PATH)) and (tool := _file_tool(words, arguments)):
        return tool
    if (command := first_of(arguments, _COMMAND)) is not None:
        return Tool(Kind.OTHER, _COMMAND) if is_keystroke(command) else Tool(Kind.SHELL, "", _COMMAND, "cwd workdir")
    if text(first_of(arguments, "patch input")).startswith("*** Begin Patch"):
        return Tool(Kind.WRITE, ops=patches("patch input"))
    if "todos" in arguments:
        return Tool(Kind.PLAN, plan=todos("todos", "content"))
    if "url" in arguments or "web" in words:
        return Tool(Kind.WEB, "url query")
    return None if _SEARCH_VERBS.isdisjoint(words) else Tool(Kind.SEARCH, "pattern query path")


def _file_tool(words: list[str], arguments: Json) -> Tool | None:
    if text(arguments.get("command")) in COMMANDS:
        return TEXT_EDITOR
    if first_of(arguments, _OLD) is not None:
        return Tool(Kind.WRITE, ops=replaces(_PATH, _OLD, _NEW, "replace_all"))
    if first_of(arguments, _CONTENT) is not None and not {"write", "create", "save"}.isdisjoint(words):
        return Tool(Kind.WRITE, ops=writes(_PATH, _CONTENT))
    return next((_BY_VERB[word] for word in words if word in _BY_VERB), None)
