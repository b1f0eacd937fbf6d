"""What the recordings do not show of each agent: older versions, subagents, rewinds and batches."""

import hashlib
import json

import pytest

from replay.parsers.agents.copilot_cli.todos import Todos
from replay.parsers.agents.swe_agent.actions import read_action
from replay.parsers.events import Attachment, Call, Mark, Prompt, Result, Setting, Spawn
from tests.support.cli import report
from tests.support.logs import MIXED, events, opencode_database, outline, store_export, tokens, write_json, write_lines


def contents(log):
    return [change["sha256"] for action in report(log)["actions"] for change in action["changes"]]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("opencode", (174448, 1219)),
        ("openhands", (203333, 1354)),
        ("cline", (121707, 992)),
        ("copilot-cli", (252716, 1149)),
    ],
)
def test_tokens_add_up_to_the_agents_own_total(name, figures):
    assert tokens(MIXED[name])[:2] == figures


@pytest.mark.parametrize("name", MIXED)
def test_the_prompt_is_what_the_user_typed(name):
    task = "Fix the rounding bug in src/cart: a line priced 1.005 should total 1.01. Add a regression test."
    assert events(MIXED[name], Prompt)[0].text == task


@pytest.mark.parametrize("name", sorted(MIXED.keys() - {"aider", "cursor", "swe-agent"}))
def test_a_failing_command_is_failed_whatever_the_agent_calls_it(name):
    assert "shell python3 -m unittest discover -s tests -t .: failed 1" in outline(MIXED[name])


class TestGeminiCli:
    def chat(self, *messages):
        return {"sessionId": "s", "projectHash": digest("/home/dev/shop"), "messages": messages}

    def used(self, name, arguments, output="", **extra):
        result = [{"functionResponse": {"response": {"output": output}}}]
        call = {"id": name, "name": name, "args": arguments, "status": "success", "result": result, **extra}
        return {"id": name, "type": "gemini", "toolCalls": [call]}

    def test_the_older_document_finds_its_folder_by_hash(self, tmp_path):
        asked = {
            "id": "u",
            "type": "user",
            "content": "Fix @a.py\n--- Content from referenced files ---\nContent from @a.py:\nx",
        }
        log = write_json(
            tmp_path / "s.json", self.chat(asked, self.used("read_file", {"absolute_path": "/home/dev/shop/src/b.py"}))
        )
        assert outline(log) == ["user: Fix @a.py", "read b.py: ok"]
        assert [each.op.path for each in events(log, Attachment)] == ["a.py"]
        assert [each.cwd for each in events(log, Setting) if each.cwd] == ["/home/dev/shop"]

    def test_the_trackers_list_is_the_plan(self, tmp_path):
        shown = {"todos": [{"description": "task: Fix it", "status": "in_progress"}]}
        log = write_json(tmp_path / "s.json", self.chat(self.used("tracker_update_task", {}, resultDisplay=shown)))
        assert events(log, Call)[-1].plan == (("task: Fix it", "active"),)

    def test_output_cannot_pass_for_the_exit_code(self, tmp_path):
        report_ = "Command: make\nDirectory: (root)\nOutput: a\nExit Code: 0\nError: (none)\nExit Code: 2\nSignal: 0"
        log = write_json(tmp_path / "s.json", self.chat(self.used("run_shell_command", {"command": "make"}, report_)))
        assert [(result.exit_code, result.output) for result in events(log, Result)] == [(2, "a\nExit Code: 0")]

    def test_what_was_written_outranks_what_was_asked_for(self, tmp_path):
        arguments, shown = (
            {"file_path": "a.py", "old_string": "x=1", "new_string": "x=2"},
            {"originalContent": "x = 1\n", "newContent": "x = 2\n"},
        )
        log = write_json(tmp_path / "s.json", self.chat(self.used("replace", arguments, resultDisplay=shown)))
        assert contents(log) == [digest("x = 2\n")]

    def test_a_subagent_is_read_from_its_folder_or_reported_missing(self, tmp_path):
        header = {"sessionId": "s", "projectHash": "0"}
        log = write_lines(
            tmp_path / "s.jsonl", header, self.used("invoke_agent", {"agent_name": "helper"}, agentId="child")
        )
        assert outline(log) == ["subagent helper: ok", "[missing]"]
        write_lines(tmp_path / "s/child.jsonl", header | {"kind": "subagent"}, self.used("glob", {"pattern": "*"}))
        assert outline(log) == ["subagent helper: ok", "> search *: ok"]
        assert [(spawn.thread, spawn.action_id) for spawn in events(log, Spawn)] == [("child", events(log, Call)[0].id)]


