"""Cursor's tools, under the names that models call them by and the names that the CLI's stream gives them."""

from replay.parsers.agents.chat import Chat, as_arguments
from replay.parsers.events import Call, Json, Kind, PlanItem
from replay.parsers.fields import tables, text
from replay.parsers.sources.base import Source
from replay.parsers.tools import (
    Tool,
    changes,
    deletes,
    first_of,
    make_call,
    patches,
    plan_item,
    reads,
    replaces,
    words_of,
    writes,
)

_PATH = "path file_path target_file"
_TODO_TOOLS = ("TodoWrite", "updateTodos")
_MCP_TOOLS = ("CallMcpTool", "mcp")
_SEARCHES = (
    "Grep", "rg", "Glob", "LS", "SemanticSearch", "ReadLints", "grep", "glob", "ls", "semSearch", "readLints",
)  # fmt: skip
_HOUSEKEEPING = (
    "Await", "AwaitShell", "FetchMcpResource", "GetMcpTools", "ListMcpResources", "SwitchMode", "UpdateCurrentStep",
    "await", "getMcpTools", "listMcpResources", "readMcpResource", "readTodos", "switchMode",
)  # fmt: skip


def _questions(arguments: Json) -> str:
    return "\n".join(text(first_of(each, "prompt question")) for each in tables(arguments.get("questions")))


_NAMED_ALIKE = (
    (("Shell", "shell"), Tool(Kind.SHELL, command="command", cwd="working_directory workingDirectory")),
    (("Read", "ReadFile", "read"), Tool(Kind.READ, ops=reads(_PATH, "offset", "limit"))),
    (("Write", "write"), Tool(Kind.WRITE, ops=writes(_PATH, "contents content fileText"))),
    (("StrReplace",), Tool(Kind.WRITE, ops=replaces(_PATH, "old_string", "new_string", "replace_all"))),
    (("EditNotebook", "edit"), Tool(Kind.WRITE, ops=changes("target_notebook path"))),
    (("Delete", "delete"), Tool(Kind.WRITE, ops=deletes(_PATH))),
    (("ApplyPatch",), Tool(Kind.WRITE, ops=patches("input patch"))),
    (("WebSearch", "WebFetch", "webSearch", "webFetch"), Tool(Kind.WEB, "url search_term searchTerm")),
    (("Task", "Subagent", "task"), Tool(Kind.SUBAGENT, "description subagent_type")),
    (("CreatePlan", "createPlan"), Tool(Kind.PLAN, proposal=words_of("plan"))),
    (("AskQuestion", "askQuestion"), Tool(Kind.PLAN, proposal=_questions)),
    (_TODO_TOOLS, Tool(Kind.PLAN)),
    (_SEARCHES, Tool(Kind.SEARCH, "pattern glob_pattern globPattern query path target_directory")),
    (_HOUSEKEEPING, Tool(Kind.OTHER)),
)
TOOLS = {name: tool for names, tool in _NAMED_ALIKE for name in names}


class CursorChat(Chat):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._todos: dict[str, PlanItem] = {}

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        if name in _MCP_TOOLS:
            name = f"mcp__{text(first_of(arguments, 'server providerIdentifier'))}__{text(arguments.get('toolName'))}"
            arguments = as_arguments(first_of(arguments, "arguments args"))
        call = make_call(TOOLS, name, arguments, action_id)
        if name in _TODO_TOOLS:
            call.plan = self._update_todos(arguments)
        return call

    def _update_todos(self, arguments: Json) -> tuple[PlanItem, ...]:
        """With `merge`, a call gives only the items that change, and may leave out their text."""
        if arguments.get("merge") is not True:
            self._todos.clear()
        for todo in tables(arguments.get("todos")):
            key = text(todo.get("id")) or text(todo.get("content"))
            words = text(todo.get("content")) or self._todos.get(key, PlanItem("")).text
            self._todos[key] = plan_item(words, todo.get("status"))
        return tuple(self._todos.values())
