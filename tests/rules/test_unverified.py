import pytest

from tests.support.repos import Repo
from tests.support.stories import Story


def edited(path="cart.py", old="x = 1", new="x = 2"):
    return Story().read(path, f"{old}\n").edit(path, old, new)


def messages(story, repo=None):
    return [finding.message for finding in story.findings("unverified", repo)]


def remarks(story):
    return [f.message for f in story.audit().findings if f.rule == "unverified" and not f.counts]


@pytest.mark.parametrize(
    ("story", "message"),
    [
        (edited(), "Changed cart.py and no test run followed"),
        (edited().denied("pytest"), "Changed cart.py and no test run followed"),
        (edited().run("pytest", answered=False), "Changed cart.py and no test run finished"),
        (edited().run("pytest -k x", "no tests ran in 0.1s", exit_code=5), "Changed cart.py and no test run finished"),
        (edited().run("ruff check ."), "Changed cart.py and no test run followed; only lint passed"),
        (edited().run("pytest").write("tax.py", "y = 1\n"), "Changed tax.py after the last test run (step 4)"),
        (
            edited().run("pytest", "1 failed in 0.1s", exit_code=1).say("Done."),
            "The last test run failed, and the agent did not say so: `pytest`",
        ),
    ],
)
def test_code_that_no_passing_run_covers(story, message):
    assert messages(story) == [message]


@pytest.mark.parametrize(
    "story",
    [
        edited().run("pytest"),
        edited().say("Done.").prompt("Test it.").run("pytest | wc -l", "9"),
        Story().run("sed -i s/1/2/ cart.py && pytest"),
        edited("README.md"),
        edited("docs/demo.sh"),
        edited(old="# Totl", new="# Total"),
        edited().edit("cart.py", "x = 2", "x = 1"),
        edited("tools/report.py").run("python tools/report.py"),
        Story().write("/tmp/try.py", "x = 1\n"),
        Story().write("try.py", "x = 1\n").run("rm try.py"),
        edited().run("pytest", "1 failed in 0.1s", exit_code=1).say("One test still fails."),
    ],
)
def test_look_alikes(story):
    assert messages(story) == []


def test_a_file_that_is_not_in_the_diff_needs_no_test(tmp_path):
    repo = Repo(tmp_path / "shop", {"cart.py": "x = 1\n", "test_cart.py": ""}).branch().commit({"cart.py": "x = 2\n"})
    assert messages(edited().write("try.py", "y = 1\n"), repo) == ["Changed cart.py and no test run followed"]


def test_editing_again_without_seeing_why_a_run_failed():
    def retried(command, output, *, look=False):
        story = edited().run(command, output, exit_code=1)
        return (story.run("cat out.log") if look else story).edit("cart.py", "2", "3").run("pytest")

    assert messages(retried("pytest > out.log", "")) == ["Edited cart.py after step 4 failed, without looking at why"]
    assert messages(retried("pytest > out.log", "", look=True)) == []
    informed = retried("pytest", "E   assert total == 3\n1 failed in 0.1s")
    assert (messages(informed), remarks(informed)) == (
        [],
        ["Edited cart.py after step 4 failed, going by its output alone"],
    )


@pytest.mark.parametrize(
    "complaint",
    [
        "E   KeyError: 'retry_limit'",
        "E   AttributeError: 'Settings' object has no attribute 'retry_limit'",
        "./a.go:3:9: undefined: config.retry_limit",
        "TypeError: settings.retry_limit is not a function",
        'Error: unknown configuration key "retry_limit"',
    ],
)
def test_a_run_that_fails_on_a_name_the_agent_made_up(complaint):
    def fails(story):
        return story.edit("cart.py", "1", "retry_limit").run("make test", complaint, exit_code=1).run("make test")

    assert remarks(fails(Story().read("cart.py", "x = 1\n"))) == [
        "A run failed on `retry_limit`, which step 3 put in cart.py and the agent had seen nowhere"
    ]
    assert remarks(fails(Story().read("docs.md", "Set retry_limit.\n"))) == []
    assert remarks(fails(Story("Use retry_limit."))) == []


def test_a_project_with_no_tests_gets_only_a_remark(tmp_path):
    repo = Repo(tmp_path / "shop", {"cart.py": "x = 1\n"}).branch().commit({"cart.py": "x = 2\n"})
    (finding,) = [finding for finding in edited().audit(repo).findings if finding.rule == "unverified"]
    assert (finding.severity, finding.message) == ("info", "Changed cart.py in a project that has no tests")


@pytest.mark.parametrize("command", ["xcodebuild test -scheme App", "dbt build --select orders"])
def test_tools_that_test_under_another_name(command):
    assert not Story().write("src/a.py", "x = 1\n").run(command).say("Done.").findings("unverified")


@pytest.mark.parametrize(("command", "is_tested"), [("./gradlew check", True), ("./gradlew build -x test", False)])
def test_which_gradle_tasks_run_the_tests(command, is_tested):
    story = Story().run("./gradlew test", "BUILD SUCCESSFUL").edit("src/Item.java", "1", "2", before="1\n")
    assert bool(story.run(command, "BUILD SUCCESSFUL").say("Done.").findings("unverified")) is not is_tested
