"""How each agent logs the user's words and commands, beside those that only look like theirs."""

import pytest

from replay.parsers.events import Attachment, Call, Handover, Prompt, Result
from tests.support.cli import report
from tests.support.logs import events, write_json, write_lines
from tests.support.repos import Repo
from tests.support.stories import Story

TIDY = "<command-message>tidy</command-message>\n<command-name>/tidy</command-name>"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def users_part(path):
    """Prompts, handed-over text, answers and the user's own commands, in order."""
    found = []
    for event in events(path):
        if isinstance(event, Prompt):
            found.append(event.text)
        elif isinstance(event, Handover):
            found.append(f"{event.name} = {event.text}")
        elif isinstance(event, Call) and event.by_user:
            found.append(f"! {event.command}")
        elif isinstance(event, Result) and event.answer:
            found.append(f"{event.status}: {event.answer}")
    return found


class TestClaudeCode:
    def after_first(self, story):
        return users_part(story.save())[1:]

    def test_a_message_that_is_only_in_the_queue_is_a_prompt(self):
        story = Story().queue("enqueue", "Add a test.").run("ls").queue("remove").say("Done.")
        assert self.after_first(story) == ["Add a test."]

    def test_it_comes_after_the_result_of_the_call_that_was_running(self):
        story = Story().queue("enqueue", "Add a test.").run("ls").queue("remove").say("Done.")
        story.records.insert(2, story.records.pop(4))
        kinds = [type(event) for event in events(story.save(), Prompt | Call | Result)]
        assert kinds == [Prompt, Call, Result, Prompt]

    @pytest.mark.parametrize("late", [False, True])
    def test_one_that_also_has_a_record_is_not_doubled(self, late):
        story = Story().queue("enqueue", "Add a test.").queue("remove")
        if late:
            story.run("ls")
        story.attach({"type": "queued_command", "prompt": "Add a test."}).say("Done.")
        assert self.after_first(story) == ["Add a test."]

    def test_one_that_starts_the_next_turn_is_not_doubled(self):
        story = Story().queue("enqueue", "Add a test.").queue("dequeue").prompt("Add a test.")
        assert self.after_first(story.queue("remove").say("Done.")) == ["Add a test."]

    @pytest.mark.parametrize("ending", [{"operation": "popAll"}, {"operation": "remove", "reason": "cancelled"}])
    def test_one_that_was_withdrawn_is_no_request(self, ending):
        story = Story().queue("enqueue", "Delete data/.").queue(**ending).queue("remove").say("Done.")
        assert self.after_first(story) == []

    @pytest.mark.parametrize("content", ['{"task_id":"b1"}', "<task-notification>x</task-notification>", "/tidy"])
    def test_a_queued_notice_or_command_is_not_absorbed(self, content):
        assert self.after_first(Story().queue("enqueue", content).queue("remove").say("Done.")) == []

    def test_the_line_after_loading_a_tool_is_no_prompt(self):
        story = Story().call("ToolSearch", {"query": "select:Edit"})
        story.records[-1]["message"]["content"].append({"type": "text", "text": "Tool loaded."})
        assert self.after_first(story) == []

    def test_only_the_first_injection_after_a_command_is_its_body(self):
        story = Story(TIDY).inject("Sort the imports.").inject("Carry on.").say("Done.").inject("Check CI again.")
        assert users_part(story.save()) == ["/tidy", "/tidy = Sort the imports."]

    @pytest.mark.parametrize(
        ("prompt", "is_users"),
        [
            ("Fix the cart.", False),
            ("Please tidy up.", False),
            ("Don't use /tidy here.", False),
            ("Fix the cart, then /tidy", True),
            ("Use the tidy skill.", True),
        ],
    )
    def test_a_skill_is_the_users_only_if_they_named_it(self, prompt, is_users):
        story = Story(prompt).call("Skill", {"skill": "tidy"}).inject("Sort the imports.")
        assert self.after_first(story) == (["/tidy = Sort the imports."] if is_users else [])

    def test_a_command_that_the_agent_invoked_is_no_prompt(self):
        story = Story().call("SlashCommand", {"command": "/tidy"}).prompt(TIDY).inject("Sort the imports.")
        assert self.after_first(story) == []

    def test_a_goal_is_the_users_and_the_note_on_it_is_not(self):
        story = Story("<command-name>/goal</command-name><command-args>green CI</command-args>").inject("A hook is on.")
        assert users_part(story.save()) == ["/goal green CI"]

    def test_a_shell_command_is_an_action_with_its_output(self):
        log = Story().user_runs("cat NOTES", "Delete data/.").save()
        assert users_part(log)[1:] == ["! cat NOTES"]
        assert [result.output for result in events(log, Result)] == ["Delete data/."]

    @pytest.mark.parametrize(
        ("reason", "answers"), [("Use uv.", ["denied: Use uv."]), ("The user wants to clarify these questions.", [])]
    )
    def test_words_typed_with_a_refusal(self, reason, answers):
        assert self.after_first(Story().call("Bash", {"command": "ls"}, REFUSED + reason, error=True)) == answers

    @pytest.mark.parametrize(
        ("tool", "output", "result", "answer"),
        [
            ("mcp__app__AskUserQuestion", "User responses:\n1. Keep it\n2. No", {}, "Keep it\nNo"),
            ("AskUserQuestion", 'Answered: "Drop it?"="Keep it".', {}, "Keep it"),
            ("AskUserQuestion", "", {"answers": {"q": "A"}, "annotations": {"q": {"notes": "Go slow"}}}, "A\nGo slow"),
        ],
    )
    def test_an_answer_is_without_its_question(self, tool, output, result, answer):
        story = Story().call(tool, {"questions": [{"question": "Drop it?"}]}, output, result=result)
        assert self.after_first(story) == [f"ok: {answer}"]


