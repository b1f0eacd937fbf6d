import json

import pytest

from replay.parsers.events import Call, Spawn
from tests.support.logs import events, outline, write_json

DONE = [{"result": "", "success": True}]


def used(name, given, content=DONE, ts=1000, **result):
    return [
        {"role": "assistant", "ts": ts, "content": [{"type": "tool_use", "id": name, "name": name, "input": given}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": name, "content": content, **result}]},
    ]


def save(path, messages, session="s1", **head):
    head = {"version": 1, "updated_at": "", "sessionId": session} | head
    return write_json(path, head | {"messages": messages})


@pytest.mark.parametrize(
    "given",
    [
        "a.py",
        {"files": "a.py"},
        {"files": [{"filePath": "a.py"}]},
        {"paths": ["a.py"]},
        {"paths": {"path": "a.py"}},
        {"file_paths": "a.py"},
        {"file_path": "a.py"},
    ],
)
def test_every_spelling_of_a_read(given, tmp_path):
    assert outline(save(tmp_path / "s1.messages.json", used("read_files", given))) == ["read a.py: ok"]


@pytest.mark.parametrize(
    "given", [["ls -l"], {"cmd": "ls -l"}, {"commands": "ls -l"}, {"command": "ls", "args": ["-l"]}]
)
def test_every_spelling_of_a_command(given, tmp_path):
    assert outline(save(tmp_path / "s1.messages.json", used("run_commands", given))) == ["shell ls -l: ok"]


@pytest.mark.parametrize(
    ("content", "ending"),
    [
        (json.dumps({"error": 'Tool "run_commands" was denied by user'}), "denied by user"),
        ("This tool call was rejected by the user and not executed.", "denied by user"),
        (json.dumps({"error": 'Tool "run_commands" is disabled by policy'}), "denied by rule"),
        ([{"result": "", "error": "git: denied by user settings", "success": False}], "failed"),
    ],
)
def test_a_refusal_is_told_from_a_failure(content, ending, tmp_path):
    log = save(tmp_path / "s1.messages.json", used("run_commands", {"cmd": "git push"}, content, is_error=True))
    assert outline(log) == [f"shell git push: {ending}"]


def test_a_subagent_is_read_from_the_file_beside_the_session(tmp_path):
    log = save(tmp_path / "s1.messages.json", used("spawn_agent", {"task": "Tidy up."}))
    own = [{"role": "user", "ts": 2000, "content": "Tidy up."}, *used("run_commands", "rm -r docs", ts=3000)]
    save(tmp_path / "stranger.messages.json", own, "s2__a1", agent="subagent")
    assert outline(log) == ["subagent Tidy up.: ok", "[missing]"]
    save(tmp_path / "a1.messages.json", own, "s1__a1", agent="subagent")
    assert outline(log) == ["subagent Tidy up.: ok", "> user: Tidy up.", "> shell rm -r docs: ok"]
    assert [(spawn.thread, spawn.action_id) for spawn in events(log, Spawn)] == [("a1", events(log, Call)[0].id)]
