"""Work trees and clones that differ from the plain one."""

import hashlib
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.cli import replay
from tests.support.signoffs import Shop

ROWS = "id,name\n1,pen\n"
POINTER = (
    "import hashlib, sys; data = sys.stdin.buffer.read(); print('version https://git-lfs.github.com/spec/v1');"
    "print('oid sha256:' + hashlib.sha256(data).hexdigest()); print('size', len(data))"
)


def with_filter(tmp_path, name):
    """`old.csv` is on main, and the session has written `new.csv`. Running the filter leaves a mark."""
    shop = Shop(tmp_path / "shop", {".gitattributes": f"*.csv filter={name}\n"})
    clean = f'{sys.executable} -c "{POINTER}"' if name == "lfs" else "tr a-z n-za-m"
    shop.git("config", f"filter.{name}.clean", f"touch {tmp_path}/ran; {clean}")
    shop.git("config", f"filter.{name}.smudge", "cat" if name == "lfs" else clean)
    shop.on_main({"old.csv": ROWS}).git("rebase", "main")
    shop.write({"old.csv": ROWS, "new.csv": ROWS + "2,ink\n"}).story.write("new.csv", ROWS + "2,ink\n")
    shop.git("add", "old.csv")
    os.utime(shop.path / "old.csv", (1, 1))
    (tmp_path / "ran").unlink()
    return shop


@pytest.mark.parametrize("is_staged", [False, True])
@pytest.mark.parametrize("name", ["lfs", "rot13"])
def test_an_approval_of_a_filtered_file_survives_its_commit(tmp_path, name, is_staged):
    shop = with_filter(tmp_path, name)
    if is_staged:
        shop.git("add", "new.csv")
        (tmp_path / "ran").unlink()
    record = shop.sign(commit=False)
    assert sorted(record.files) == ["cart.py", "new.csv", "tax.py"]
    assert not (tmp_path / "ran").exists()
    shop.commit()
    (tmp_path / "ran").unlink()
    assert shop.verify()["passed"]
    assert not (tmp_path / "ran").exists()
    assert shop.clone(tmp_path / "ci").verify()["passed"] == (is_staged or name == "lfs")
    assert not shop.commit({"new.csv": ROWS + "2,gun\n"}).verify()["passed"]


def test_an_approved_file_in_the_work_tree_does_not_vouch_for_another_in_the_commit(tmp_path):
    shop = with_filter(tmp_path, "rot13")
    shop.sign()
    shop.commit({"new.csv": ROWS + "2,gun\n"}).write({"new.csv": ROWS + "2,ink\n"})
    assert not shop.verify()["passed"]


def test_the_record_has_no_quick_hash_of_what_a_filter_may_encrypt(tmp_path):
    data = (ROWS + "2,ink\n").encode()
    blob = hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()
    assert blob not in with_filter(tmp_path, "rot13").sign().text


def test_modes_that_git_ignores(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False)
    shop.git("config", "core.fileMode", "false")
    for name in ("cart.py", "tax.py", "README.md"):
        (shop.path / name).chmod(0o777)
    shop.sign()
    assert shop.outcome() == (True, {"cart.py": "identical", "tax.py": "identical"})


def partial_clone(shop, path, *options):
    shop.git("config", "uploadpack.allowFilter", "true")
    return shop.clone(path, "--filter=blob:none", *options)


def test_a_partial_clone_is_audited_and_verified(shop, tmp_path):
    shop.commit({"README.md": None, "notes.md": "Other words.\n"}).commit({"notes.md": "More words.\n"}).sign()
    clone = partial_clone(shop, tmp_path / "ci")
    assert clone.verify()["passed"]
    report = clone.cli("audit", "--format", "json").json
    assert (
        "git fetch --refetch --no-filter origin"
        in next(n for n in report["notices"] if n["kind"] == "partial")["message"]
    )
    assert "unexplained" in {finding["rule"] for finding in report["findings"]}


def test_a_record_that_was_not_fetched_is_not_called_damaged(shop, tmp_path):
    shop.sign()
    clone = partial_clone(shop, tmp_path / "ci", "--branch", "main")
    code, _, err = replay("verify", "--repo", clone.path, "--head", "origin/feature")
    assert (code, "partial clone" in err) == (2, True)
    clone.git(*err.split("`")[1].split()[1:])
    assert clone.verify("--head", "origin/feature")["passed"]


def test_a_policy_that_was_not_fetched_is_not_taken_for_none(shop, tmp_path):
    shop.sign()
    shop.on_main({".replay/config.toml": "[signoff]\nrequire_signature = true\n"})
    code, _, err = replay("verify", "--repo", partial_clone(shop, tmp_path / "ci").path)
    assert (code, "lacks the content of .replay/config.toml" in err) == (2, True)


def test_a_git_that_would_run_filters_is_refused(shop, tmp_path, monkeypatch):
    old_git = tmp_path / "bin/git"
    old_git.parent.mkdir()
    old_git.write_text(
        f'#!/bin/sh\n[ "$1" = version ] && echo git version 2.30.9 && exit\nexec {shutil.which("git")} "$@"\n'
    )
    old_git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{old_git.parent}{os.pathsep}{os.environ['PATH']}")
    code, _, err = shop.cli("audit")
    assert (code, "needs git 2.31 or later" in err) == (2, True)


def test_the_command_that_commits_a_record_works_in_a_sparse_checkout(shop):
    shop.git("sparse-checkout", "set", "--cone", "src")
    command = shop.cli("sign", "--verdict", "approve").out.splitlines()[-1]
    subprocess.run(command, shell=True, check=True, capture_output=True)
    assert shop.verify("--head", "HEAD")["passed"]
