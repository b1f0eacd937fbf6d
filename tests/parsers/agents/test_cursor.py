import sqlite3
from contextlib import closing

import pytest

from replay.parsers.events import Call, Prompt, Reasoning, Setting, Spawn
from tests.support.cli import replay, report
from tests.support.logs import MIXED, events, outline, write_lines


def user(text):
    return {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}


def query(text):
    return user(f"<user_query>\n{text}\n</user_query>")


def uses(name, **arguments):
    return {"role": "assistant", "message": {"content": [{"type": "tool_use", "name": name, "input": arguments}]}}


def test_outcomes_are_not_recorded_and_hidden_reasoning_is_not_speech():
    assert {action["status"] for action in report(MIXED["cursor"])["actions"]} == {"unknown"}
    assert not any("REDACTED" in step for step in outline(MIXED["cursor"], words=True))


def test_only_typed_prompts_count_and_they_carry_the_time(tmp_path):
    stamp = "<timestamp>Monday, Jun 1, 2026, 9:00 AM (UTC-3:30)</timestamp>"
    records = user(f"{stamp}\n<user_query>\nGo.\n</user_query>"), user(stamp), user("<user_query>Carry on</user_query>")
    (prompt,) = events(write_lines(tmp_path / "t.jsonl", *records), Prompt)
    assert (prompt.text, prompt.time) == ("Go.", 1780317000)


def test_the_working_folder_is_the_one_that_fits_the_slug(tmp_path):
    path = tmp_path / "home-dev-my-shop/agent-transcripts/a/a.jsonl"
    write_lines(path, query("Go."), uses("Read", path="/etc/hosts"), uses("Read", path="/home/dev/my_shop/src/a.py"))
    assert [setting.cwd for setting in events(path, Setting) if setting.cwd] == ["/home/dev/my_shop"]


def test_subagents_are_matched_by_their_task_and_none_is_left_out(tmp_path):
    tasks = [uses("Task", description=name, prompt=f"Check {name}.") for name in ("docs", "tests")]
    path = write_lines(tmp_path / "a.jsonl", query("Go."), *tasks, uses("Shell", command="last"))
    for file, name in (("1", "tests"), ("2", "docs"), ("3", "stray")):
        write_lines(tmp_path / f"subagents/{file}.jsonl", query(f"Check {name}."), uses("Shell", command=name))
    commands = [step for step in outline(path) if "shell" in step]
    assert commands == [
        f"{line}: no result" for line in ("> shell docs", "> shell tests", "shell last", "> shell stray")
    ]
    assert [(spawn.thread, spawn.label) for spawn in events(path, Spawn)] == [("2", "docs"), ("1", "tests")]


def test_todos_merge_and_mcp_calls_take_their_tools_name(tmp_path):
    first = uses("TodoWrite", todos=[{"id": "1", "content": "Fix"}, {"id": "2", "content": "Test"}])
    update = uses("TodoWrite", merge=True, todos=[{"id": "1", "status": "completed"}])
    mcp = uses("CallMcpTool", server="db", toolName="drop_table", arguments={"name": "users"})
    _, merged, called = events(write_lines(tmp_path / "t.jsonl", query("Go."), first, update, mcp), Call)
    assert merged.plan == (("Fix", "done"), ("Test", "pending"))
    assert (called.tool, called.arguments) == ("mcp__db__drop_table", {"name": "users"})


def test_the_stream_joins_pieces_and_reads_refusals(tmp_path):
    def says(text, **extra):
        return {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}, **extra}

    def shell(subtype, **body):
        return {"type": "tool_call", "subtype": subtype, "call_id": "a\nb", "tool_call": {"shellToolCall": body}}

    path = write_lines(
        tmp_path / "stream.jsonl",
        {"type": "system", "subtype": "init", "apiKeySource": "login", "session_id": "s", "cwd": "/shop"},
        *({"type": "thinking", "subtype": "delta", "text": text} for text in ("Let me ", "see.")),
        *(says(text, timestamp_ms=1) for text in ("I will", " push.")),
        says("I will push.", timestamp_ms=1, model_call_id="1"),
        shell("started", args={"command": "git push"}),
        shell("completed", result={"rejected": {"command": "git push", "reason": ""}}),
        *(says(text, timestamp_ms=2) for text in ("It was", " refused")),
    )
    assert outline(path, words=True) == [
        "agent: I will push.",
        "shell git push: denied by mode",
        "agent: It was refused",
    ]
    assert [thought.text for thought in events(path, Reasoning)] == ["Let me see."]


@pytest.mark.parametrize("tables", [("meta", "blobs"), ("ItemTable", "cursorDiskKV")])
def test_a_database_is_left_alone(tables, tmp_path):
    with closing(sqlite3.connect(tmp_path / "state.db")) as connection:
        connection.executescript("".join(f"CREATE TABLE {name} (key, value);" for name in tables))
    outcome = replay("audit", tmp_path / "state.db")
    assert (outcome.code, "agent-transcripts" in outcome.err) == (2, True)