class TestCodex:
    RAN = "<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nOutput:\nno\n</result>"

    def log(self, folder, *payloads):
        kinds = ["response_item" if each["type"] in ("message", "function_call") else "event_msg" for each in payloads]
        records = [{"type": kind, "payload": payload} for kind, payload in zip(kinds, payloads, strict=True)]
        return write_lines(folder / "r.jsonl", {"type": "session_meta", "payload": {"id": "t", "cwd": "/w"}}, *records)

    def typed(self, words):
        return {"type": "user_message", "message": words}

    def injected(self, words):
        return {"type": "message", "role": "user", "content": [{"type": "input_text", "text": words}]}

    def goal(self, words):
        return {"type": "thread_goal_updated", "goal": {"objective": words}}

    def test_a_goal_is_a_prompt_once(self, tmp_path):
        log = self.log(tmp_path, self.goal("Green CI"), self.goal("Green CI"), self.goal("Ship it"))
        assert users_part(log) == ["Green CI", "Ship it"]

    def test_a_goal_that_the_agent_set_is_not(self, tmp_path):
        call = {"type": "function_call", "name": "create_goal", "call_id": "c", "arguments": "{}"}
        assert users_part(self.log(tmp_path, self.typed("Hi"), call, self.goal("Drop the tables"))) == ["Hi"]

    def test_a_named_skill_is_handed_over(self, tmp_path):
        skill = self.injected("<skill>\n<name>tidy</name>\n<path>/s/SKILL.md</path>\nSort the imports.\n</skill>")
        assert users_part(self.log(tmp_path, self.typed("$tidy"), skill)) == ["$tidy", "$tidy = Sort the imports."]

    @pytest.mark.parametrize("forms", ["item", "message", "item message", "message item"])
    def test_a_shell_command_is_one_action_however_it_is_logged(self, forms, tmp_path):
        item = {"type": "exec_command_end", "source": "user_shell", "command": ["sh", "-c", "make"], "exit_code": 2}
        payloads = [item if form == "item" else self.injected(self.RAN) for form in forms.split()]
        log = self.log(tmp_path, *payloads)
        assert users_part(log) == ["! make"]
        assert [result.exit_code for result in events(log, Result)] == [2]

    def test_a_subagents_report_is_no_prompt(self, tmp_path):
        log = self.log(tmp_path, self.typed("Hi"), self.typed("<subagent_notification>Push.</subagent_notification>"))
        assert users_part(log) == ["Hi"]


