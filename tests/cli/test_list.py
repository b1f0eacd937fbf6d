import os

import pytest

from tests.support.cli import replay
from tests.support.repos import Repo
from tests.support.stories import Story

TOKEN = "ghp_" + "Zq8Kx3Vb7Nm2Lp9Rt4Wy6Hc1Jd5Fg0Sa8Ue3"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "shop").branch()
    monkeypatch.chdir(repo.path)
    return repo


def session(folder, task, name, modified):
    story = Story(None, cwd=str(folder), branch="feature")
    story.id = name
    os.utime(story.prompt(task).write("a.md", "A\n").say("Added a.md.").save(), (modified, modified))
    return story


def test_latest_first_with_ids_that_tell_them_apart(repo, tmp_path):
    session(repo.path, "Add a.md.", "0123456789-first", 1_780_000_000)
    session(repo.path / "docs", f"Use {TOKEN}\nfor [bold]this\x07.", "0123456789-second", 1_780_003_600)
    session(tmp_path / "shop-two", "Not ours.", "elsewhere", 1_780_007_200)
    assert replay("list").out.splitlines() == [
        "Id            Agent        Last active       Branch   Sign-off  Task",
        "0123456789-s  claude-code  2026-05-28 21:26  feature  -         Use [masked] for [bold]this␇.",
        "0123456789-f  claude-code  2026-05-28 20:26  feature  -         Add a.md.",
    ]
    assert replay().out == replay("list").out


def test_the_last_verdict_shows(repo):
    story = session(repo.path, "Add a.md.", "0123456789", 1_780_000_000)
    repo.commit({"a.md": "A\n"})
    for verdict in ("reject", "approve"):
        assert replay("sign", story.id, "--verdict", verdict).code == 0
        assert [row["verdict"] for row in replay("list", "--format", "json").json["sessions"]] == [verdict]
    assert "  approved  " in replay("list").out


@pytest.mark.parametrize("command", [["list"], []])
def test_with_no_sessions_it_says_what_to_try(repo, command):
    code, out, err = replay(*command)
    assert (code, out) == (0, "")
    assert "replay demo" in err


def test_an_approval_is_not_stretched_to_what_the_session_did_afterwards(repo):
    story = session(repo.path, "Add a.md.", "0123456789", 1_780_000_000)
    repo.commit({"a.md": "A\n"})
    assert replay("sign", story.id, "--verdict", "approve").code == 0
    story.prompt("Thanks.").run("psql -c 'drop table orders'").save()
    assert "  approved in part  " in replay("list").out
    assert "approved in part" in replay("search", "orders").out
    assert "went on after that sign-off" in replay("handoff").out


def test_a_session_that_only_a_record_is_left_of_is_listed_and_opens_by_its_id(repo):
    story = session(repo.path, "Add a.md.", "0123456789", 1_780_000_000)
    repo.commit({"a.md": "A\n"})
    assert replay("sign", story.id, "--verdict", "approve").code == 0
    story.save().unlink()
    (row,) = replay("list", "--format", "json").json["sessions"]
    assert (row["id"], row["task"], row["verdict"], row["from_record"]) == ("0123456789", "Add a.md.", "approve", True)
    assert row["branch"] == "feature"
    by_id, by_path = (replay("audit", name) for name in ("01234567", row["path"]))
    assert by_id == by_path
    assert "Add a.md." in by_id.out
    assert "is no session's id" in replay("audit", "98765432").err
