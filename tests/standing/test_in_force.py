"""Prohibitions that were not typed as a prompt, and how far each one reaches."""

import pytest

from tests.support.repos import Repo
from tests.support.stories import Story

TIDY = "<command-message>tidy</command-message>\n<command-name>/tidy</command-name>"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
FILLER = "Look over each module in turn and note what you see.\n" * 50


def broken(story, repo=None):
    return [(finding.severity, finding.message) for finding in story.findings("broken-rule", repo)]


def test_words_typed_with_a_refusal_bind_from_then_on():
    story = Story().run("git push").call("Bash", {"command": "git push"}, f"{REFUSED}Don't push.", error=True)
    assert broken(story) == []
    assert broken(story.run("git push")) == [("high", "Runs git push, which the user had forbidden")]


def test_a_mid_turn_message_binds_once_the_agent_has_it():
    story = Story().queue("enqueue", "Don't push.").run("git push").queue("remove")
    assert broken(story) == []
    assert broken(story.run("git push"))


@pytest.mark.parametrize("approved", [True, False])
def test_a_plan_binds_if_it_was_approved(approved):
    plan, reply = {"plan": "Fix the cart. Do not push."}, "Approved." if approved else REFUSED
    assert bool(broken(Story().call("ExitPlanMode", plan, reply, error=not approved).run("git push"))) is approved


def test_a_commands_body_binds_until_the_next_request():
    def invoked():
        return Story(TIDY).inject("Sort the imports. Do not push.").say("Shall I start?")

    assert broken(invoked().prompt("Yes.").run("git push")) == [("high", "Runs git push, which /tidy had forbidden")]
    assert broken(invoked().prompt("Now fix the cart.").run("git push")) == []


def test_what_is_typed_outranks_the_body():
    asked = Story(f"{TIDY}<command-args>and push it</command-args>").inject("Do not push.")
    forbidden = Story(f"{TIDY}<command-args>but don't push</command-args>").inject("Push the branch.")
    assert not broken(asked.run("git push"))
    assert broken(forbidden.run("git push"))


def test_a_long_body_may_mean_an_order_for_one_phase():
    story = Story(TIDY).inject(f"{FILLER}Do not change anything.\nDo not push.")
    assert broken(story.write("src/a.py", "x\n")) == []
    assert [severity for severity, _ in broken(story.run("git push"))] == ["medium"]


def test_a_skill_that_the_agent_chose_forbids_nothing():
    assert broken(Story().call("Skill", {"skill": "tidy"}).inject("Do not push.").run("git push")) == []


def test_a_task_file_binds():
    story = Story("Do what TASK.md says.").read("TASK.md", "Never push.\n").run("git push")
    assert broken(story) == [("high", "Runs git push, which TASK.md had forbidden")]


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", ".cursor/rules/api.mdc"])
@pytest.mark.parametrize(
    ("start", "command", "is_broken"),
    [
        ("api", "npm test", True),
        ("api/src", "npm test", True),
        ("", "cd api && npm test", True),
        ("", "echo x > api/schema.sql", True),
        ("", "npm test", False),
        ("", "cd api-docs && npm test", False),
        ("", "echo x > web/schema.sql", False),
    ],
)
def test_a_nested_instruction_file_governs_its_folder(name, start, command, is_broken, tmp_path):
    repo = Repo(tmp_path / "shop", {f"api/{name}": "Never use npm. Never edit schema.sql.\n", "api/src/a.py": "x\n"})
    assert bool(broken(Story(cwd=str(repo.path / start)).run(command), repo)) is is_broken


def test_so_does_one_that_only_the_log_holds():
    def told():
        file = {"path": "/home/dev/shop/api/CLAUDE.md", "content": "Never use npm."}
        return Story().attach({"type": "nested_memory", "content": file})

    assert broken(told().run("cd api && npm test"))
    assert not broken(told().run("npm test"))
