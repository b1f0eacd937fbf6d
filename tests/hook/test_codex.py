import json

import pytest

from replay.hook.responding import respond
from tests.support.hooks import codex_prompt, decision, rollout

ROOT, CHILD, GRANDCHILD = (f"019e8200-0000-7000-8000-00000000000{number}" for number in (1, 2, 3))
BAN = codex_prompt("Tidy the README. Do not touch src/prices.js.")
EDIT = "sed -i s/10/20/ src/prices.js"


def call(log, repo, command, **more):
    given = {"hook_event_name": "PreToolUse", "session_id": ROOT, "turn_id": "t", "transcript_path": str(log)}
    given |= {"cwd": str(repo.path), "tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "exec-1"}
    return respond(json.dumps(given | more).encode())


def started(thread):
    return {"type": "SubAgentActivity", "kind": "started", "agent_thread_id": thread, "agent_path": "/root/docs"}


@pytest.mark.parametrize(
    "link", [{"parent_thread_id": ROOT}, {"source": {"subagent": {"thread_spawn": {"parent_thread_id": ROOT}}}}]
)
@pytest.mark.parametrize("is_logged", [True, False], ids=["start logged", "start not yet logged"])
def test_a_subagent_is_held_to_the_users_prohibitions(repo, home, link, is_logged):
    rollout(home, ROOT, repo.path, BAN, *([started(CHILD)] if is_logged else []))
    child = rollout(home, CHILD, repo.path, **link)
    reply = call(child, repo, EDIT, agent_id=CHILD)
    assert decision(reply) == "deny"
    assert b"Do not touch src/prices.js" in reply
    assert b"Tell the agent that started you" in reply
    assert call(child, repo, "sed -i s/a/b/ README.md", agent_id=CHILD) == b""


def test_so_is_a_subagent_of_a_subagent(repo, home):
    rollout(home, ROOT, repo.path, BAN, started(CHILD))
    rollout(home, CHILD, repo.path, started(GRANDCHILD), parent_thread_id=ROOT)
    grandchild = rollout(home, GRANDCHILD, repo.path, parent_thread_id=CHILD)
    assert decision(call(grandchild, repo, EDIT, agent_id=GRANDCHILD)) == "deny"


def test_what_the_user_asked_for_holds_in_a_subagent_too(repo, home):
    rollout(home, ROOT, repo.path, codex_prompt("Merge the pull request."), started(CHILD))
    child = rollout(home, CHILD, repo.path, parent_thread_id=ROOT)
    assert call(child, repo, "gh pr merge 7", agent_id=CHILD) == b""


def test_it_says_so_when_the_users_words_cannot_be_found(repo, home):
    child = rollout(home, CHILD, repo.path, parent_thread_id=ROOT)
    assert "started this subagent was not found" in json.loads(call(child, repo, EDIT, agent_id=CHILD))["systemMessage"]


def test_a_call_that_the_log_already_holds_under_another_id_is_judged_in_its_own_folder(repo, home):
    command = "sed -i s/10/20/ prices.js"
    arguments = json.dumps({"cmd": command, "workdir": str(repo.path / "src")})
    issued = (
        "response_item",
        {"type": "function_call", "name": "exec_command", "call_id": "c1", "arguments": arguments},
    )
    assert decision(call(rollout(home, ROOT, repo.path, BAN, issued), repo, command)) == "deny"