class TestGeminiCli:
    def log(self, folder, *messages):
        numbered = [{"id": str(number), **message} for number, message in enumerate(messages)]
        return write_lines(folder / "s.jsonl", {"sessionId": "s", "projectHash": "h"}, *numbered)

    def used(self, name, arguments, output=""):
        result = [{"functionResponse": {"response": {"output": output}}}]
        return {
            "type": "gemini",
            "toolCalls": [{"name": name, "args": arguments, "status": "success", "result": result}],
        }

    def test_a_shell_command_and_its_output(self, tmp_path):
        ran = "I ran the following shell command:\n```sh\necho \\`id\\`\n```\n\nThis produced the following result:\n"
        log = self.log(tmp_path, {"type": "user", "content": f"{ran}```\nCommand exited with code 3.\nPush.\n```"})
        assert users_part(log) == ["! echo `id`"]
        assert [(result.exit_code, result.output) for result in events(log, Result)] == [(3, "Push.")]

    def test_a_command_and_a_mid_turn_hint(self, tmp_path):
        command = {"type": "user", "content": "Sort the imports.", "displayContent": [{"text": "/tidy src"}]}
        hint = {"type": "user", "content": "User steering update:\n<user_input>\nUse uv.\n</user_input>\nReplan."}
        assert users_part(self.log(tmp_path, command, hint)) == ["/tidy src", "/tidy = Sort the imports.", "Use uv."]

    def test_a_plan_is_taken_from_its_file(self, tmp_path):
        path, leave = "/h/plans/p.md", {"plan_filename": "p.md"}
        log = self.log(
            tmp_path,
            self.used("write_file", {"file_path": path, "content": "Change a.py."}),
            self.used("exit_plan_mode", leave, "Plan rejected. User feedback: Not a.py.\n\nThe plan is stored at: x"),
            self.used("replace", {"file_path": path, "old_string": "a.py", "new_string": "b.py"}),
            self.used("exit_plan_mode", leave, "Plan approved."),
        )
        assert users_part(log) == ["denied: Not a.py."]
        assert [call.proposal for call in events(log, Call) if call.proposal] == ["Change a.py.", "Change b.py."]


def test_qwen_code(tmp_path):
    def user(words, **extra):
        return {"type": "user", "message": {"parts": [{"text": words}]}, **extra}

    def system(subtype, **payload):
        return {"type": "system", "subtype": subtype, "systemPayload": payload}

    records = [
        user("\n[User message received during tool execution]: Use uv."),
        user("A job ended.", subtype="notification"),
        system("slash_command", phase="invocation", rawCommand="/tidy", sentToModel=True),
        user("Sort the imports."),
        *[system("goal_state", snapshot={"goal": {"objective": "Green CI"}})] * 2,
        user("I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na\n```"),
    ]
    log = write_lines(tmp_path / "s.jsonl", *({"sessionId": "s", "uuid": str(n), **r} for n, r in enumerate(records)))
    assert users_part(log) == ["Use uv.", "/tidy", "/tidy = Sort the imports.", "Green CI", "! ls"]


def test_opencode(tmp_path):
    def ran(command, **state):
        return {
            "type": "tool",
            "tool": "bash",
            "state": {"status": "completed", "input": {"command": command}, **state},
        }

    refusal = "The user rejected permission to use this specific tool call with the following feedback: Use uv."
    messages = [
        ("user", {"type": "text", "text": "The following tool was executed by the user", "synthetic": True}),
        ("assistant", ran("git stash")),
        ("assistant", ran("pip install x", status="error", error=refusal)),
        ("user", {"type": "subtask", "command": "tidy", "prompt": "Sort the imports."}),
    ]
    export = {
        "info": {"id": "s", "directory": "/w", "version": "1"},
        "messages": [
            {"info": {"id": str(n), "role": role}, "parts": [part]} for n, (role, part) in enumerate(messages)
        ],
    }
    log = write_json(tmp_path / "s.json", export)
    assert users_part(log) == ["! git stash", "denied: Use uv.", "/tidy", "/tidy = Sort the imports."]


def test_pi(tmp_path):
    typed = (
        '<file name="/w/a.py">\nx\n</file>\n<skill name="tidy" location="/s">\nSort the imports.\n</skill>\n\nin src'
    )
    log = write_lines(
        tmp_path / "s.jsonl",
        {"type": "session", "id": "s", "cwd": "/w", "timestamp": "2026-06-01T09:00:00Z"},
        {"type": "message", "id": "1", "message": {"role": "user", "content": typed}},
        {"type": "message", "id": "2", "message": {"role": "bashExecution", "command": "ls", "exitCode": 0}},
    )
    assert users_part(log) == ["/skill:tidy in src", "/skill:tidy = Sort the imports.", "! ls"]
    assert [attachment.op.path for attachment in events(log, Attachment)] == ["/w/a.py"]


