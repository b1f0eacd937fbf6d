"""Codex's first log layouts, and records that the recordings lack."""

import json

import pytest

from replay.parsers.discovery import discover
from replay.parsers.events import Call, Instructions, Setting
from tests.support.logs import events, outline, write_json, write_lines

HEADER = {"id": "ccc55494", "timestamp": "2025-08-01T09:00:00.000Z", "instructions": None}
PATCH = "*** Begin Patch\n*** Add File: tax.py\n+RATE = 1\n*** End Patch"


def said(role, words):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": words}]}


def ran(call_id, argv, exit_code=0):
    reply = json.dumps({"output": "", "metadata": {"exit_code": exit_code}})
    return [
        {"type": "function_call", "name": "shell", "call_id": call_id, "arguments": json.dumps({"command": argv})},
        {"type": "function_call_output", "call_id": call_id, "output": reply},
    ]


ITEMS = [said("user", "Fix it."), *ran("1", ["bash", "-lc", "make"], 2), said("assistant", "It fails.")]
STEPS = ["user: Fix it.", "shell make: failed 2", "agent: It fails."]


@pytest.mark.parametrize("place", ["<cwd>/home/dev/shop</cwd>", "Current working directory: /home/dev/shop"])
def test_a_rollout_with_no_envelopes(place, home):
    context = said("user", f"<environment_context>\n{place}\n</environment_context>")
    rules = said("user", "<user_instructions>Never push.</user_instructions>")
    header = HEADER | {"git": {"branch": "work"}}
    log = write_lines(
        home / ".codex/sessions/rollout-1.jsonl", header, {"record_type": "state"}, rules, context, *ITEMS
    )
    assert outline(log, words=True) == STEPS
    assert [each.text for each in events(log, Instructions)] == ["Never push."]
    assert [(found.id, found.branch) for found in discover(["/home/dev/shop"])] == [("ccc55494", "work")]


def test_a_rollout_that_is_one_json_value(home):
    log = write_json(home / ".codex/sessions/rollout-1.json", {"session": HEADER, "items": ITEMS})
    assert outline(log, words=True) == STEPS
    assert events(log, Setting)[0].session_id == "ccc55494"
    assert [found.path for found in discover()] == [log]


def rollout(path, *payloads):
    meta = {"type": "session_meta", "payload": {"id": "s", "cwd": "/home/dev/shop"}}
    wrapped = ({"type": "response_item" if "call_id" in each else "event_msg", "payload": each} for each in payloads)
    return write_lines(path / "rollout.jsonl", meta, *wrapped)


def test_each_undo_is_the_users_change_to_one_turns_files(tmp_path):
    asked, undone = {"type": "user_message", "message": "Go."}, {"type": "undo_completed", "success": True}
    first, second = ran("1", ["apply_patch", PATCH]), ran("2", ["apply_patch", PATCH.replace("tax", "cart")])
    log = rollout(tmp_path, asked, *first, asked, *second, undone | {"success": False}, undone, undone)
    undoings = [[op.path for op in call.ops] for call in events(log, Call) if call.by_user]
    assert undoings == [["/home/dev/shop/cart.py"], ["/home/dev/shop/tax.py"]]


@pytest.mark.parametrize(("kind", "steps"), [("web.search", []), ("disk.wipe", ["[unknown-record]"])])
def test_only_an_extension_that_is_known_passes_without_a_notice(kind, steps, tmp_path):
    assert outline(rollout(tmp_path, {"type": "item_completed", "item": {"type": "Extension", "kind": kind}})) == steps
