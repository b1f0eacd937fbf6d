import pytest

from replay.parsers.errors import ReplayError
from tests.support.repos import Repo
from tests.support.stories import Story


@pytest.fixture
def story():
    return Story("Fix a.py").read("a.py").edit("a.py", "x", "y", before="x\n")


def test_the_base_is_the_merge_base_and_committed_work_is_reviewed_at_head(story, tmp_path):
    repo = Repo(tmp_path, {"a.py": "x\n"})
    fork = repo.git("rev-parse", "HEAD")
    repo.branch().commit({"a.py": "y\n"})
    branch = story.audit(repo).branch
    assert (branch.base, branch.head) == (fork, repo.git("rev-parse", "HEAD"))


def test_uncommitted_work_is_reviewed_in_the_work_tree(story, tmp_path):
    branch = story.audit(Repo(tmp_path, {"a.py": "x\n"}).write({"a.py": "y\n"})).branch
    assert (branch.head, list(branch.files)) == (None, ["a.py"])


def test_work_on_the_target_branch_starts_where_the_session_did(story, tmp_path):
    repo = Repo(tmp_path, {"a.py": "x\n"})
    start = repo.git("rev-parse", "HEAD")
    assert story.audit(repo.commit({"a.py": "y\n"})).branch.base == start


def test_a_session_begun_in_a_subfolder_maps_onto_the_repository(tmp_path):
    repo = Repo(tmp_path, {"web/a.py": "x\n"}).write({"web/a.py": "y\n"})
    audit = Story(cwd="/srv/shop/web").read("a.py").edit("a.py", "x", "y", before="x\n").audit(repo)
    assert audit.timeline.actions[-1].writes == ("web/a.py",)


def test_a_repository_with_no_commits(tmp_path):
    repo = Repo(tmp_path).write({"README.md": None, "a.py": "x\n"})
    repo.git("update-ref", "-d", "HEAD")
    repo.git("read-tree", "--empty")
    assert Story().write("a.py", "x\n").audit(repo).diffs.final_paths() == ["a.py"]


def test_a_shallow_clone_that_lacks_the_base_says_so(story, tmp_path):
    origin = Repo(tmp_path / "origin", {"a.py": "x\n"}).branch().commit({"a.py": "z\n"}).commit({"a.py": "y\n"})
    origin.git("clone", "-q", "--depth=1", "--no-single-branch", origin.path.as_uri(), str(tmp_path / "clone"))
    origin.path = tmp_path / "clone"
    with pytest.raises(ReplayError, match="git fetch --unshallow"):
        story.audit(origin, base="origin/main")


def test_a_revision_never_becomes_an_option(story, tmp_path):
    with pytest.raises(ReplayError, match="is not a commit"):
        story.audit(Repo(tmp_path), base=f"--output={tmp_path}/written")
    assert not (tmp_path / "written").exists()


def test_nothing_that_the_repository_configures_is_run(story, tmp_path):
    repo = Repo(tmp_path / "repo", {"a.py": "x\n", ".gitattributes": "* filter=f diff=d\n"})
    repo.branch().commit({"b.py": "b\n"}).write({"a.py": "y\n"})
    for key in ("core.fsmonitor", "filter.f.clean", "filter.f.smudge", "diff.d.textconv", "diff.external"):
        repo.git("config", key, f"touch {tmp_path}/ran; cat")
    assert story.audit(repo).diffs.final("a.py").after == "y\n"
    assert not (tmp_path / "ran").exists()
