"""What Claude Code, Codex and Copilot CLI hand to a hook."""

from enum import StrEnum
from pathlib import Path

from replay.parsers.agents.base import is_plain_name
from replay.parsers.agents.claude_code.tools import TOOLS as CLAUDE_CODE_TOOLS
from replay.parsers.agents.codex.relatives import open_rollout
from replay.parsers.agents.copilot_cli.tools import TOOLS as COPILOT_TOOLS
from replay.parsers.agents.registry import AGENTS
from replay.parsers.events import Call, Json, Kind
from replay.parsers.fields import dig, table, tables, text
from replay.parsers.sources.lines import LineSource
from replay.parsers.tools import Tool, make_call, patches

# Codex names its shell tool as Claude Code does here.
_TOOLS = CLAUDE_CODE_TOOLS | {"apply_patch": Tool(Kind.WRITE, ops=patches("command"))}
# Copilot CLI gives a hook Claude Code's name for a tool, with the arguments of its own.
_COPILOT_NAMES = {
    "Agent": "task",
    "AskUserQuestion": "ask_user",
    "Bash": "bash",
    "Glob": "glob",
    "Grep": "grep",
    "Read": "view",
    "TodoWrite": "update_todo",
    "WebFetch": "web_fetch",
    "WebSearch": "web_search",
    "Write": "create",
}
_DEEPEST_SUBAGENT = 16


class Caller(StrEnum):
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    # It runs the hooks in a project's Claude Code settings.
    COPILOT_CLI = "copilot-cli"


def caller_of(payload: Json) -> Caller:
    if "turn_id" in payload:
        return Caller.CODEX
    return Caller.COPILOT_CLI if "timestamp" in payload else Caller.CLAUDE_CODE


def folder_of(payload: Json) -> Path:
    return Path(text(payload.get("cwd")) or ".")


def log_of(payload: Json) -> Path | None:
    """Returns the log that holds the user's words. None until the agent has written to it."""
    caller, given = caller_of(payload), text(payload.get("transcript_path"))
    log = Path(given) if given else None
    if not log and caller is Caller.COPILOT_CLI:
        log = _copilot_log(text(payload.get("session_id")))
    if not (log and log.is_file() and log.stat().st_size):
        return None
    return _first_rollout(log) if caller is Caller.CODEX else log


def pending_call(payload: Json) -> Call:
    name, given = text(payload.get("tool_name")), payload.get("tool_input")
    call_id = text(payload.get("tool_use_id")) or "pending"
    if caller_of(payload) is Caller.COPILOT_CLI:
        # A patch comes as bare text.
        arguments = {"input": given} if isinstance(given, str) else table(given)
        call = make_call(COPILOT_TOOLS, _copilot_tool(name, arguments), arguments, call_id)
    else:
        call = make_call(_TOOLS, name, table(given), call_id)
    call.cwd = call.cwd or text(payload.get("cwd")) or None
    call.thread = text(payload.get("agent_id"))
    return call


def awaits_subagents(payload: Json) -> bool:
    """Whether Claude Code has only paused until its subagents report. A server may run for the whole session."""
    return any(task.get("type") in ("subagent", "workflow") for task in tables(payload.get("background_tasks")))


def _copilot_tool(name: str, arguments: Json) -> str:
    if name != "Edit":
        return _COPILOT_NAMES.get(name, name)
    if "path" not in arguments:
        return "apply_patch"
    return "str_replace_editor" if "command" in arguments else "edit"


def _copilot_log(session_id: str) -> Path | None:
    [copilot] = (agent for agent in AGENTS if agent.name == Caller.COPILOT_CLI)
    return copilot.places()[0] / session_id / "events.jsonl" if is_plain_name(session_id) else None


def _first_rollout(log: Path) -> Path:
    """A subagent's hook is given the subagent's own rollout, and the user spoke in that of the first thread."""
    for _ in range(_DEEPEST_SUBAGENT):
        parent = open_rollout(log, _parent_thread(log))
        if not parent:
            break
        log = parent.path
    return log


def _parent_thread(log: Path) -> str:
    meta = table(next(iter(LineSource(log).sample(1)), {}).get("payload"))
    return text(meta.get("parent_thread_id") or dig(meta, "source", "subagent", "thread_spawn", "parent_thread_id"))