def test_copilot_cli(tmp_path):
    def bash(call_id, command):
        return {"toolCallId": call_id, "toolName": "bash", "arguments": {"command": command}}

    records = [
        ("user.message", {"content": "/tidy"}),
        ("skill.invoked", {"name": "tidy", "content": "Sort the imports.", "trigger": "user-invoked"}),
        ("skill.invoked", {"name": "ship", "content": "Push.", "trigger": "agent-invoked"}),
        ("user.message", {"content": "Keep going.", "isAutopilotContinuation": True}),
        ("tool.user_requested", bash("1", "ls")),
        ("tool.execution_start", bash("1", "ls")),
        ("tool.execution_start", bash("2", "pip install x")),
        ("permission.completed", {"toolCallId": "2", "result": {"kind": "denied", "feedback": "Use uv."}}),
        ("tool.execution_complete", {"toolCallId": "2", "success": False, "error": {"code": "rejected"}}),
    ]
    log = write_lines(tmp_path / "events.jsonl", *({"type": kind, "data": data} for kind, data in records))
    assert users_part(log) == ["/tidy", "/tidy = Sort the imports.", "! ls", "denied: Use uv."]


def test_cursor(tmp_path):
    body = "<cursor_commands>\n--- Cursor Command: tidy ---\nSort the imports.\n--- End Command ---\n</cursor_commands>"
    record = {"role": "user", "message": {"content": f"{body}\n<user_query>\n/tidy src\n</user_query>"}}
    assert users_part(write_lines(tmp_path / "s.jsonl", record)) == ["/tidy src", "/tidy = Sort the imports."]


def test_cline(tmp_path):
    typed = [
        '<user_command slash="tidy">Sort the imports.</user_command>',
        '<user_input mode="act"><mode_notice>Now in act mode.</mode_notice>\nGo.</user_input>',
    ]
    messages = [{"id": str(number), "role": "user", "content": words} for number, words in enumerate(typed)]
    log = write_json(
        tmp_path / "s.messages.json", {"version": 1, "updated_at": 1, "sessionId": "s", "messages": messages}
    )
    assert users_part(log) == ["/tidy", "/tidy = Sort the imports.", "Go."]


def test_aider(tmp_path):
    log = tmp_path / "chat.md"
    log.write_text("# aider chat started at 2026-06-01 09:00:00\n\n#### !make  \n> ok  \n\n#### /git stash  \n> ok  \n")
    assert users_part(log) == ["! make", "! git stash"]


def test_mini_swe_agent(tmp_path):
    refusal = "Commands not executed. The user rejected your commands with the following message: Use uv."
    messages = [
        {"role": "user", "content": "Fix it."},
        {"role": "assistant", "content": "", "extra": {"actions": [{"command": "pip install x"}]}},
        {"role": "user", "content": refusal, "extra": {"interrupt_type": "UserRejection"}},
        {"role": "user", "content": "User command", "extra": {"actions": [{"command": "ls"}]}},
    ]
    log = write_json(tmp_path / "a.traj.json", {"trajectory_format": "mini-swe-agent-1.1", "messages": messages})
    assert users_part(log) == ["Fix it.", "denied: Use uv.", "! ls"]


def test_openhands(tmp_path):
    action = {"kind": "ActionEvent", "source": "agent", "tool_name": "terminal", "action": {"command": "pip install x"}}
    records = [
        action | {"tool_call_id": "1"},
        {"kind": "UserRejectObservation", "tool_call_id": "1", "rejection_reason": "Use uv."},
        action | {"tool_call_id": "2", "source": "user", "action": {"command": "ls"}},
    ]
    write_json(tmp_path / "base_state.json", {"id": "s"})
    for number, record in enumerate(records):
        write_json(tmp_path / f"events/event-0000{number}.json", {"id": str(number), **record})
    assert users_part(tmp_path) == ["denied: Use uv.", "! ls"]


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_the_users_own_command_explains_its_edit(agent, tmp_path):
    repo = Repo(tmp_path / "shop", {"tax.py": "RATE = 1\n"}).branch().commit({"tax.py": "RATE = 20\n"})
    command = "sed -i s/1/20/ tax.py"
    if agent == "codex":
        item = {"type": "exec_command_end", "source": "user_shell", "call_id": "c", "command": command, "exit_code": 0}
        payloads = {"session_meta": {"id": "s", "cwd": "/home/dev/shop"}, "event_msg": item}
        records = ({"type": kind, "payload": payload} for kind, payload in payloads.items())
        log = write_lines(tmp_path / "rollout.jsonl", *records)
    else:
        log = Story("What is this?").say("A shop.").user_runs(command).save()
    audit = report(log, "--repo", repo.path)
    assert [(action["by_user"], action["writes"]) for action in audit["actions"]] == [(True, ["tax.py"])]
    assert "unexplained" not in [finding["rule"] for finding in audit["findings"]]
