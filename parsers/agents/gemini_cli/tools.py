"""The tools of Gemini CLI and of Qwen Code, its fork, and how their results read."""

from replay.parsers.agents.worktrees import removal_command
from replay.parsers.decoding import loads
from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import between, integer, optional_text, prose, table, text, texts
from replay.parsers.file_ops import FileOp, Read
from replay.parsers.patterns import regex
from replay.parsers.results import Ops, denied, ended, measured, rewritten, unfinished
from replay.parsers.tools import Tool, changes, chosen, questions, reads, replaces, todos, words_of, writes

_PATH = "file_path absolute_path path"
_EDIT = Tool(Kind.WRITE, ops=replaces(_PATH, "old_string", "new_string", "allow_multiple replace_all"))
_SEARCHES = ("grep_search", "search_file_content", "glob", "list_directory", "read_many_files", "lsp")
_SUBAGENTS = (
    "agent", "cli_help", "codebase_investigator", "create_sub_session", "delegate_to_agent", "generalist",
    "invoke_agent", "task", "workflow",
)  # fmt: skip
_TASK_LISTS = (
    "task_create", "task_list", "task_update", "tracker_add_dependency", "tracker_create_task", "tracker_get_task",
    "tracker_list_tasks", "tracker_update_task", "tracker_visualize",
)  # fmt: skip
_HOUSEKEEPING = (
    "activate_skill", "complete_task", "cron_create", "cron_delete", "cron_list", "display_image", "enter_worktree",
    "get_goal", "get_internal_docs", "list_agents", "list_background_processes", "list_mcp_resources", "loop_wakeup",
    "propose_goal", "read_background_output", "read_mcp_resource", "record_artifact", "record_source",
    "report_findings", "request_shutdown", "save_memory", "send_message", "skill", "structured_output", "task_stop",
    "team_create", "team_delete", "team_plan_approval", "tool_search", "update_goal", "update_topic", "zoom_image",
)  # fmt: skip


def _exit_worktree(arguments: Json) -> str:
    if arguments.get("action") != "remove":
        return ""
    folder = f".qwen/worktrees/{text(arguments.get('name'))}"
    return removal_command(folder, discards_files=arguments.get("discard_changes") is True)


TOOLS = {
    "run_shell_command": Tool(Kind.SHELL, command="command", cwd="dir_path directory", background="is_background"),
    "monitor": Tool(Kind.SHELL, command="command", cwd="directory"),
    # JavaScript, which can call any of the other tools.
    "exec": Tool(Kind.SHELL, "source"),
    "exit_worktree": Tool(Kind.OTHER, "name", acts_as=_exit_worktree),
    "read_file": Tool(Kind.READ, ops=reads(_PATH, "start_line offset", "limit", "end_line")),
    "write_file": Tool(Kind.WRITE, ops=writes(_PATH, "content")),
    "replace": _EDIT,
    "edit": _EDIT,
    "notebook_edit": Tool(Kind.WRITE, ops=changes("notebook_path")),
    "write_todos": Tool(Kind.PLAN, plan=todos("todos", "description")),
    "todo_write": Tool(Kind.PLAN, plan=todos("todos", "content")),
    **dict.fromkeys(("enter_plan_mode", *_TASK_LISTS), Tool(Kind.PLAN, "title subject")),
    "exit_plan_mode": Tool(Kind.PLAN, proposal=words_of("plan")),
    **dict.fromkeys(("ask_user", "ask_user_question"), Tool(Kind.PLAN, proposal=questions)),
    **dict.fromkeys(("web_fetch", "google_web_search", "web_search"), Tool(Kind.WEB, "url query prompt")),
    "artifact": Tool(Kind.WEB, "file_path title"),
    **dict.fromkeys(_SEARCHES, Tool(Kind.SEARCH, "pattern dir_path path")),
    **dict.fromkeys(_SUBAGENTS, Tool(Kind.SUBAGENT, "description agent_name objective")),
    **dict.fromkeys(_HOUSEKEEPING, Tool(Kind.OTHER, "title name skill fact uri prompt")),
}
# A phrase near the start of a refusal, and who refused.
_REFUSALS = (
    ("denied by policy", "rule"),
    ("denied by permission rules", "rule"),
    ("Path not in workspace", "rule"),
    ("Tool execution blocked", "hook"),
    ("has not been read in this session", "rule"),
    ("User did not allow", "user"),
    ("User denied", "user"),
    ("requires user confirmation", "mode"),
)
_TRAILER = regex(r"(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)")
_TRAILER_LINES = 5
_PLAN_REFUSALS = ("Plan rejected", "User cancelled the plan", "Plan execution was not approved")


def tool_name(name: str) -> str:
    """MCP tools have been named `<server>__<tool>` and `mcp_<server>_<tool>`."""
    if name.startswith("mcp__"):
        return name
    if name.startswith("mcp_"):
        return "mcp__" + name.removeprefix("mcp_").replace("_", "__", 1)
    return f"mcp__{name}" if "__" in name else name


def outcome(call: Call, status: str, response: Json, display: object) -> Result:
    output, details = prose(response.get("error")) or prose(response.get("output")) or text(display), table(display)
    refuser = next((who for phrase, who in _REFUSALS if phrase in output[: 300 + len(call.subject)]), "")
    if refuser and status != "success" and not output.startswith("Command: "):
        return denied(call, output, refuser)
    # A monitor's command carries on after its result.
    if status == "cancelled" or (call.tool == "monitor" and status == "success"):
        return unfinished(call, output)
    if call.kind is Kind.SHELL:
        return _command(call, output, details, failed=status != "success")
    if call.tool == "exit_plan_mode" and output.startswith(_PLAN_REFUSALS):
        return denied(call, output, "user", between(output, "User feedback: ", "\n\nThe plan is stored at"))
    if call.proposal and output.startswith(("User dismissed", "User declined")):
        return denied(call, output, "user")
    result = ended(call, output, failed=status != "success")
    if call.proposal and "questions" in call.arguments:
        answers = table(table(loads(output)).get("answers")).values()
        result.answer = chosen(call.arguments, [text(answer) for answer in answers]) or output
    if call.tool == "read_many_files":
        named = texts(call.arguments.get("paths")) + texts(call.arguments.get("include"))
        result.ops = tuple(Read(path) for path in named if "*" not in path)
    return measured(result, call, lambda op: _measure(op, details))


def _command(call: Call, report: str, details: Json, failed: bool) -> Result:
    """The output comes between lines that describe the run. A command that fails can still be a `success`."""
    report = report.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    lines, facts = report.rsplit("\n", _TRAILER_LINES), dict[str, str]()
    while len(lines) > 1 and (line := _TRAILER.fullmatch(lines[-1])) and line[1] not in facts:
        facts[line[1]] = line[2]
        lines.pop()
    _, found, printed = ("\n" + "\n".join(lines)).partition("\nOutput: ")
    printed = text(details.get("output")) or ("" if printed == "(empty)" else printed if found else report)
    if facts.get("Signal", "0") not in ("0", "(none)") or "cancelled" in between(report, "Command was ", "\n")[:30]:
        return unfinished(call, printed)
    stated = facts.get("Exit Code", "0" if found and not failed else "")
    exit_code = int(stated) if stated.isdecimal() and len(stated) < 10 else integer(details.get("exitCode"))
    result = ended(call, printed, failed=failed, exit_code=exit_code)
    result.truncated = details.get("truncated") is True
    return result


def _measure(op: FileOp, details: Json) -> Ops:
    before = None if details.get("isNewFile") is True else optional_text(details.get("originalContent"))
    return rewritten(op, before, optional_text(details.get("newContent")))
