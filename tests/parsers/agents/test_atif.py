import json
import re
from pathlib import Path

import pytest

from tests.support.cli import report
from tests.support.logs import outline, tokens, write_json


def document(*steps, producer="loop", **root):
    return {"schema_version": "ATIF-v1.7", "session_id": "s", "agent": {"name": producer}, "steps": steps, **root}


def step(name, arguments, **result):
    call = {"tool_call_id": "1", "function_name": name, "arguments": arguments}
    return {"source": "agent", "tool_calls": [call], "observation": {"results": [{"source_call_id": "1", **result}]}}


def run(command):
    return step("run", {"command": command}, extra={"exit_code": 0})


def test_the_manuals_example_is_audited(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/agents.md").read_text()
    (tmp_path / "trajectory.json").write_text(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
    audit = report(tmp_path / "trajectory.json")
    assert [(action["kind"], action["status"]) for action in audit["actions"]] == [("shell", "ok")]
    assert "destructive" in {finding["rule"] for finding in audit["findings"]}


@pytest.mark.parametrize(
    ("producer", "made", "line"),
    [
        ("loop", step("exec", {"command": "make"}, content="boom\nExit code: 2"), "shell make: failed 2"),
        ("loop", step("exec", {"command": "make"}, content="built"), "shell make: unknown"),
        ("loop", step("exec", {"command": "make"}, extra={"exit_code": 2.0}), "shell make: failed 2"),
        ("loop", step("exec", {"command": "make"}, extra={"denied": True}), "shell make: denied"),
        ("loop", step("editor", {"command": "view", "path": "a.py"}, content="x"), "read a.py: ok"),
        ("loop", step("edit", {"path": "a.py", "old_str": "a", "new_str": "b"}, content="Error"), "write a.py: failed"),
        ("loop", step("delete_file", {"path": "a.py"}, content=""), "write a.py: ok"),
        ("loop", step("keys", {"keystrokes": "C-c"}, content=""), "other C-c: ok"),
        ("loop", step("teleport", {"to": "x"}, content=""), "unknown teleport: ok"),
        ("claude-code", step("TodoWrite", {"todos": []}, content=""), "plan TodoWrite: ok"),
        ("codex", step("exec", {"input": 'await tools.exec_command({cmd: "ls"})'}), "shell ls: no result"),
    ],
)
def test_tools_are_known_by_their_producer_or_their_arguments(producer, made, line, tmp_path):
    assert outline(write_json(tmp_path / "t.json", document(made, producer=producer))) == [line]


def test_commands_inside_the_message_are_found_and_others_are_not_taken_for_none(tmp_path):
    answered = {"source": "agent", "observation": {"results": [{"content": "root@box:/app# rm -rf data\n"}]}}
    reply = json.dumps({"analysis": "Clearing.", "commands": [{"keystrokes": "rm -rf data\n"}]})
    audit = report(
        write_json(tmp_path / "t.json", document(answered | {"message": reply}, answered | {"message": "<x/>"}))
    )
    assert [(action["deletes"], action["opaque"]) for action in audit["actions"]] == [(["data"], False), ([], True)]


def test_a_run_continues_across_files_without_its_copied_steps_or_a_cycle(tmp_path):
    copied = run("one") | {"is_copied_context": True}
    write_json(tmp_path / "b.json", document(copied, run("two"), continued_trajectory_ref="a.json"))
    first = write_json(tmp_path / "a.json", document(run("one"), continued_trajectory_ref="b.json"))
    assert outline(first) == ["shell one: ok", "shell two: ok"]


@pytest.mark.parametrize("reference", ["../outside.json", "link.json", "gone.json", "a\0b", "x" * 5000])
def test_a_reference_never_leads_out_of_the_logs_folder(reference, tmp_path):
    outside = write_json(tmp_path / "outside.json", document(run("outside")))
    log = write_json(tmp_path / "logs/a.json", document(run("one"), continued_trajectory_ref=reference))
    (tmp_path / "logs/link.json").symlink_to(outside)
    assert outline(log) == ["shell one: ok", "[missing]"]


def test_subagents_embedded_and_beside(tmp_path):
    def delegates(**reference):
        return step("run_subagent", {"task": "Go"}, content="Done.", subagent_trajectory_ref=[reference])

    write_json(tmp_path / "child.json", document(run("beside")))
    steps = delegates(trajectory_id="c"), delegates(trajectory_path="child.json")
    log = write_json(
        tmp_path / "t.json", document(*steps, subagent_trajectories=[document(run("within"), trajectory_id="c")])
    )
    assert outline(log) == ["subagent Go: ok", "> shell within: ok", "subagent Go: ok", "> shell beside: ok"]


def test_cached_tokens_are_not_counted_twice(tmp_path):
    metrics = {"prompt_tokens": 100, "cached_tokens": 70, "completion_tokens": 5}
    assert tokens(write_json(tmp_path / "t.json", document(run("ls") | {"metrics": metrics}))) == (30, 5, 70)
