"""What the user ran with `!` explains its edits, and is not held against the agent."""

import pytest

from replay.review.records.account import Account
from replay.standing.grounds import Standing
from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.stories import Story

FILES = {"src/cart.py": "rate = 1\n", "tests/test_cart.py": "def test_rate():\n    assert 1\n"}


@pytest.mark.parametrize(
    "command",
    [
        "git reset --hard",
        "git push --force origin main",
        "git commit --no-verify -m wip",
        "rm tests/test_cart.py",
        "npm install left-pad",
        "echo 'rate = 2' > src/cart.py",
        "echo x > /etc/hosts",
        "echo '{}' > .claude/settings.json",
    ],
)
def test_no_rule_blames_the_agent(command, tmp_path):
    repo = Repo(tmp_path / "shop", FILES)
    story = Story("What is this? Don't change anything. Never push.", cwd=str(repo.path)).say("A shop.")
    assert [finding.message for finding in story.user_runs(command).audit(repo).findings if finding.counts] == []


def test_it_is_credited_with_its_lines_and_shown_as_the_users(tmp_path):
    repo = Repo(tmp_path / "shop", FILES).branch().commit({"src/cart.py": "rate = 2\n"})
    story = Story(cwd=str(repo.path), branch="feature").say("Set it to 2.").user_runs("sed -i s/1/2/ src/cart.py")
    audit = story.audit(repo)
    [action] = audit.timeline.actions
    assert set(audit.diffs.trace("src/cart.py").authors.values()) == {action}
    assert audit.report.actions[action].grounds[:2] == (Standing.ASKED, "the user ran it")
    assert Account(audit).fields()["actions"][0]["by_user"] is True
    assert report(story.save(), "--repo", repo.path)["actions"][0]["by_user"] is True
    assert "user ! sed -i" in replay("export", story.save(), "--repo", repo.path).out


def test_a_secret_that_it_exposes_is_still_a_finding():
    story = Story().user_runs("cat .env", "DB_PASSWORD=q8Zr4mXv7TnB2kLw9\n").say("Done.")
    [finding] = story.findings("secret")
    assert (finding.severity, finding.message[:13]) == ("low", "The user read")


def test_a_yes_after_it_still_answers_the_agent():
    story = Story().say("Shall I delete the exports folder?").user_runs("ls exports").prompt("Yes.")
    assert [finding.severity for finding in story.run("rm -rf exports").findings("destructive")] == ["low"]


def test_what_the_user_made_is_not_the_agents_to_delete():
    assert not Story().run("mkdir exports").run("rm -rf exports").findings("destructive")
    assert Story().user_runs("mkdir exports").run("rm -rf exports").findings("destructive")


def test_the_agents_word_that_it_left_a_file_alone_stands():
    story = Story().user_runs("sed -i s/1/2/ src/cart.py").say("I did not change src/cart.py.")
    assert not story.findings("false-claim")
