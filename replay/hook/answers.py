"""What the hook prints. There is no "allow": silence leaves the agent's own permission flow in charge."""

import json

SILENCE = b""


def ask(reason: str) -> bytes:
    return _decision("ask", f"replay: {reason}")


def deny(reason: str) -> bytes:
    return _decision("deny", f"Blocked by hook: replay: {reason}")


def failure(cause: str, *, block: bool, for_copilot: bool = False) -> bytes:
    if block:
        return deny(f"it could not check this call, and policy says to block then: {cause} Tell the user.")
    message = f"replay could not check this call: {cause}"
    if for_copilot:
        # Copilot CLI shows no system message, only a line of progress.
        return json.dumps({"type": "progress", "message": message, "systemMessage": message}).encode()
    return warning(message)


def warning(message: str) -> bytes:
    """The user sees it, and the agent goes on."""
    return json.dumps({"systemMessage": message}).encode()


def hand_back(feedback: str) -> bytes:
    """The agent reads it and carries on, instead of ending its turn."""
    return json.dumps({"decision": "block", "reason": feedback}).encode()


def _decision(decision: str, reason: str) -> bytes:
    answer = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": answer}).encode()
