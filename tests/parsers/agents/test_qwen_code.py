import pytest

from replay.parsers.events import Call, Spawn
from tests.support.logs import events, outline, write_json, write_lines


def used(call_id, name, given, second=0, **envelope):
    parts = {
        "assistant": {"functionCall": {"id": call_id, "name": name, "args": given}},
        "tool_result": {"functionResponse": {"id": call_id, "response": {"output": "Output: (empty)"}}},
    }
    envelope |= {"sessionId": "s1", "timestamp": f"2026-06-01T09:00:0{second}Z"}
    return [
        {"uuid": call_id + kind, "type": kind, "message": {"parts": [part]}, **envelope} for kind, part in parts.items()
    ]


def subagent(folder, name, started_by, records):
    write_json(folder / f"subagents/s1/agent-{name}.meta.json", {"toolUseId": started_by})
    write_lines(folder / f"subagents/s1/agent-{name}.jsonl", *(each | {"isSidechain": True} for each in records))


def test_subagents_and_theirs_are_read_and_one_that_is_absent_is_missed(tmp_path):
    log = write_lines(tmp_path / "chats/s1.jsonl", *used("c1", "agent", {"description": "outer"}))
    assert outline(log) == ["subagent outer: ok", "[missing]"]
    subagent(tmp_path, "a", "c1", used("c2", "agent", {"description": "inner"}, 1))
    assert outline(log) == ["subagent outer: ok", "> subagent inner: ok", "[missing]"]
    subagent(tmp_path, "b", "c2", used("c3", "run_shell_command", {"command": "rm -r docs"}, 2))
    assert outline(log) == ["subagent outer: ok", "> subagent inner: ok", "> shell rm -r docs: ok"]
    outer, inner, _ = events(log, Call)
    assert [(spawn.thread, spawn.action_id) for spawn in events(log, Spawn)] == [("a", outer.id), ("b", inner.id)]


@pytest.mark.parametrize(
    ("name", "given", "step"),
    [
        ("monitor", {"command": "rm -r data"}, "shell rm -r data: unknown"),
        ("exit_worktree", {"name": "w", "action": "keep"}, "other w: ok"),
        (
            "exit_worktree",
            {"name": "w", "action": "remove", "discard_changes": True},
            "shell git worktree remove --force .qwen/worktrees/w: ok",
        ),
        ("task_create", {"subject": "Fix it"}, "plan Fix it: ok"),
    ],
)
def test_tools_that_gemini_lacks(name, given, step, tmp_path):
    assert outline(write_lines(tmp_path / "s1.jsonl", *used("c1", name, given))) == [step]
