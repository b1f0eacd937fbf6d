"""Claude Code records for the benchmarks to append."""

import uuid
from datetime import UTC, datetime

import orjson

SESSION = "00000000-0000-4000-8000-000000000000"
FOLDER = "/home/dev/shop"


def prompt(text: str) -> bytes:
    return _line("user", text)


def message(text: str) -> bytes:
    """One that ends the agent's turn."""
    return _line("assistant", [{"type": "text", "text": text}], stop_reason="end_turn")


def call(tool: str, arguments: dict[str, str], output: str | None = None) -> bytes:
    """With no `output`, it is still running."""
    call_id = f"toolu_{uuid.uuid4().hex}"
    use = _line("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}])
    result = [{"type": "tool_result", "tool_use_id": call_id, "content": output}]
    return use if output is None else use + _line("user", result)


def _line(role: str, content: object, **more: str) -> bytes:
    record = {
        "type": role,
        "uuid": str(uuid.uuid4()),
        "sessionId": SESSION,
        "version": "2.1.150",
        "cwd": FOLDER,
        "timestamp": datetime.now(UTC).isoformat(),
        "message": {"role": role, "content": content, **more},
    }
    return orjson.dumps(record) + b"\n"
