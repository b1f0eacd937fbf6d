"""Codex's tools, which have the same names whether the model calls them directly or from a script."""

from msgspec.structs import replace

from replay.parsers import paths
from replay.parsers.events import Call, Json, Kind
from replay.parsers.fields import items, text
from replay.parsers.file_ops import Patch
from replay.parsers.tools import Tool, make_call, patches, questions, reads, todos, words_of

_SHELL = Tool(Kind.SHELL, command="command", cwd="workdir")
_WEB = Tool(Kind.WEB, "url query")
# These steer the harness and touch nothing in the project.
_HOUSEKEEPING = (
    "close_agent", "create_goal", "followup_task", "get_goal", "interrupt_agent", "list_agents",
    "list_mcp_resource_templates", "list_mcp_resources", "load_workspace_dependencies", "read_mcp_resource",
    "read_thread_terminal", "request_permissions", "resume_agent", "send_input", "send_message", "tool_search",
    "tool_suggest", "update_goal", "wait", "wait_agent", "write_stdin",
)  # fmt: skip

TOOLS = {
    "shell": _SHELL,
    "container.exec": _SHELL,
    "shell_command": _SHELL,
    "local_shell": _SHELL._replace(cwd="working_directory"),
    "exec_command": _SHELL._replace(command="cmd"),
    "apply_patch": Tool(Kind.WRITE, ops=patches("input")),
    "read_file": Tool(Kind.READ, ops=reads("file_path", "offset", "limit")),
    "view_image": Tool(Kind.READ, ops=reads("path")),
    "grep_files": Tool(Kind.SEARCH, "pattern"),
    "list_dir": Tool(Kind.SEARCH, "dir_path"),
    "web_search": _WEB,
    "web__run": _WEB,
    "image_gen__imagegen": Tool(Kind.OTHER, "prompt"),
    "clock__sleep": Tool(Kind.OTHER),
    "update_plan": Tool(Kind.PLAN, plan=todos("plan", "step")),
    "propose_plan": Tool(Kind.PLAN, proposal=words_of("text")),
    "request_user_input": Tool(Kind.PLAN, proposal=questions),
    "spawn_agent": Tool(Kind.SUBAGENT, "task_name agent_type"),
    **dict.fromkeys(_HOUSEKEEPING, Tool(Kind.OTHER, "target uri query")),
}
_PATCH_PROGRAMS = (["apply_patch"], ["applypatch"])
# Before this version, a patch wrote its own context lines over the file's.
_KEEPS_CONTEXT_SINCE = (0, 177)


def tool_name(name: str, namespace: str = "") -> str:
    """MCP tools are `<server>__<tool>` in old logs, and have their server as a namespace in newer ones."""
    if namespace.startswith("mcp__"):
        return f"{namespace.removesuffix('__')}__{name.lstrip('_')}"
    if namespace and f"{namespace}__{name}" in TOOLS:
        return f"{namespace}__{name}"
    if name in TOOLS or name.startswith("mcp__") or "__" not in name:
        return name
    return own if (own := name.removeprefix("collaboration__")) in TOOLS else f"mcp__{name}"


def codex_call(name: str, arguments: Json, action_id: str, call_id: str, cwd: str, version: tuple[int, ...]) -> Call:
    argv = items(arguments.get("command"))
    is_patch = name in ("shell", "container.exec") and len(argv) == 2 and argv[:1] in _PATCH_PROGRAMS
    if is_patch:
        name, arguments = "apply_patch", {"input": argv[1], "workdir": arguments.get("workdir")}
    call = make_call(TOOLS, name, arguments, action_id, call_id)
    folder = call.cwd or (text(arguments.get("workdir")) if is_patch else "")
    call.cwd = (paths.resolve(folder, cwd) if folder and cwd else folder or cwd) or None
    if name == "apply_patch" and version < _KEEPS_CONTEXT_SINCE:
        call.ops = tuple(replace(op, rewrites_context=True) if isinstance(op, Patch) else op for op in call.ops)
    if name == "write_stdin":
        typed = text(arguments.get("chars"))
        call.subject = f"session {arguments.get('session_id')}"
        # What is typed into a running shell or console is as much a command as one that starts it.
        if typed.strip() and typed.strip()[0].isprintable():
            call.kind, call.command = Kind.SHELL, typed
    return call
