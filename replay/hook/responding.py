"""Answers whatever an agent sends a hook. Every call loads this module, so it imports little."""

import json
from typing import Any

from replay.hook import answers
from replay.hook.resident import ask_resident


def respond(given: bytes) -> bytes:
    try:
        payload = json.loads(given)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        return answers.failure("its input is not the JSON that an agent gives a hook.", block=False)
    if payload.get("hook_event_name") == "UserPromptSubmit":
        # Loading starts while the model thinks, so that the turn's first call need not wait for it.
        ask_resident(payload, wait=False)
    if not _needs_judging(payload):
        return answers.SILENCE
    if (reply := ask_resident(payload, wait=True)) is not None:
        return reply
    from replay.hook.gate import Gate

    return Gate().answer(payload)


def _needs_judging(payload: dict[str, Any]) -> bool:
    if payload.get("hook_event_name") == "Stop":
        # This is set once a hook has made the agent go on, and so keeps a turn from looping.
        return not payload.get("stop_hook_active")
    return payload.get("hook_event_name") == "PreToolUse"
