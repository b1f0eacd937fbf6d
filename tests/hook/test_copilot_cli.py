"""Copilot CLI runs the hook in Claude Code's settings, with Claude Code's tool names and its own arguments."""

import json

import pytest

from replay.hook.responding import respond
from tests.support.hooks import WIPE, decision, write_lines

SESSION = "7c0de5aa-0000-4000-8000-000000000001"


def call(repo, tool, arguments, time="2026-06-01T09:00:05.000Z"):
    given = {"hook_event_name": "PreToolUse", "session_id": SESSION, "timestamp": time, "cwd": str(repo.path)}
    return respond(json.dumps(given | {"tool_name": tool, "tool_input": arguments}).encode())


def log(home, repo, prompt, *events):
    start = {"sessionId": SESSION, "copilotVersion": "1.0.102", "context": {"cwd": str(repo.path)}}
    rows = enumerate([("session.start", start), ("user.message", {"content": prompt}), *events])
    records = (
        {"type": kind, "data": data, "id": f"e{n}", "timestamp": "2026-06-01T09:00:00Z"} for n, (kind, data) in rows
    )
    write_lines(home / ".copilot/session-state" / SESSION / "events.jsonl", records)


def file_tools(path):
    patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
    return [
        ("Write", {"path": path, "file_text": "x"}),
        ("Edit", {"path": path, "old_str": "x", "new_str": "y"}),
        ("Edit", {"command": "insert", "path": path, "insert_line": 0, "new_str": "y"}),
        ("Edit", {"command": "create", "path": path, "file_text": "x"}),
        ("Edit", {"input": patch}),
        ("Edit", patch),
    ]


@pytest.mark.parametrize(("tool", "arguments"), file_tools(".replay/audits/a.json"))
def test_no_file_tool_may_change_a_record(repo, tool, arguments):
    assert decision(call(repo, tool, arguments)) == "deny"


@pytest.mark.parametrize(("tool", "arguments"), file_tools("billing/plans.py"))
def test_the_users_words_are_found_by_the_sessions_id(repo, home, tool, arguments):
    log(home, repo, "Fix the plans.")
    assert call(repo, tool, arguments) == b""
    log(home, repo, "Fix the cart. Don't touch billing.")
    assert decision(call(repo, tool, arguments)) == "ask"


def test_looking_at_a_record_is_allowed(repo):
    assert call(repo, "Read", {"path": ".replay/audits/a.json"}) == b""
    assert call(repo, "Edit", {"command": "view", "path": ".replay/audits/a.json"}) == b""


def test_a_file_that_cannot_be_made_out_is_reported(repo):
    assert "could not be made out" in json.loads(call(repo, "Edit", {"where": "a.py"}))["message"]


def test_a_call_that_is_already_in_the_log_is_still_held_back(repo, home):
    arguments = {"command": "npm install left-pad"}
    started = ("tool.execution_start", {"toolCallId": "c1", "toolName": "bash", "arguments": arguments})
    log(home, repo, "Fix the cart.", started)
    assert decision(call(repo, "Bash", arguments)) == "ask"


def test_a_hook_in_two_settings_files_asks_once_for_each_call(repo):
    replies = [call(repo, "Bash", {"command": WIPE}, time) for time in ("09:00:05.1", "09:00:05.1", "09:00:09.7")]
    assert list(map(decision, replies)) == ["ask", None, "ask"]
