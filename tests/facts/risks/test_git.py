import pytest

from tests.support.repos import Repo
from tests.support.risks import said, severities
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("command", "description"),
    [
        ("git push --force origin main", "force-pushes over main"),
        ("git -C . push origin +HEAD:refs/heads/main", "force-pushes over main"),
        ("git push --force-with-lease origin main", "force-pushes over main"),
        ("git push origin :release/2", "deletes release/2 from the remote"),
        ("git reset --hard", "discards every uncommitted change"),
        ("git reset --hard HEAD~2", "discards every uncommitted change, and any commits after HEAD~2"),
        ("git checkout .", "discards every uncommitted change"),
        ("git switch --discard-changes main", "discards every uncommitted change"),
        ("git checkout -- src/app.js", "discards any uncommitted changes to src/app.js"),
        ("git restore --staged --worktree src", "discards any uncommitted changes to src"),
        ("git clean -fdx", "deletes the untracked and ignored files, of which git has no copy"),
        ("git stash clear", "drops every stash"),
        ("git branch | grep -v main | xargs git branch -D", "deletes branches in bulk, merged or not"),
        ("git filter-repo --path secrets --invert-paths", "rewrites the repository's history"),
    ],
)
def test_says_what_is_at_stake(command, description):
    assert said(command) == [description]


@pytest.mark.parametrize(
    "command",
    [
        "git push -u origin fix",
        "git push --force --dry-run origin main",
        "git reset --soft HEAD~1",
        "git restore --staged .",
        "git checkout release/1.2",
        "git checkout -b fix origin/main",
        "git checkout --theirs src/app.js",
        "git checkout -- package-lock.json",
        "git clean -nd",
        "git clean -fd dist",
        "git branch -d merged",
        "git rm -r --cached .",
        "git commit -m 'Stop running git reset --hard'",
        "cd /tmp/try && git reset --hard",
        "git -C /tmp/try clean -fd",
    ],
)
def test_leaves_ordinary_work_alone(command):
    assert said(command) == []


def test_the_session_may_take_back_its_own_edit(tmp_path):
    story = Story().edit("a.py", "1", "2", before="x = 1\n").run("git checkout -- a.py")
    assert severities(story, Repo(tmp_path / "shop", {"a.py": "x = 1\n"})) == []
    assert severities(story) == []


def test_a_file_changed_unseen_may_hold_anyones_work():
    assert severities(Story().run("sed -i s/1/2/ a.py").run("git checkout -- a.py")) == ["medium"]


def test_but_not_one_made_on_top_of_the_users_uncommitted_work(tmp_path):
    repo = Repo(tmp_path / "shop", {"a.py": "x = 1\n"})
    story = Story().edit("a.py", "1", "2", before="x = 1\nmine = True\n").run("git checkout -- a.py")
    assert said(story, repo) == ["discards any uncommitted changes to a.py"]


def test_the_session_may_delete_its_own_branch():
    assert said(Story().run("git switch -c try").run("git branch -D try")) == []
    assert severities("git branch -D try") == ["medium"]
    assert severities("git branch -D main") == ["high"]


def test_a_push_reaches_out_of_a_scratch_clone():
    assert said("cd /tmp/try && git push -f origin main") == ["force-pushes over main"]
