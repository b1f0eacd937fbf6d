"""OpenHands' tools, and how their observations read. Both generations of the program have much the same."""

from replay.parsers.agents.text_editor import TEXT_EDITOR
from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import count, dig, integer, optional_text, text
from replay.parsers.file_ops import FileOp, Read
from replay.parsers.results import Ops, ended, measured, rewritten
from replay.parsers.tools import Tool, changes, line_range, patches, reads, replaces, todos, writes

_RUN = Tool(Kind.SHELL, command="command")
_KEYS = Tool(Kind.OTHER, "command")
_TERMINAL = Tool(Kind.SHELL, choose=lambda arguments: _KEYS if is_keystroke(arguments.get("command")) else _RUN)
_PLAN = Tool(Kind.PLAN, plan=todos("task_list", "title"))
_TRACKER = Tool(Kind.PLAN, choose=lambda arguments: _PLAN if arguments.get("command") == "plan" else Tool(Kind.PLAN))
_BROWSING = (
    "browse", "browse_interactive", "browser", "browser_click", "browser_close_tab", "browser_get_content",
    "browser_get_state", "browser_get_storage", "browser_go_back", "browser_list_tabs", "browser_navigate",
    "browser_scroll", "browser_set_storage", "browser_start_recording", "browser_stop_recording",
    "browser_switch_tab", "browser_type", "web_read",
)  # fmt: skip
_SUBAGENTS = ("task", "delegate", "start_child_conversation", "workflow")
_HOUSEKEEPING = (
    "ask_oracle", "finish", "inspect_image_with_vision", "invoke_skill", "reject", "request_condensation",
    "route_task_to_model", "sleeptime_compute", "switch_llm", "think", "tom_consult",
)  # fmt: skip


def _edit(arguments: Json) -> Tool:
    """The SDK's `edit` is modelled on Gemini's. The older app's gives only a draft, for another model to apply."""
    if "old_string" not in arguments:
        return Tool(Kind.WRITE, ops=changes("path"))
    several = "expected_replacements" if count(arguments.get("expected_replacements")) > 1 else ""
    return Tool(Kind.WRITE, ops=replaces("file_path", "old_string", "new_string", everywhere=several))


def _read_file(arguments: Json) -> tuple[FileOp, ...]:
    skipped, limit = count(arguments.get("offset")), count(arguments.get("limit"))
    return (Read(text(arguments.get("file_path")), line_range(skipped + 1, skipped + limit if limit else None)),)


TOOLS = {
    **dict.fromkeys(("terminal", "execute_bash", "run"), _TERMINAL),
    # Python, which may do anything that a command can.
    **dict.fromkeys(("execute_ipython_cell", "run_ipython"), Tool(Kind.SHELL)),
    **dict.fromkeys(("file_editor", "str_replace_editor", "planning_file_editor"), TEXT_EDITOR),
    "read": Tool(Kind.READ, ops=reads("path", "start", last="end")),
    "write": Tool(Kind.WRITE, ops=writes("path", "content")),
    **dict.fromkeys(("edit", "edit_file"), Tool(Kind.WRITE, choose=_edit)),
    "read_file": Tool(Kind.READ, ops=_read_file),
    "write_file": Tool(Kind.WRITE, ops=writes("file_path", "content")),
    "apply_patch": Tool(Kind.WRITE, ops=patches("patch input")),
    **dict.fromkeys(("grep", "glob", "list_directory"), Tool(Kind.SEARCH, "pattern dir_path")),
    **dict.fromkeys(("task_tracker", "task_tracking"), _TRACKER),
    **dict.fromkeys(_SUBAGENTS, Tool(Kind.SUBAGENT, "description agent")),
    **dict.fromkeys(_BROWSING, Tool(Kind.WEB, "url code browser_actions")),
    **dict.fromkeys(_HOUSEKEEPING, Tool(Kind.OTHER, "name")),
}


def is_keystroke(typed: object) -> bool:
    """A terminal's input that is no command: nothing, to wait for more output, or a control key such as `C-c`."""
    keys = text(typed).strip()
    return type(typed) is str and (not keys or (len(keys) == 3 and keys.startswith("C-")))


def observed(call: Call, output: str, details: Json, failed: bool) -> Result:
    exit_code = integer(details.get("exit_code", dig(details, "metadata", "exit_code")))
    result = ended(call, output, failed=failed, exit_code=exit_code if call.kind is Kind.SHELL else None)
    return measured(result, call, lambda op: _measure(op, output, details))


def _measure(op: FileOp, output: str, details: Json) -> Ops:
    if isinstance(op, Read):
        return () if output.startswith("Here's the files and directories") else None
    existed = details.get("prev_exist") or details.get("is_new_file") is False
    before = text(details.get("old_content")) if existed else None
    return rewritten(op, before, optional_text(details.get("new_content")))
