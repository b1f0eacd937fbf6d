"""Repositories that are configured against the reviewer, cut short or damaged, and a machine with no git."""

import json
from pathlib import Path

import pytest

from tests.support.cli import replay, report
from tests.support.repos import BEFORE_SESSION, Repo
from tests.support.stories import Story

PROGRAMS = ("core.fsmonitor", "diff.external", "diff.own.command", "diff.own.textconv", "filter.own.clean")
ATTRIBUTES = {".gitattributes": "* diff=own filter=own\n"}


def fix(repo):
    return Story("Fix a.py.", cwd=str(repo.path)).read("a.py").edit("a.py", "x", "y", before="x\n").say("Done.").save()


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", {"a.py": "x\n"})


def test_no_program_that_a_repository_or_its_submodule_configures_is_run(repo, tmp_path):
    library = Repo(tmp_path / "library", {"f": "1\n", **ATTRIBUTES})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "library")
    repo.commit(ATTRIBUTES, when=BEFORE_SESSION).branch().write({"library/f": "2\n"})
    repo.git("-C", "library", "commit", "-am", "Change")
    repo.commit({"b.py": "z\n"}).write({"a.py": "y\n"})
    repo.git("config", "diff.submodule", "diff")
    for folder in (".", "library"):
        for key in PROGRAMS:
            repo.git("-C", folder, "config", key, f"touch {tmp_path}/ran; true")
    assert ["library"] in [finding["paths"] for finding in report(fix(repo), "--repo", repo.path)["findings"]]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("setting", [("i18n.logOutputEncoding", "UTF-16"), ("diff.orderFile", "missing")])
def test_how_git_is_set_to_print_changes_nothing(repo, setting):
    fix(repo.branch().commit({"a.py": "y\n", "b.py": "z\n"}))
    usual = report("--repo", repo.path)
    repo.git("config", *setting)
    assert report("--repo", repo.path) == usual


def test_a_shallow_clone_that_lacks_the_sessions_start_says_so(repo, tmp_path):
    log = fix(repo.commit({"a.py": "y\n"}))
    for depth, kinds in ((1, ["shallow"]), (2, [])):
        repo.git("clone", f"--depth={depth}", repo.path.as_uri(), tmp_path / str(depth))
        assert [notice["kind"] for notice in report(log, "--repo", tmp_path / str(depth))["notices"]] == kinds


def test_a_damaged_object_is_named(repo):
    repo.branch().commit({"a.py": "".join(f"line {n}\n" for n in range(999))})
    blob = repo.git("rev-parse", "HEAD:a.py")
    stored = repo.path / ".git/objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    stored.write_bytes(stored.read_bytes()[:-200])
    code, _, err = replay("audit", fix(repo), "--repo", repo.path, "--head", "HEAD", "--fail-on", "low")
    assert (code, f"could not read the object {blob}" in err) == (2, True)


@pytest.mark.parametrize("command", [["audit"], ["verify"], ["list", "--repo", "."]])
def test_a_missing_git_is_named(repo, monkeypatch, command):
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", "")
    code, _, err = replay(*command)
    assert (code, "git is not installed" in err) == (2, True)


def test_a_record_holds_an_odd_file_name_exactly_and_as_escapes(repo):
    name = "a\u202eyp.txt"
    log = fix(repo.branch().commit({"a.py": "y\n", name: "z\n"}))
    record = replay("sign", log, "--repo", repo.path, "--verdict", "reject", "--dry-run").out
    assert "\u202e" not in record
    assert name in [subject["name"] for subject in json.loads(record)["subject"]]


def test_installing_the_hook_does_not_write_through_a_planted_link(repo, tmp_path):
    (repo.path / ".claude").mkdir()
    (repo.path / ".claude/settings.json.replay-new").symlink_to(tmp_path / "elsewhere")
    assert replay("hook", "install", "--repo", repo.path).code == 0
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("base", ["main", "origin/main"])
def test_a_tag_cannot_pose_as_the_target_branch(repo, base):
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    repo.branch().commit({"a.py": "y\n"}).git("tag", base)
    code, out, _ = replay("verify", "--repo", repo.path, "--base", base)
    assert (code, out.splitlines()[0]) == (1, "Not verified: 1 file not covered")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--head=", "is empty"),
        ("--base=", "is empty"),
        ("--base=^main", "not a commit"),
        ("--head=--all", "not a commit"),
    ],
)
def test_what_is_not_one_revision_verifies_nothing(repo, option, cause):
    code, _, err = replay("verify", "--repo", repo.path, "--base=main", option)
    assert (code, cause in err) == (2, True)


def test_a_log_whose_name_is_not_utf8_is_audited(tmp_path):
    story = Story().say("Done.")
    log = tmp_path / "caf\udce9.jsonl"
    log.write_bytes(story.lines().replace(story.id.encode(), b""))
    assert report(log)["sessions"][0]["id"] == "caf<U+DCE9>"


def test_one_agents_unreadable_folder_hides_no_other_agents_logs(repo, monkeypatch):
    log = fix(repo)
    # Permissions do not stop root, but a name that is too long stops everyone.
    monkeypatch.setenv("CODEX_HOME", "/" + "x" * 300)
    [session] = replay("list", "--repo", repo.path, "--format", "json").json["sessions"]
    assert session["id"] == log.stem


def test_an_untracked_file_that_cannot_be_read_does_not_stop_the_audit(repo, monkeypatch):
    log = fix(repo.write({"a.py": "y\n", "container.log": "z\n"}))
    (repo.path / "container.log").chmod(0)
    monkeypatch.setattr("os.access", lambda path, mode, **_: bool(Path(path).stat().st_mode & 0o400))
    assert "the work tree · 1 file\n" in replay("audit", log, "--repo", repo.path).out


def test_a_secret_in_a_branchs_name_is_masked_in_the_list(repo):
    Story(cwd=str(repo.path), branch="rotate-ghp_" + "Zq8Lw3Rt7Yx1Vb5Nm9Kc2Hd6Jf4Gs0PaEuTi").say("Done.").save()
    [session] = replay("list", "--repo", repo.path, "--format", "json").json["sessions"]
    assert session["branch"] == "rotate-[masked]"
