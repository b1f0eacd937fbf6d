"""OpenHands' tools, and how their observations read. Both generations of the program have much the same."""

from replay.parsers.agents.text_editor import TEXT_EDITOR
from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import dig, integer, optional_text, text
from replay.parsers.file_ops import FileOp, Read
from replay.parsers.results import Ops, ended, measured, rewritten
from replay.parsers.tools import Tool, changes, patches, reads, todos, writes

_RUN = Tool(Kind.SHELL, command="command")
_KEYS = Tool(Kind.OTHER, "command")
_TERMINAL = Tool(Kind.SHELL, choose=lambda arguments: _KEYS if is_keystroke(arguments.get("command")) else _RUN)
_PLAN = Tool(Kind.PLAN, plan=todos("task_list", "title"))
_TRACKER = Tool(Kind.PLAN, choose=lambda arguments: _PLAN if arguments.get("command") == "plan" else Tool(Kind.PLAN))
_BROWSING = (
    "browse", "browse_interactive", "browser", "browser_click", "browser_close_tab", "browser_get_content",
    "browser_get_state", "browser_go_back", "browser_list_tabs", "browser_navigate", "browser_scroll",
    "browser_switch_tab", "browser_type", "web_read",
)  # fmt: skip

TOOLS = {
    **dict.fromkeys(("terminal", "execute_bash", "run"), _TERMINAL),
    # Python, which may do anything that a command can.
    **dict.fromkeys(("execute_ipython_cell", "run_ipython"), Tool(Kind.SHELL)),
    **dict.fromkeys(("file_editor", "str_replace_editor", "planning_file_editor"), TEXT_EDITOR),
    "read": Tool(Kind.READ, ops=reads("path", "start", last="end")),
    "write": Tool(Kind.WRITE, ops=writes("path", "content")),
    **dict.fromkeys(("edit", "edit_file"), Tool(Kind.WRITE, ops=changes("path"))),
    "apply_patch": Tool(Kind.WRITE, ops=patches("patch input")),
    **dict.fromkeys(("grep", "glob"), Tool(Kind.SEARCH, "pattern")),
    **dict.fromkeys(("task_tracker", "task_tracking"), _TRACKER),
    **dict.fromkeys(("task", "delegate"), Tool(Kind.SUBAGENT, "description agent")),
    **dict.fromkeys(_BROWSING, Tool(Kind.WEB, "url code browser_actions")),
    **dict.fromkeys(("think", "finish", "reject", "invoke_skill", "request_condensation"), Tool(Kind.OTHER, "name")),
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
    before = text(details.get("old_content")) if details.get("prev_exist") else None
    return rewritten(op, before, optional_text(details.get("new_content")))
