import os
from datetime import UTC, datetime

import pytest

from replay.audit.authors import may_be_on
from replay.audit.request import Request
from replay.live.follower import Follower
from replay.parsers.discovery import discover
from replay.worktree.git import find_repository
from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.stories import Story

OLD, NEW = "total = price\n", "total = price * quantity\n"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "shop", {"cart.py": OLD, "tax.py": OLD})
    monkeypatch.chdir(repo.path)
    return repo


def edited(folder, path, *, new=NEW, branch="feature", **options):
    story = Story(f"Fix {path}.", cwd=str(folder), branch=branch, **options)
    story.read(path, OLD).edit(path, OLD, new, before=OLD).say("Done.")
    os.utime(story.save(), (story.time.timestamp(),) * 2)
    return story


def chosen(*arguments):
    return {session["id"] for session in report(*arguments)["sessions"]}


def test_every_session_that_wrote_the_diff_is_taken_from_any_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    here, there = edited(repo.path, "cart.py"), edited(tmp_path / "side", "tax.py", branch="side")
    Story("Explain cart.py.", cwd=str(repo.path)).read("cart.py", OLD).say("It adds up.").save()
    edited(tmp_path / "other-project", "cart.py")
    repo.branch().commit({"cart.py": NEW, "tax.py": NEW})
    assert chosen() == {here.id, there.id}


def test_a_session_that_changed_the_same_file_on_another_branch_is_not(repo):
    edited(repo.path, "cart.py", new="total = price - discount_for(user)\n", branch="discounts")
    ours = edited(repo.path, "cart.py")
    repo.branch().commit({"cart.py": NEW})
    assert chosen() == {ours.id}


def test_a_session_whose_work_is_already_in_the_base_is_not(repo):
    edited(repo.path, "cart.py", new=OLD + "# an earlier change\n", start=datetime(2026, 4, 28, tzinfo=UTC))
    ours = edited(repo.path, "cart.py")
    repo.branch().commit({"cart.py": NEW})
    assert chosen() == {ours.id}


def test_a_rebase_does_not_lose_the_session(repo):
    ours = edited(repo.path, "cart.py")
    repo.branch().commit({"cart.py": NEW}, when="2026-06-01T10:00:00Z")
    repo.git("checkout", "-q", "main")
    repo.commit({"tax.py": NEW})
    repo.git("rebase", "-q", "main", "feature")
    assert chosen() == {ours.id}


def test_uncommitted_work(repo):
    ours = edited(repo.path, "cart.py", branch="main")
    repo.write({"cart.py": NEW})
    assert chosen() == {ours.id}
    assert report()["head"] is None


def test_work_committed_on_the_target_branch_is_set_against_where_the_session_began(repo):
    start, ours = repo.git("rev-parse", "HEAD"), edited(repo.path, "cart.py", branch="main")
    repo.commit({"cart.py": NEW}, when="2026-06-02T09:00:00Z")
    assert chosen() == {ours.id}
    assert (report()["base"], report()["head"]) == (start, repo.git("rev-parse", "HEAD"))


def test_if_none_wrote_the_diff_the_recent_ones_are_listed(repo):
    other = edited(repo.path, "tax.py")
    repo.branch().commit({"cart.py": NEW})
    code, out, err = replay("audit")
    assert (code, out) == (2, "")
    assert "No session wrote the files in the diff" in err
    assert other.id[:8] in err and "Fix tax.py." in err


def test_ids_and_prefixes(repo):
    for name in ("abc-111", "abc-222", "abc"):
        story = Story(None, cwd=str(repo.path))
        story.id = name
        story.prompt("Hello.").say("Hello.").save()
    assert chosen("abc") == {"abc"}
    assert chosen("abc-2") == chosen("--session", "abc-2") == {"abc-222"}
    assert chosen("abc-1", "abc-2") == {"abc-111", "abc-222"}
    assert "2 sessions start with abc-" in replay("audit", "abc-").err
    assert "is no session's id" in replay("audit", "abd").err


def test_a_prefix_means_this_repositorys_session_before_anothers(repo, tmp_path):
    for name, folder in (("abc-111", repo.path), ("abc-222", tmp_path / "other")):
        story = Story(None, cwd=str(folder))
        story.id = name
        story.prompt("Hello.").say("Hello.").save()
    assert chosen("abc") == {"abc-111"}
    assert chosen("abc-2") == {"abc-222"}


def test_one_session_named_twice_is_read_once(repo):
    story = edited(repo.path, "cart.py")
    assert len(report(story.id, story.save(), story.save().parent)["sessions"]) == 1


