import json

import pytest

from replay.parsers.events import Call, Result
from replay.parsers.file_ops import Edit, Read, Replace, Write
from tests.support.logs import MIXED, events, outline, write_json, write_lines

RECORDED = [json.loads(path.read_bytes()) for path in sorted((MIXED["openhands"] / "events").iterdir())]


def test_events_read_the_same_in_one_file(tmp_path):
    files = [
        write_lines(tmp_path / "events.jsonl", *RECORDED),
        write_json(tmp_path / "list.json", RECORDED),
        write_json(tmp_path / "page.json", {"items": RECORDED}),
    ]
    assert [outline(file, words=True) for file in files] == [outline(MIXED["openhands"], words=True)] * 3


def test_the_older_apps_events_one_to_a_line(tmp_path):
    run = {"id": 1, "source": "agent", "action": "run", "args": {"command": "make"}}
    seen = {"id": 2, "source": "agent", "observation": "run", "cause": 1, "extras": {"exit_code": 2}}
    assert outline(write_lines(tmp_path / "events.jsonl", run, seen)) == ["shell make: failed 2"]


@pytest.mark.parametrize(
    ("tool", "action", "observation", "op"),
    [
        ("read_file", {"offset": 10, "limit": 5}, {}, Read("a.py", (11, 15))),
        ("write_file", {"content": "2"}, {"is_new_file": True, "new_content": "2"}, Write("a.py", "2", existed=False)),
        (
            "edit",
            {"old_string": "1", "new_string": "2"},
            {"is_new_file": False, "old_content": "x1", "new_content": "x2"},
            Replace("a.py", (Edit("1", "2"),), before="x1"),
        ),
        (
            "edit",
            {"old_string": "1", "new_string": "2", "expected_replacements": 2},
            {},
            Replace("a.py", (Edit("1", "2", everywhere=True),)),
        ),
    ],
)
def test_the_tools_that_are_modelled_on_geminis(tool, action, observation, op, tmp_path):
    common = {"source": "agent", "tool_call_id": "c", "tool_name": tool}
    asked = common | {"id": "1", "kind": "ActionEvent", "action": action | {"file_path": "a.py"}}
    log = write_lines(
        tmp_path / "events.jsonl", asked, common | {"kind": "ObservationEvent", "observation": observation}
    )
    assert (events(log, Result)[0].ops or events(log, Call)[0].ops) == (op,)


def acp(call_id, kind, status, **fields):
    event = {"kind": "ACPToolCallEvent", "source": "agent", "id": f"{call_id}{status}", "title": "Working"}
    return event | {"tool_call_id": call_id, "tool_kind": kind, "status": status, **fields}


def test_the_calls_of_an_agent_that_it_drives(tmp_path):
    diff = {"type": "diff", "path": "/shop/a.py", "old_text": "1", "new_text": "2"}
    failure = {"raw_input": {"command": ["bash", "-lc", "make"]}, "raw_output": {"stdout": "no", "exit_code": 2}}
    log = write_lines(
        tmp_path / "events.jsonl",
        acp("1", "execute", "pending"),
        acp("1", "execute", "failed", **failure),
        acp("2", "edit", "completed", content=[diff]),
        acp("3", "read", "completed", raw_input={"file_path": "/shop/b.py"}),
        acp("4", "read", "completed", raw_input={"command": "cat c.py"}),
        acp("5", "delete", "in_progress", raw_input={"path": "/shop/d.py"}),
        acp("6", "other", "completed"),
    )
    assert outline(log) == [
        "shell make: failed 2",
        "write a.py: ok",
        "read b.py: ok",
        "shell cat c.py: ok",
        "write d.py: no result",
        "unknown acp.other: ok",
    ]
    assert events(log, Call)[2].ops == (Replace("/shop/a.py", (Edit("1", "2"),)),)
