"""What Claude Code and Codex hand to a pre-tool hook."""

from pathlib import Path
from typing import NamedTuple

from replay.parsers.agents.claude_code.tools import TOOLS
from replay.parsers.events import Call, Json, Kind
from replay.parsers.fields import table, text
from replay.parsers.tools import Tool, make_call, patches

# Codex names its shell tool as Claude Code does here.
_TOOLS = TOOLS | {"apply_patch": Tool(Kind.WRITE, ops=patches("command"))}


class PendingCall(NamedTuple):
    call: Call
    log: Path | None
    # Whether the agent can put the question to its user. Codex takes "ask" for a hook that failed, and runs the call.
    can_ask: bool


def pending_call(payload: Json) -> PendingCall:
    call_id = text(payload.get("tool_use_id")) or "pending"
    call = make_call(_TOOLS, text(payload.get("tool_name")), table(payload.get("tool_input")), call_id)
    call.cwd = call.cwd or text(payload.get("cwd")) or None
    log = text(payload.get("transcript_path"))
    return PendingCall(call, Path(log) if log else None, can_ask="turn_id" not in payload)
