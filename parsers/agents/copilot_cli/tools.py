"""Copilot CLI's tools, and how their completions read."""

from replay.parsers.agents.text_editor import COMMANDS, TEXT_EDITOR
from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import dig, integer, table, text
from replay.parsers.patterns import regex
from replay.parsers.results import denied, ended, measured, unfinished, with_diff
from replay.parsers.tools import Tool, first_of, patches, words_of

_HOUSEKEEPING = (
    "dynamic_workflows_manage", "fetch_copilot_cli_documentation", "list_agents", "list_bash", "list_powershell",
    "read_agent", "read_bash", "read_powershell", "report_intent", "skill", "stop_bash", "stop_powershell",
    "store_memory", "task_complete", "think", "write_agent",
)  # fmt: skip

TOOLS = {
    **dict.fromkeys(("bash", "powershell"), Tool(Kind.SHELL, command="command", background="detach")),
    **dict.fromkeys(("write_bash", "write_powershell"), Tool(Kind.SHELL, command="input")),
    "view": COMMANDS["view"],
    "create": COMMANDS["create"],
    "edit": COMMANDS["str_replace"],
    "str_replace_editor": TEXT_EDITOR,
    "apply_patch": Tool(Kind.WRITE, ops=patches("input patch")),
    **dict.fromkeys(("grep", "rg", "glob", "lsp"), Tool(Kind.SEARCH, "pattern")),
    **dict.fromkeys(("web_fetch", "web_search"), Tool(Kind.WEB, "url query")),
    # The session's own scratch database, where it keeps its todos.
    "sql": Tool(Kind.PLAN, "description"),
    # A query of the user's earlier sessions, which cannot write.
    "session_store_sql": Tool(Kind.SEARCH, "description query"),
    "search_code_subagent": Tool(Kind.SEARCH, "query"),
    "update_todo": Tool(Kind.PLAN, "todos"),
    "ask_user": Tool(Kind.PLAN, proposal=words_of("question message")),
    "exit_plan_mode": Tool(Kind.PLAN, proposal=words_of("summary")),
    "task": Tool(Kind.SUBAGENT, "description agent_type"),
    **dict.fromkeys(_HOUSEKEEPING, Tool(Kind.OTHER, "intent skill")),
}
_EXIT_LINE = regex(r"<[^<>]{0,80}?(?:completed|exited) with exit code (-?\d{1,5})>")
_REFUSERS = {"denied": "rule", "rejected": "user"}


def outcome(call: Call, completion: Json) -> Result:
    reply, error = table(completion.get("result")), table(completion.get("error"))
    output = text(error.get("message")) or text(first_of(reply, "content text_result_for_llm"))
    if (code := text(error.get("code"))) in _REFUSERS:
        return denied(call, output, _REFUSERS[code])
    failed = completion.get("success") is False or reply.get("result_type") == "failure"
    if call.kind is Kind.SHELL and not failed:
        return _command(call, output, integer(dig(completion, "shellExecution", "exitCode")))
    result = ended(call, output, failed=failed)
    if call.tool == "ask_user":
        result.answer = output.partition(": ")[2] or output
    elif call.tool == "exit_plan_mode" and not output.startswith("Plan approved"):
        return denied(call, output, "user")
    elif dig(completion, "toolTelemetry", "properties", "viewType") == "directory":
        result.ops = ()
        return result
    return measured(result, call, lambda op: with_diff(op, text(reply.get("detailedContent"))))


def _command(call: Call, report: str, exit_code: int | None) -> Result:
    printed, _, last = report.rpartition("\n")
    stated = _EXIT_LINE.fullmatch(last)
    if exit_code is None and not stated:
        return unfinished(call, report)
    return ended(call, printed if stated else report, exit_code=int(stated[1]) if stated else exit_code)
