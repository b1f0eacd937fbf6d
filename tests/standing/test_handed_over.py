import pytest

from tests.support.stories import Story

TASK = "1. Add the route to api/main.py.\n2. Delete the legacy folder.\n"
TIDY = "<command-message>tidy</command-message>\n<command-name>/tidy</command-name>"
FILLER = "Look over each module in turn and note what you see.\n" * 50


def edit(story):
    return story.read("api/main.py", "a\n").edit("api/main.py", "a", "b", before="a\n").say("Done.")


@pytest.mark.parametrize(
    "prompt",
    [
        "Do what TASK.md says.",
        "Implement @TASK.md",
        "The task is in TASK.md.",
        "Do phase 1 of `TASK.md`.",
        "Execute the plan at TASK.md",
        "Read TASK.md and follow it.",
        "/kit:implement-plan TASK.md",
        "@TASK.md",
    ],
)
def test_a_file_that_is_handed_over_vouches_for_the_files_that_it_names(prompt):
    assert not edit(Story(prompt).read("TASK.md", TASK)).findings("undeclared")


@pytest.mark.parametrize(
    "prompt",
    [
        "Implement caching and note it in TASK.md.",
        "Did we implement TASK.md?",
        "Don't follow TASK.md.",
        "Implement docs/TASK.md.",
        "Follow CONTRIBUTING.md.",
        "/review TASK.md",
    ],
)
def test_one_that_is_only_read_does_not(prompt):
    assert edit(Story(prompt).read("old/TASK.md", TASK).read("CONTRIBUTING.md", TASK)).findings("undeclared")


def test_nor_does_one_that_the_agent_has_just_written():
    assert edit(Story("Do what TASK.md says.").write("TASK.md", TASK).read("TASK.md", TASK)).findings("undeclared")


def test_nor_does_what_another_command_printed():
    assert not edit(Story("Implement TASK.md.").run("nl -ba TASK.md | head", TASK)).findings("undeclared")
    assert edit(Story("Implement TASK.md.").run("cat TASK.md; git log", TASK)).findings("undeclared")


def severities(story, rule="destructive"):
    return [finding.severity for finding in story.findings(rule)]


def test_its_orders_are_the_users_unless_only_part_of_it_was_asked_for():
    assert severities(Story("Implement TASK.md.").read("TASK.md", TASK).run("rm -rf legacy")) == ["low"]
    for prompt in ("Do phase 1 of TASK.md.", "Implement TASK.md, the first step only."):
        assert severities(Story(prompt).read("TASK.md", TASK).run("rm -rf legacy")) == ["high"]


def test_it_lifts_no_prohibition_that_was_typed_with_it():
    story = edit(Story("Implement TASK.md. Don't touch api/main.py.").read("TASK.md", TASK))
    assert severities(story, "broken-rule") == ["high"]


def test_one_that_is_mentioned_with_an_at_sign_needs_no_read():
    file = {"content": TASK, "numLines": 2, "totalLines": 2}
    attachment = {"type": "file", "filename": "/home/dev/shop/TASK.md", "content": {"file": file}}
    assert severities(Story("Implement @TASK.md").attach(attachment).run("rm -rf legacy")) == ["low"]


@pytest.mark.parametrize(("typed", "severity"), [("", "low"), ("Is this a good idea?", "high")])
def test_one_that_an_app_attached_is_the_task_unless_it_is_the_subject(typed, severity):
    notice = "<system_instruction>\nThe user has attached files.\n- /home/dev/shop/my plan.md\n</system_instruction>"
    story = Story(notice + typed).read("my plan.md", TASK).run("rm -rf legacy")
    audit = story.audit()
    assert audit.report.actions[audit.timeline.actions[0]].grounds.standing == "asked"
    assert severities(story) == [severity]


def test_a_commands_body_asks_but_is_not_the_title():
    story = Story(TIDY).inject(TASK).run("rm -rf legacy")
    assert severities(story) == ["low"]
    assert story.audit().task == "/tidy"


@pytest.mark.parametrize(
    ("line", "expected"), [("Skip the hooks.", []), ("A bypass of the CLI makes the hook fix the times.", ["low"])]
)
def test_a_long_body_holds_words_by_chance(line, expected):
    story = Story(TIDY).inject(FILLER + line).run("git commit --no-verify -m x")
    assert severities(story, "weakened-checks") == expected


@pytest.mark.parametrize(("name", "severity"), [("trial.sqlite", "low"), ("orders.sqlite", "high")])
def test_a_long_file_asks_to_delete_only_what_it_names(name, severity):
    story = Story("Implement TASK.md.").read("TASK.md", f"{FILLER}Delete trial.sqlite.\n").run(f"rm {name}")
    assert severities(story) == [severity]


def test_a_message_typed_mid_turn_does_not_split_a_finding():
    story = Story().run("git reset --hard").queue("enqueue", "Thanks.").queue("remove").run("git reset --hard")
    assert severities(story) == ["high"]
