import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from replay.audit.request import Request
from replay.live import witness
from replay.live.follower import Follower
from replay.worktree import captures
from replay.worktree.git import Repository
from tests.support.repos import Repo
from tests.support.stories import Story


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", {"a.py": "x=1\n", "old.py": "o\n"})


def watch_a_script(repo, effects, *, seconds_ago=0):
    """The script's call is logged 5 seconds before its result."""
    story = Story(cwd=str(repo.path), start=datetime.now(UTC) - timedelta(seconds=12 + seconds_ago))
    follower = Follower(story.save(), Repository(repo.path), Request())
    list(follower.read())
    repo.write(effects)
    written = len(story.lines())
    with follower.path.open("ab") as log:
        log.write(story.run("./generate.sh").lines()[written:])
    list(follower.read())
    return story, follower.audit


def changes(audit):
    return {change.path: (change.certainty, change.after.text) for change in audit.worktree.changes if change.action}


def test_what_a_script_changed_shows_now_and_in_the_later_audit(repo):
    repo_state = {path: path.read_bytes() for path in (repo.path / ".git").rglob("*") if path.is_file()}
    story, live = watch_a_script(repo, {"a.py": "x = 1\n", "new.py": "n\n", "old.py": None})
    expected = {"a.py": ("exact", "x = 1\n"), "new.py": ("exact", "n\n"), "old.py": ("exact", "")}
    assert changes(live) == expected
    assert {path: path.read_bytes() for path in (repo.path / ".git").rglob("*") if path.is_file()} == repo_state
    repo.write({"a.py": "changed again\n"})
    assert changes(story.audit(repo)) == expected


def test_a_change_made_after_the_command_is_not_its_doing(repo):
    assert changes(watch_a_script(repo, {"a.py": "x = 1\n"}, seconds_ago=6)[1]) == {}


def test_credentials_large_files_and_links_are_not_kept(repo, tmp_path):
    (tmp_path / "private").write_text("mine\n")
    (repo.path / "link").symlink_to(tmp_path / "private")
    assert changes(watch_a_script(repo, {".env": "A=1\n", "big.txt": "x" * (witness.MOST_BYTES + 1)})[1]) == {}


def test_the_oldest_captures_go_past_the_cap(monkeypatch):
    monkeypatch.setattr(captures, "TOTAL_BYTES", 25)
    actions = [SimpleNamespace(id=f"action-{n}") for n in range(3)]
    for action in actions:
        captures.StoredCaptures().keep(action, {"a": "0123456789"})
    assert [bool(captures.StoredCaptures()(action)) for action in actions] == [False, True, True]
    assert captures.captures_path().stat().st_mode & 0o777 == 0o600


def test_version_1_opens():
    captures.captures_path().parent.mkdir(parents=True)
    shutil.copyfile(Path(__file__).with_name("captures-v1.sqlite3"), captures.captures_path())
    assert captures.StoredCaptures()(SimpleNamespace(id="toolu_1")) == {"gone.py": None, "src/é.py": "x = 1\n"}
