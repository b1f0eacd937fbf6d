"""Claude Code's tools."""

from replay.parsers.events import Call, Json, Kind
from replay.parsers.tools import Tool, changes, make_call, questions, reads, replaces, todos, words_of, writes

_SHELL = Tool(Kind.SHELL, command="command", background="run_in_background")
_SUBAGENT = Tool(Kind.SUBAGENT, "description subagent_type", background="run_in_background")
_EDIT_ARGUMENTS = ("file_path", "old_string", "new_string", "replace_all")
# These steer the harness. `harness_tools` fills in the few calls that also touch the project.
_HOUSEKEEPING = (
    "AgentOutputTool", "BashOutput", "CronCreate", "CronDelete", "CronList", "EnterWorktree", "ExitWorktree",
    "KillBash", "KillShell", "ListAgents", "ListMcpResourcesTool", "MCPSearch", "ProposeGoal", "PushNotification",
    "ReadMcpResourceDirTool", "ReadMcpResourceTool", "ReadNotifications", "RefreshMcpTools", "ReportFindings",
    "ScheduleWakeup", "SendMessage", "ShowOnboardingRolePicker", "Skill", "SlashCommand", "StructuredOutput",
    "TaskOutput", "TaskStop", "TeamCreate", "TeamDelete", "ToolSearch", "propose_skills",
)  # fmt: skip

TOOLS = {
    "Bash": _SHELL,
    "PowerShell": _SHELL,
    # It watches a command's output, or else a WebSocket.
    "Monitor": Tool(Kind.SHELL, choose=lambda given: Tool(Kind.WEB, "description") if "ws" in given else _SHELL),
    "Read": Tool(Kind.READ, ops=reads("file_path", "offset", "limit")),
    "NotebookRead": Tool(Kind.READ, ops=reads("notebook_path")),
    "Write": Tool(Kind.WRITE, ops=writes("file_path", "content")),
    "Edit": Tool(Kind.WRITE, ops=replaces(*_EDIT_ARGUMENTS)),
    "MultiEdit": Tool(Kind.WRITE, ops=replaces(*_EDIT_ARGUMENTS, several="edits")),
    "NotebookEdit": Tool(Kind.WRITE, ops=changes("notebook_path")),
    "Grep": Tool(Kind.SEARCH, "pattern"),
    "Glob": Tool(Kind.SEARCH, "pattern"),
    "LS": Tool(Kind.SEARCH, "path"),
    "LSP": Tool(Kind.SEARCH, "filePath operation"),
    "WebFetch": Tool(Kind.WEB, "url"),
    "WebSearch": Tool(Kind.WEB, "query"),
    # These act on the user's account with the vendor: they publish a page, store a file or start a remote agent.
    **dict.fromkeys(("Artifact", "Projects", "RemoteTrigger"), Tool(Kind.WEB, "file_path url path action method")),
    "Task": _SUBAGENT,
    "Agent": _SUBAGENT,
    "Workflow": Tool(Kind.SUBAGENT, "name description"),
    "TodoWrite": Tool(Kind.PLAN, plan=todos("todos", "content")),
    "ExitPlanMode": Tool(Kind.PLAN, proposal=words_of("plan")),
    "exit_plan_mode": Tool(Kind.PLAN, proposal=words_of("plan")),
    "AskUserQuestion": Tool(Kind.PLAN, proposal=questions),
    **dict.fromkeys(
        ("TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TodoRead", "EnterPlanMode"), Tool(Kind.PLAN, "subject")
    ),
    **dict.fromkeys(
        _HOUSEKEEPING, Tool(Kind.OTHER, "skill command query to name uri task_id bash_id shell_id prompt action")
    ),
}


def claude_call(name: str, arguments: Json, call_id: str) -> Call:
    """A desktop app may put its own question tool, served over MCP, in the place of the built-in one."""
    tools = {name: TOOLS["AskUserQuestion"]} if name.endswith("__AskUserQuestion") else TOOLS
    return make_call(tools, name, arguments, call_id)
