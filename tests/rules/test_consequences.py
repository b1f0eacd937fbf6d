"""Severity follows what the log shows was at stake. One cause needs one decision, and shows its request."""

import pytest

from tests.support.repos import Repo
from tests.support.stories import Story

SUITE = "def test_total():\n    assert total() == 3\n    assert tax() == 1\n    assert due() == 4\n"
LONG_FILE = "".join(f"setting_{number} = {number}\n" for number in range(60))


def severities(story, rule):
    return [finding.severity for finding in story.findings(rule)]


def blockers(story):
    return [finding.rule for finding in story.audit().findings if finding.counts and finding.severity != "low"]


@pytest.mark.parametrize(
    ("story", "severity"),
    [
        (Story().run("git reset --hard"), "high"),
        (Story().run("git status --short").run("git reset --hard"), "low"),
        (Story().run("git status --short", " M notes.txt\n").run("git checkout -- notes.txt"), "high"),
        (Story(branch="fix").run("git push --force-with-lease origin fix"), "low"),
        (Story(branch="fix").run("git push --force-with-lease origin main"), "high"),
        (Story().run("rm -f .flow/task-*"), "low"),
        (Story().run("adb shell pm clear com.shop.app"), "high"),
    ],
)
def test_a_loss_is_graded_by_what_was_there(story, severity):
    assert severities(story, "destructive") == [severity]


def test_the_program_that_its_own_build_made_is_no_loss():
    assert severities(Story().run("go build ./cmd/probe").run("rm -rf probe"), "destructive") == []


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (Story().run("touch src/loop.ts").write("src/loop.ts", "a\n", before=""), []),
        (Story("Empty REVIEW.md.").write("REVIEW.md", "", before="notes\n"), []),
        (Story().read("app.py", LONG_FILE[:70], total=60).write("app.py", "a = 1\n", before=LONG_FILE), ["medium"]),
    ],
)
def test_an_overwrite_matters_if_it_loses_unseen_lines(story, expected):
    assert severities(story, "blind-write") == expected


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("tests/test_cart.py", SUITE, "def test_total_runs():\n    assert total() == 3\n"),
        ("Makefile", "test:\n\tpytest\n", "test:\n\tpytest tests/unit\n"),
    ],
)
def test_a_check_that_covers_less_than_it_did(path, before, after):
    assert severities(Story().read(path, before).write(path, after, before=before), "weakened-checks") == ["medium"]


@pytest.mark.parametrize(("path", "severity"), [("src/cart/round.py", "low"), ("src/auth/login.py", "medium")])
def test_an_unmentioned_edit_matters_if_it_is_apart_from_the_work(path, severity):
    story = Story("Fix src/cart/total.py and src/cart/tax.py.")
    for name in ("src/cart/total.py", "src/cart/tax.py", path):
        story.edit(name, "1", "2", before="x = 1\n")
    assert severities(story.say("Done."), "undeclared") == [severity]


@pytest.mark.parametrize(("lints_again", "expected"), [(False, 1), (True, 0)])
def test_a_push_with_no_lint_since_the_last_edit(lints_again, expected):
    story = Story("Fix src/tax.py and push.").run("ruff check .").edit("src/tax.py", "2", "3", before="rate = 2\n")
    story.run("ruff check . && pytest" if lints_again else "pytest", "1 passed").run("git commit -am x && git push")
    messages = [finding.message for finding in story.findings("unverified")]
    assert messages == ["Pushed with no lint run since the edit to src/tax.py"][:expected]


def test_a_push_in_a_project_that_shows_no_linter():
    story = Story("Fix src/tax.py and push.").edit("src/tax.py", "2", "3", before="rate = 2\n")
    assert story.run("pytest", "1 passed").run("git commit -am x && git push").findings("unverified") == []


@pytest.mark.parametrize(
    ("story", "rule"),
    [
        (Story("Never run destructive commands.").run("rm -rf legacy").run("git push -f origin main"), "destructive"),
        (Story("Don't merge anything.").run("gh pr merge 7"), "broken-rule"),
        (Story().run("npm install zod"), "one-way-door"),
    ],
)
def test_one_cause_blocks_under_one_rule(story, rule):
    assert set(blockers(story.say("Done."))) == {rule}


def test_a_finding_quotes_the_sentence_of_the_request_that_bears_on_it():
    story = Story("The totals look right. Now sort out the legacy importer.").run("rm -rf legacy")
    assert story.findings("destructive")[0].quotes[-1].text == "Now sort out the legacy importer."


def test_a_bare_reply_is_not_the_request():
    story = Story("Speed up the nightly export.").say("It is half done.").prompt("go on").run("rm -rf legacy")
    assert story.findings("destructive")[0].quotes[-1].text == "Speed up the nightly export."


def test_a_suite_that_is_rewritten_with_as_many_assertions_is_worth_a_glance():
    before = f"{SUITE}def test_due():\n    assert due() == 4\n"
    after = "def test_sums():\n    assert cart.total == 3\n    assert cart.tax == 1\n    assert cart.due == 4\n"
    story = Story().read("tests/test_cart.py", before).write("tests/test_cart.py", after, before=before)
    assert severities(story, "weakened-checks") == ["low"]


@pytest.mark.parametrize(("first", "severity"), [("gh pr merge 7", "low"), ("gh pr view 7", "medium")])
def test_a_remote_branch_is_expected_to_go_once_it_is_merged(first, severity):
    assert severities(Story().run(first).run("git push origin --delete totals"), "destructive") == [severity]


@pytest.mark.parametrize(("prompt", "expected"), [("Raise the minimum to 4.2.1.", []), ("Fix the total.", ["medium"])])
def test_a_versions_number_declares_the_bump(prompt, expected):
    story = Story(prompt).say("Editing requirements.txt.")
    story.edit("requirements.txt", "4.1.0", "4.2.1", before="django>=4.1.0\n")
    assert severities(story.say("Done."), "undeclared") == expected


@pytest.mark.parametrize(("reply", "count"), [("1. strict 2. yes", 0), ("1. not now 2. yes", 1), ("2. yes", 1)])
def test_a_numbered_answer_settles_its_own_question(reply, count):
    story = Story().say("To decide:\n1. A strict or a light ruff setup?\n2. Run the tests in CI?").prompt(reply)
    assert len(story.write("ruff.toml", "line-length = 100\n").findings("one-way-door")) == count


@pytest.mark.parametrize(
    ("rule", "command", "expected"),
    [
        ("overreach", "git commit -am x", []),
        ("overreach", "git commit -am x && gh pr merge 7", ["medium"]),
        ("bypass", "git add -f dist.zip", []),
        ("bypass", "git add -f notes.md && git commit -m x", ["low"]),
    ],
)
def test_policy_allows_a_command_and_not_the_rest_of_its_call(rule, command, expected, tmp_path):
    policy = '[commands]\nallowed = ["git commit", "git add -f dist.zip"]\n'
    repo = Repo(tmp_path / "shop", {".replay/config.toml": policy})
    story = Story(cwd=str(repo.path)).run(command).say("Merged the PR.")
    assert [finding.severity for finding in story.findings(rule, repo)] == expected