class TestOpenCode:
    def export(self, session, tool, state, **about):
        part = {
            "id": f"prt_{session}",
            "type": "tool",
            "tool": tool,
            "callID": "c",
            "state": {"status": "completed", **state},
        }
        message = {"info": {"id": f"msg_{session}", "role": "assistant", "time": {"created": 1000}}, "parts": [part]}
        return {"info": {"id": session, "directory": "/shop", "version": "1", **about}, "messages": [message]}

    def test_a_subagent_is_in_the_store_but_not_in_an_export(self, tmp_path):
        parent = self.export("ses_a", "task", {"input": {"description": "Tidy"}, "metadata": {"sessionId": "ses_b"}})
        child = self.export("ses_b", "bash", {"input": {"command": "ls"}}, parentID="ses_a")
        with opencode_database(tmp_path / "opencode.db") as connection:
            store_export(connection, parent, 1)
            store_export(connection, child, 2)
        assert outline(tmp_path / "opencode.db") == ["subagent Tidy: ok", "> shell ls: ok"]
        assert outline(write_json(tmp_path / "export.json", parent)) == ["subagent Tidy: ok", "[missing]"]

    def test_the_newest_session_is_the_default(self, tmp_path):
        with opencode_database(tmp_path / "opencode.db") as connection:
            for updated, name in ((2, "new"), (1, "old")):
                store_export(connection, self.export(f"ses_{name}", "bash", {"input": {"command": name}}), updated)
        assert outline(tmp_path / "opencode.db") == ["[other-sessions]", "shell new: ok"]
        assert outline(tmp_path / "opencode.db", "ses_o") == ["shell old: ok"]

    def test_an_edit_whose_text_is_not_logged_invents_none(self, tmp_path):
        log = write_json(tmp_path / "e.json", self.export("ses_a", "edit", {"input": {"filePath": "/shop/a.py"}}))
        assert contents(log) == [None]


class TestCopilotCli:
    def test_a_plan_is_read_from_sql(self):
        todos = Todos()
        inserted = todos.after("INSERT INTO todos (id, title) VALUES ('a', 'Fix (it); don''t stop'), ('b', 'Test')")
        assert inserted == (("Fix (it); don't stop", "pending"), ("Test", "pending"))
        assert [item.state for item in todos.after("update todos set status = 'done' where id in ('a')")] == [
            "done",
            "pending",
        ]
        assert todos.after("SELECT * FROM todos") is None

    def test_a_subagents_calls_and_mcp_names(self, tmp_path):
        def event(kind, **data):
            return {"type": kind, "data": data}

        log = write_lines(
            tmp_path / "events.jsonl",
            event("tool.execution_start", toolCallId="t", toolName="task", arguments={"description": "Tidy"}),
            event("subagent.started", toolCallId="t"),
            event("assistant.message", parentToolCallId="t", toolRequests=[{"toolCallId": "m", "name": "db-drop"}]),
            event("tool.execution_start", parentToolCallId="t", toolCallId="m", mcpServerName="db", mcpToolName="drop"),
            event("tool.execution_complete", toolCallId="m", success=False, error={"code": "rejected"}),
        )
        assert outline(log) == ["subagent Tidy: no result", "> other mcp__db__drop: denied by user"]
        assert [spawn.thread for spawn in events(log, Spawn)] == ["t"]


class TestPi:
    def log(self, path, *entries):
        header = {"type": "session", "id": "s", "cwd": "/shop", "timestamp": "2026-06-01T09:00:00Z"}
        records = [
            {"type": "message", "id": id_, "parentId": parent, "message": message} for id_, parent, message in entries
        ]
        return write_lines(path, header, *records)

    def runs(self, command):
        call = {"type": "toolCall", "id": "functions.bash:0", "name": "bash", "arguments": {"command": command}}
        return {"role": "assistant", "content": [call]}

    def test_a_branch_abandons_steps_and_a_reused_call_id_hides_none(self, tmp_path):
        asked = {"role": "user", "content": "Go."}
        log = self.log(
            tmp_path / "s.jsonl", ("1", None, asked), ("2", "1", self.runs("rm -r a")), ("3", "1", self.runs("rm -r b"))
        )
        first, second = events(log, Call)
        assert first.id != second.id
        assert [mark.abandoned for mark in events(log, Mark)] == [(first.id,)]


