"""Cline's tools, the spellings of their arguments that it accepts, and how their results read."""

from msgspec.structs import replace

from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import items, prose, table, text
from replay.parsers.file_ops import Write
from replay.parsers.patterns import regex
from replay.parsers.results import denied, ended, unfinished
from replay.parsers.tools import Tool, changes, first_of, patches, reads, replaces, words_of, writes

_EXIT_CODE = regex(r"exited with code (\d{1,5})")
# For tools that take several things at once: the arguments that may list them, and what each one is.
_BATCHES = {
    "read_files": ("files paths file_paths", "path"),
    "run_commands": ("commands", "command"),
    "search_codebase": ("queries", "query"),
    "fetch_web_content": ("requests", "url"),
}
# A phrase in the error of a call that never ran, and who refused it.
_REFUSALS = (
    ("denied by user", "user"),
    ("rejected by the user", "user"),
    ("disabled by policy", "rule"),
    ("blocked by a runtime hook", "hook"),
    ("requires approval", "mode"),
    ("NOT a tool or system failure", ""),
)
_TEAM_CHORES = (
    "attach_outcome_fragment", "await_runs", "broadcast", "cancel_run", "cleanup", "create_outcome",
    "finalize_outcome", "list_outcomes", "list_runs", "mission_log", "read_mailbox", "review_outcome_fragment",
    "send_message", "shutdown_teammate", "spawn_teammate", "status", "task",
)  # fmt: skip


def _editor(arguments: Json) -> Tool:
    if arguments.get("insert_line") is not None:
        return Tool(Kind.WRITE, ops=changes("path"))
    is_edit = arguments.get("old_text")
    return Tool(Kind.WRITE, ops=replaces("path", "old_text", "new_text") if is_edit else writes("path", "new_text"))


TOOLS = {
    "run_commands": Tool(Kind.SHELL, command="command cmd"),
    "read_files": Tool(Kind.READ, ops=reads("path file_path filePath", "start_line", last="end_line")),
    "editor": Tool(Kind.WRITE, choose=_editor),
    "apply_patch": Tool(Kind.WRITE, ops=patches("input patch")),
    "search_codebase": Tool(Kind.SEARCH, "query"),
    "fetch_web_content": Tool(Kind.WEB, "url"),
    "ask_question": Tool(Kind.PLAN, proposal=words_of("question")),
    **dict.fromkeys(("spawn_agent", "team_run_task"), Tool(Kind.SUBAGENT, "task")),
    **dict.fromkeys(("skills", "submit_and_exit"), Tool(Kind.OTHER, "skill")),
    **{f"team_{name}": Tool(Kind.OTHER, "agentId title") for name in _TEAM_CHORES},
}


def each_of(name: str, given: object) -> list[object]:
    """One call can hold several files or commands, and each is an action with its own outcome."""
    if name not in _BATCHES:
        return [given]
    several, one = _BATCHES[name]
    listed = first_of(table(given), several) or given
    each = [item if isinstance(item, dict) else {one: item} for item in items(listed) or [listed]]
    return [{one: [item.get(one), *item["args"]]} if items(item.get("args")) else item for item in each]


def refusal(call: Call, error: str) -> Result | None:
    """`error` is of the whole call. A command's own error could say anything."""
    return next((denied(call, error, who) for phrase, who in _REFUSALS if phrase in error), None)


def outcome(call: Call, report: Json) -> Result:
    error, output = text(report.get("error")), prose(report.get("result"))
    if call.kind is Kind.SHELL and ("aborted" in error or "timed out" in error):
        return unfinished(call, output or error)
    stated = _EXIT_CODE.search(error)
    result = ended(call, output or error, failed=not report["success"], exit_code=int(stated[1]) if stated else None)
    result.answer = output if call.proposal else ""
    if output.startswith("File created"):
        result.ops = tuple(replace(op, existed=False) if isinstance(op, Write) else op for op in call.ops)
    return result
