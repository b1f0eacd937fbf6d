from tests.support.repos import Repo
from tests.support.stories import Story


def messages(story, repo=None):
    return [finding.message for finding in story.findings("off-diff", repo)]


def test_an_ignored_file(tmp_path):
    repo = Repo(tmp_path, {".gitignore": "logs/\n"})
    assert messages(Story().run("echo x >> logs/a.log"), repo) == [
        "Written where git ignores it, so the diff does not show it: logs/a.log"
    ]


def test_outside_the_repository():
    assert messages(Story().run("echo x >> ~/.bashrc")) == [
        "Written outside the repository, so the diff does not show it: /home/dev/.bashrc"
    ]


def test_an_edit_that_was_undone(tmp_path):
    repo = Repo(tmp_path, {"a.py": "x\n"})
    story = Story().edit("a.py", "x", "y", before="x\n").run("git checkout -- a.py")
    assert messages(story, repo) == ["Changed and later undone, so the diff does not show it: a.py"]


def test_a_file_made_and_removed():
    assert messages(Story().write("probe.py", "x\n").run("rm probe.py")) == [
        "Changed and later undone, so the diff does not show it: probe.py"
    ]


def test_a_write_that_never_reached_the_branch(tmp_path):
    repo = Repo(tmp_path, {"a.py": "x\n"}).branch().commit({"b.py": "b\n"})
    story = Story().write("b.py", "b\n").edit("a.py", "x", "y", before="x\n")
    assert messages(story, repo) == ["Changed but not shipped, so the diff does not show it: a.py"]


def test_not_plans_temporary_files_clean_ups_or_renames(tmp_path):
    repo = Repo(tmp_path, {".gitignore": "dist/\n"}).branch().commit({"new.py": "x\n"})
    story = Story().write("/home/dev/.claude/plans/p.md", "x\n").write("/tmp/probe.py", "x\n").run("rm -rf dist")
    assert messages(story.write("old.py", "x\n").run("mv old.py new.py"), repo) == []


def test_an_edit_that_git_discarded_from_a_file_that_still_shipped(tmp_path):
    repo = Repo(tmp_path, {"a.py": "x\n"}).branch().commit({"a.py": "y\n"})
    story = Story().edit("a.py", "x", "y").run("git commit -am y").edit("a.py", "y", "z").run("git restore a.py")
    (finding,) = story.findings("off-diff", repo)
    assert [step.number for step in finding.steps] == [4]


def test_an_announced_trial_file_is_only_a_remark():
    assert not messages(Story().say("I'll reproduce it in probe.py.").write("probe.py", "x\n").run("rm probe.py"))