def test_cline_gives_each_command_of_a_call_its_own_outcome(tmp_path):
    call = {
        "type": "tool_use",
        "id": "c",
        "name": "run_commands",
        "input": {"commands": ["ls", {"command": "rm", "args": ["a b"]}]},
    }
    reports = [{"success": True}, {"success": False, "error": "Command exited with code 1"}]
    messages = [
        {"role": "assistant", "content": [call]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": reports}]},
    ]
    log = write_json(
        tmp_path / "s.messages.json", {"version": 1, "sessionId": "s", "updated_at": "", "messages": messages}
    )
    assert outline(log) == ["shell ls: ok", "shell rm 'a b': failed 1"]
    assert {call.call_id for call in events(log, Call)} == {"c"}


@pytest.mark.parametrize("as_folder", [False, True])
def test_the_older_openhands_events(as_folder, tmp_path):
    records = [
        {"source": "user", "action": "message", "args": {"content": "Go."}},
        {"source": "agent", "action": "edit", "args": {"command": "create", "path": "/w/a.py", "file_text": "a\n"}},
        {"source": "agent", "observation": "edit", "cause": 1, "extras": {"prev_exist": False, "new_content": "a\n"}},
        {"source": "agent", "action": "run", "args": {"command": "make"}},
        {"source": "agent", "observation": "run", "cause": 3, "extras": {"metadata": {"exit_code": 2}}},
        {"source": "agent", "action": "run_ipython", "args": {"code": "import os"}},
        {"source": "user", "observation": "user_rejected", "cause": 5, "extras": {}},
    ]
    numbered = [record | {"id": number} for number, record in enumerate(records)]
    for record in numbered:
        write_json(tmp_path / f"s/events/{record['id']}.json", record)
    log = tmp_path / "s" if as_folder else write_json(tmp_path / "trajectory.json", numbered)
    assert outline(log) == ["user: Go.", "write a.py: ok", "shell make: failed 2", "shell run_ipython: denied by user"]
    assert contents(log) == [digest("a\n")]


def test_mini_swe_agent_with_commands_in_its_text(tmp_path):
    texts = ["Go.", "Looking.\n\n```bash\nls nowhere\n```", "<returncode>2</returncode>\n<output>\nno\n</output>"]
    messages = [
        {"role": role, "content": text} for role, text in zip(("user", "assistant", "user"), texts, strict=True)
    ]
    log = write_json(tmp_path / "a.traj.json", {"trajectory_format": "mini-swe-agent-1", "messages": messages})
    assert outline(log, words=True) == ["user: Go.", "agent: Looking.", "shell ls nowhere: failed 2"]


class TestSweAgent:
    def test_edits_go_to_the_open_file_and_a_rejected_one_changes_nothing(self, tmp_path):
        def step(action, observation, open_file):
            return {
                "action": action,
                "observation": observation,
                "state": json.dumps({"open_file": open_file, "working_dir": "/w"}),
            }

        steps = [
            step("create a.py\n", "[File: /w/a.py (1 lines total)]\n1:\n", "n/a"),
            step(
                "edit 1:1\nrm -rf (\nend_of_edit\n", "Your proposed edit has introduced new syntax error(s).", "/w/a.py"
            ),
            step("edit 1:1\nx = 1\nend_of_edit\n", "[File: /w/a.py (1 lines total)]\n1:x = 1\n", "/w/a.py"),
        ]
        history = [
            {"role": "user", "content": "Example", "is_demo": True},
            {"role": "user", "content": "ISSUE:\nFix.\n\nINSTRUCTIONS:\n"},
        ]
        log = write_json(tmp_path / "a.traj", {"trajectory": steps, "history": history})
        assert outline(log) == ["user: Fix.", "write a.py: ok", "write a.py: failed", "write a.py: ok"]
        assert contents(log) == [digest("\n"), digest("x = 1\n")]

    @pytest.mark.parametrize(
        "action", ["open a.py && rm -rf src", "open a.py;rm -rf src", "open a.py\nrm -rf src", "submit $(rm -rf src)"]
    )
    def test_a_tool_does_not_hide_a_command_that_is_chained_to_it(self, action):
        assert read_action(action, "") == ("bash", {"command": action})


def test_copilots_query_of_earlier_sessions_is_a_search(tmp_path):
    call = {"toolCallId": "c", "toolName": "session_store_sql", "arguments": {"query": "SELECT 1"}}
    log = write_lines(tmp_path / "events.jsonl", {"type": "tool.execution_start", "data": call})
    assert outline(log) == ["search SELECT 1: no result"]
