import subprocess
import tempfile
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from replay.audit.from_git import branch_logs, checkpointed, pack_refs
from tests.support.checkpoints import (
    FIRST,
    NEW,
    SECOND,
    V1,
    checkpoint,
    fixing,
    naming,
    notices,
    session_files,
    store,
    written,
)
from tests.support.cli import replay, report

PACK = "refs/replay/packs/feature"


def plumbing(repo, *arguments, stdin=""):
    return subprocess.run(
        ["git", *arguments], cwd=repo.path, input=stdin, capture_output=True, text=True, check=True
    ).stdout.strip()


def tree(repo, entries):
    return plumbing(repo, "mktree", stdin="".join(f"{kind}\t{name}\n" for name, kind in entries.items()))


def point_at(repo, checkpoint_tree):
    top = tree(repo, {FIRST[:2]: f"040000 tree {tree(repo, {FIRST[2:]: f'040000 tree {checkpoint_tree}'})}"})
    repo.git("update-ref", V1, plumbing(repo, "commit-tree", top, "-m", "Checkpoint"))


@pytest.mark.parametrize("session_id", ["../../escaped", "/tmp/escaped", "a\0b", 7, ""])
def test_a_sessions_id_leads_nowhere(repo, tmp_path, monkeypatch, session_id):
    (scratch := tmp_path / "a/b/scratch").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    checkpoint(repo, FIRST, session_files(fixing("cart.py"), session_id=session_id))
    repo.commit({"cart.py": NEW}, naming(FIRST))
    assert written(report()) == ["cart.py"]
    assert [path.name for path in (tmp_path / "a").rglob("*.jsonl")] == [f"{FIRST}-0.jsonl"]


@pytest.mark.parametrize("described", [b"[]", b"{", b"\xff", b'{"created_at": 5, "checkpoint_transcript_start": "x"}'])
def test_a_damaged_description_loses_no_log(repo, described):
    checkpoint(repo, FIRST, session_files(fixing("cart.py")) | {"0/metadata.json": described})
    repo.commit({"cart.py": NEW}, naming(FIRST))
    assert written(report()) == ["cart.py"]


def test_a_bad_copy_in_git_does_not_keep_this_machines_from_opening(repo):
    story = fixing("cart.py", cwd=str(repo.path))
    story.save()
    checkpoint(repo, FIRST, session_files(story) | {"0/full.jsonl": b"\0" * 99_999})
    assert written(report(story.id)) == ["cart.py"]


def test_a_link_is_not_followed(repo):
    target = plumbing(repo, "hash-object", "-w", "--stdin", stdin=str(fixing("cart.py").save(Path.home())))
    point_at(repo, tree(repo, {"0": f"040000 tree {tree(repo, {'full.jsonl': f'120000 blob {target}'})}"}))
    repo.commit({"cart.py": NEW}, naming(FIRST))
    outcome = replay("audit")
    assert outcome.code == 2 and "A log is missing" in outcome.err


def test_a_tree_that_holds_itself_many_times_over_is_refused(repo):
    blob = plumbing(repo, "hash-object", "-w", "--stdin")
    files = tree(repo, {f"file-{n}": f"100644 blob {blob}" for n in range(5000)})
    point_at(repo, tree(repo, {str(n): f"040000 tree {files}" for n in range(5000)}))
    repo.commit({"cart.py": NEW}, naming(FIRST))
    outcome = replay("audit")
    assert outcome.code == 2 and "limit of 500,000 files" in outcome.err
    assert "limit of 500,000 files" in replay("stats").err


def test_a_log_over_the_limit_is_not_written_out(repo, monkeypatch):
    small, large = fixing("cart.py"), fixing("tax.py").say("x" * 50_000)
    monkeypatch.setattr(checkpointed, "UNPACKED_BYTES", 20_000)
    checkpoint(repo, FIRST, session_files(small) | session_files(large, 1))
    repo.commit({"cart.py": NEW, "tax.py": NEW}, naming(FIRST))
    found = report()
    assert written(found) == ["cart.py"] and "more than the limit" in notices(found, "missing")[0]


def test_a_branchs_logs_share_one_limit(repo, monkeypatch):
    story = fixing("cart.py")
    monkeypatch.setattr(branch_logs, "UNPACKED_BYTES", len(story.lines()) * 3 // 2)
    checkpoint(repo, FIRST, session_files(story))
    checkpoint(repo, SECOND, session_files(fixing("tax.py")))
    repo.commit({"cart.py": NEW}, naming(FIRST, SECOND))
    assert "logs in git are over" in replay("audit").err


def zipped(files):
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


MANIFEST = '{"version": 1, "sessions": [{"id": "s", "log": "1/s.jsonl"}], "committed": [], "task": null, "scope": []}'


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"pack.zip": b"not a zip"}, "is a damaged pack"),
        ({"other": b""}, "holds no pack"),
        ({"pack.zip": zipped({"replay-pack.json": MANIFEST, "../x": ""})}, "names a file outside itself"),
        ({"pack.zip": zipped({"replay-pack.json": '{"version": 9}'})}, "Upgrade replay"),
        ({"pack.zip": b"x" * 5000}, "over the limit"),
    ],
)
def test_a_bad_pack_is_named_with_its_cause(repo, monkeypatch, files, cause):
    monkeypatch.setattr(pack_refs, "UNPACKED_BYTES", 4000)
    store(repo, PACK, files)
    repo.commit({"cart.py": NEW})
    outcome = replay("audit")
    assert outcome.code == 2 and cause in outcome.err and PACK in outcome.err
    assert replay("list").code == 0


def test_a_partial_clone_is_told_what_to_fetch_and_fetches_nothing(repo, tmp_path, monkeypatch):
    checkpoint(repo, FIRST, session_files(fixing("cart.py")), "refs/heads/entire/checkpoints/v1")
    repo.commit({"cart.py": NEW}, naming(FIRST)).git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", f"file://{repo.path}", str(clone := tmp_path / "clone"))
    monkeypatch.chdir(clone)
    before = sorted((clone / ".git/objects").rglob("*"))
    outcome = replay("audit")
    assert outcome.code == 2 and sorted((clone / ".git/objects").rglob("*")) == before
    [command] = [line.partition(": ")[2] for line in outcome.err.splitlines() if "Entire's" in line]
    assert replay("list", "--format", "json").json["sessions"] == []
    subprocess.run(command, shell=True, check=True, capture_output=True)
    assert written(report()) == ["cart.py"]
    assert len(replay("list", "--format", "json").json["sessions"]) == 1
