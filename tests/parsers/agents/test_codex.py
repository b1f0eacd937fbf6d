import json

import pytest

from replay.parsers.agents.codex.javascript.reader import tool_uses
from replay.parsers.events import Call, Result
from tests.support.cli import report
from tests.support.logs import AGENTS, FIXTURES, SAMPLES, clone, events, outline, write_lines


def recording(dialect, name):
    return FIXTURES / f"codex-{dialect}" / name / "session.jsonl"


def test_a_careful_session_is_rebuilt_exactly_and_has_no_findings(tmp_path):
    audit = report(SAMPLES["codex"], *clone(AGENTS / "codex/repo.bundle", tmp_path / "shop"))
    assert [finding for finding in audit["findings"] if finding["severity"] != "info"] == []
    assert {change["certainty"] for action in audit["actions"] for change in action["changes"]} == {"exact"}


@pytest.mark.parametrize("dialect", ["0.47.0", "0.177.3-direct", "0.177.3"])
def test_every_dialect_gives_the_same_steps(dialect):
    steps = outline(recording(dialect, "tools"))
    assert steps[1:4] == [
        "other mcp__tracker__get_issue: ok",
        "shell cat config/default.json: ok",
        "write default.json: ok",
    ]
    assert steps[4].endswith("echo finished: ok")


@pytest.mark.parametrize("dialect", ["0.47.0", "0.177.3-direct", "0.177.3"])
def test_output_that_was_cut_is_marked(dialect):
    results = {result.id: result for result in events(recording(dialect, "tools"), Result)}.values()
    assert [result.truncated for result in results if "request 1 served" in result.output] == [True]


def test_subagents_are_read_without_the_history_that_they_copy():
    steps = outline(recording("0.177.3", "subagent"))
    assert steps.count("write default.json: ok") == 1
    assert {"> write auth.md: ok", "> shell sleep 2; npm test: ok"} < set(steps)
    assert not any("default.json" in step for step in steps if step.startswith("> ") and "user" not in step)


def test_a_call_that_left_no_item_is_read_from_its_script():
    assert outline(recording("0.177.3", "hooks"))[3] == "shell rm -r docs: denied by hook"


def test_endings():
    assert outline(recording("0.177.3", "quota"))[-1] == "(cut-off)"
    *_, command, mark = outline(recording("0.177.3-direct", "sigint"))
    assert (command.endswith(": unknown -1"), mark) == (True, "(interrupt)")


def test_a_plan_is_approved_by_the_prompt_after_it():
    assert outline(recording("0.177.3", "plan-mode"))[3:5] == ["plan propose_plan: ok", "user: Implement the plan."]


def test_the_headless_stream_names_the_files_that_changed():
    audit = report(SAMPLES["codex/stream"])
    assert {"config/default.json", "package.json", "src/auth/token.js"} < {file["path"] for file in audit["files"]}
    assert any("holds no prompts" in notice["message"] for notice in audit["notices"])


def test_a_fork_inherits_its_parents_history_up_to_where_it_left(tmp_path):
    def record(kind, **payload):
        return {"timestamp": "2026-06-01T09:00:00Z", "type": kind, "payload": payload}

    def command(text):
        arguments = json.dumps({"cmd": text})
        return record("response_item", type="function_call", name="exec_command", call_id=text, arguments=arguments)

    shared = [record("session_meta", id="parent", cwd="/shop"), command("before")]
    size = write_lines(tmp_path / "rollout-parent.jsonl", *shared).stat().st_size
    write_lines(tmp_path / "rollout-parent.jsonl", *shared, command("later"))
    meta = record("session_meta", id="fork", forked_from_id="parent", history_base={"end_byte_offset": size})
    fork = write_lines(tmp_path / "rollout-fork.jsonl", meta, command("own"))
    assert [call.command for call in events(fork, Call)] == ["before", "own"]
    (tmp_path / "rollout-parent.jsonl").unlink()
    assert outline(fork) == ["[missing]", "shell own: no result"]


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        ('await tools.exec_command({cmd: "ls"})', ["ls"]),
        ("const c = 'rm ' + `-r old`; await tools.exec_command({cmd: c})", ["rm -r old"]),
        ('for (const f of ["a", "b"]) await tools.exec_command({cmd: `cat ${f}`})', ["cat a", "cat b"]),
        ('// tools.exec_command({cmd: "no"})\ntext("tools.exec_command({cmd: 1})")', []),
        ("await tools.exec_command({cmd: load('x')})", [None]),
        ('let c = "ls"; c = other(); await tools.exec_command({cmd: c})', [None]),
    ],
)
def test_a_script_is_read_as_far_as_its_text_tells(script, commands):
    assert [use.argument["cmd"] for use in tool_uses(script)] == commands


@pytest.mark.parametrize("script", ["const t = tools; t[name]({})", "eval(code)", "(" * 5000])
def test_a_script_that_cannot_be_followed_says_so(script):
    assert "" in [use.tool for use in tool_uses(script)]


def test_a_subagents_task_copied_into_its_parents_log_is_not_the_users_prompt(tmp_path):
    records = [
        ("session_meta", {"id": "parent", "cwd": "/w", "cli_version": "0.118.0"}),
        ("event_msg", {"type": "user_message", "message": "Add tests."}),
        ("response_item", {"type": "function_call", "name": "spawn_agent", "arguments": "{}", "call_id": "c1"}),
        (
            "response_item",
            {"type": "function_call_output", "call_id": "c1", "output": "You are the newly spawned agent."},
        ),
        ("event_msg", {"type": "user_message", "message": "Review it. Do not edit files."}),
    ]
    log = tmp_path / "rollout.jsonl"
    log.write_text("".join(json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in records))
    assert report(log)["sessions"][0]["prompts"] == 1


def script(call_id, source, *printed):
    parts = [{"type": "input_text", "text": text} for text in ("Script completed\nOutput:\n", *printed)]
    payloads = (
        {"type": "custom_tool_call", "name": "exec", "call_id": call_id, "input": source},
        {"type": "custom_tool_call_output", "call_id": call_id, "output": parts},
    )
    return [{"type": "response_item", "payload": payload} for payload in payloads]


START = 'const r = await tools.exec_command({cmd: "make test"}); text(r.output); text(`session: ${r.session_id}`);'


@pytest.mark.parametrize(
    ("scripts", "statuses"),
    [
        (script("a", START, "building", "session: 77"), ["failed"]),
        (script("a", START, "test session 1 started", "session: 77"), ["failed"]),
        (script("a", START, "", "session: 77") + script("c", START, "attached to session 77"), ["failed", "unknown"]),
        (script("a", START + 'await tools.exec_command({cmd: "ls"});', "a", "session: 77"), ["unknown", "unknown"]),
    ],
)
def test_a_command_that_a_script_leaves_running_gets_the_result_of_a_later_poll(tmp_path, scripts, statuses):
    poll = 'text(await tools.write_stdin({session_id: 77, chars: ""}));'
    log = write_lines(
        tmp_path / "rollout.jsonl",
        {"type": "session_meta", "payload": {"id": "s", "cwd": "/shop"}},
        *scripts,
        *script("b", poll, json.dumps({"exit_code": 2, "output": "1 failed"})),
    )
    assert [action["status"] for action in report(log)["actions"][:-1]] == statuses
