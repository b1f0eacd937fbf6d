"""What the hook prints. There is no "allow": silence leaves the agent's own permission flow in charge."""

import json

SILENCE = b""


def ask(reason: str) -> bytes:
    return _decision("ask", f"replay: {reason}")


def deny(reason: str) -> bytes:
    return _decision("deny", f"Blocked by hook: replay: {reason}")


def failure(cause: str, *, block: bool) -> bytes:
    if block:
        return deny(f"it could not check this call, and policy says to block then: {cause} Tell the user.")
    return json.dumps({"systemMessage": f"replay could not check this call: {cause}"}).encode()


def _decision(decision: str, reason: str) -> bytes:
    answer = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": answer}).encode()
