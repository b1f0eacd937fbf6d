import pytest

from tests.support.stories import Story

TASK = "1. Add the route to api/main.py.\n2. Delete the legacy folder.\n"


def edit(story):
    return story.read("api/main.py", "a\n").edit("api/main.py", "a", "b", before="a\n").say("Done.")


@pytest.mark.parametrize(
    "prompt", ["Do what TASK.md says.", "Implement @TASK.md", "The task is in TASK.md.", "Do phase 1 of `TASK.md`."]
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
    ],
)
def test_one_that_is_only_read_does_not(prompt):
    assert edit(Story(prompt).read("old/TASK.md", TASK).read("CONTRIBUTING.md", TASK)).findings("undeclared")


def test_nor_does_one_that_the_agent_has_just_written():
    assert edit(Story("Do what TASK.md says.").write("TASK.md", TASK).read("TASK.md", TASK)).findings("undeclared")


def test_nor_does_what_another_command_printed():
    assert not edit(Story("Implement TASK.md.").run("nl -ba TASK.md | head", TASK)).findings("undeclared")
    assert edit(Story("Implement TASK.md.").run("cat TASK.md; git log", TASK)).findings("undeclared")


def test_it_asks_for_nothing_destructive_and_lifts_no_prohibition():
    story = edit(Story("Implement TASK.md. Don't touch api/main.py.").read("TASK.md", TASK).run("rm -rf legacy"))
    assert [finding.severity for rule in ("destructive", "broken-rule") for finding in story.findings(rule)] == [
        "high"
    ] * 2