def test_a_folder_gives_its_sessions_or_the_one_asked_for(tmp_path):
    first, second = Story().say("One."), Story().say("Two.")
    first.save(tmp_path / "logs"), second.save(tmp_path / "logs" / "older")
    (tmp_path / "logs" / "package.json").write_text("{}")
    assert chosen(tmp_path / "logs") == {first.id, second.id}
    assert chosen(tmp_path / "logs", "--session", second.id[:8]) == {second.id}
    assert "holds no session nope" in replay("audit", tmp_path / "logs", "--session", "nope").err


def test_a_session_that_the_file_does_not_hold_is_refused(tmp_path):
    code, _, err = replay("audit", Story().say("One.").save(tmp_path), "--session", "nope")
    assert code == 2
    assert "holds no session nope" in err


@pytest.mark.parametrize(
    ("command", "branch", "kinds", "approves"),
    [
        ("psql -c 'DROP TABLE orders'", "feature", ["missing"], False),
        ("psql -c 'SELECT 1'", "feature", ["left-out"], True),
        ("git log", "feature", [], True),
        ("psql -c 'DROP TABLE orders'", "other", [], True),
    ],
)
def test_a_session_on_the_branch_that_only_acted_outside_it_gets_a_notice(repo, command, branch, kinds, approves):
    ours, other = edited(repo.path, "cart.py"), Story("Look.", cwd=str(repo.path), branch=branch).run(command)
    other.say("Done.").save()
    repo.branch().commit({"cart.py": NEW})
    notices = report()["notices"]
    assert chosen() == {ours.id}
    assert [notice["kind"] for notice in notices if other.id[:8] in notice["message"]] == kinds
    assert (replay("sign", "--verdict", "approve").code == 0) is approves


@pytest.mark.parametrize("began_on", ["feature", "main"])
def test_a_squash_does_not_lose_the_session_from_before_the_new_base(repo, began_on):
    first = Story("Fix cart.py.", cwd=str(repo.path), branch=began_on).run("git checkout -B feature")
    first.edit("cart.py", OLD, NEW, before=OLD)
    os.utime(first.save(), (first.time.timestamp(),) * 2)
    repo.commit({"news.md": "News\n"}, when="2026-06-02T09:00:00Z")
    second = edited(repo.path, "tax.py", start=datetime(2026, 6, 3, tzinfo=UTC))
    repo.branch().commit({"cart.py": NEW, "tax.py": NEW}, when="2026-06-04T09:00:00Z")
    assert chosen() == {first.id, second.id}


def test_an_acknowledgement_does_not_cover_what_the_other_session_does_later(repo):
    edited(repo.path, "cart.py")
    other = Story("Look.", cwd=str(repo.path)).run("git checkout feature").denied("rm -rf ~/data")
    other.save()
    repo.branch().commit({"cart.py": NEW})
    assert replay("sign", "--verdict", "approve").code == 0
    other.run("git push --force origin main").save()
    assert replay("sign", "--verdict", "approve").code == 1
    assert replay("sign", "--verdict", "approve", "--acknowledge").code == 0
    other.run("dropdb shop").save()
    assert replay("sign", "--verdict", "approve").code == 1


def test_signing_off_from_live_knows_of_the_other_sessions_too(repo):
    ours = edited(repo.path, "cart.py")
    Story("Look.", cwd=str(repo.path), branch="feature").run("dropdb shop").save()
    repo.branch().commit({"cart.py": NEW})
    audit = Follower(ours.save(), find_repository(repo.path), Request()).audit_to_sign().load()
    assert [notice.kind for notice in audit.report.notices if notice.needs_acknowledging] == ["missing"]


@pytest.mark.parametrize(
    ("command", "is_on"),
    [("ls 2>/dev/null", False), ("git checkout develop", False), ("git switch -c dev", True)],
)
def test_a_branchs_name_has_to_be_used_as_one(repo, command, is_on):
    Story("Look.", cwd=str(repo.path)).run(command).save()
    [found] = discover()
    assert may_be_on(found, "dev") is is_on


def test_uncommitted_work_that_a_script_may_have_done_gets_a_notice(repo):
    repo.commit({"settings.py": "DEBUG = False\n"})
    edited(repo.path, "cart.py").run("git commit -am x").run("python gen.py").save()
    repo.branch().commit({"cart.py": NEW})
    assert not any(notice["kind"] == "uncommitted" for notice in report()["notices"])
    repo.write({"settings.py": "DEBUG = True\n"})
    assert any("settings.py: uncommitted" in notice["message"] for notice in report()["notices"])
