"""Reverts, release branches and forks."""

from datetime import UTC, datetime

import pytest

from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.signoffs import CART, FIXED, Shop
from tests.support.stories import Story

LATER = datetime(2026, 8, 1, tzinfo=UTC)


def approve(shop, base):
    shop.story = Story("Go on.", start=LATER).say("Done.")
    shop.cli("note", "--base", base, "--rule", "unexplained", "--decision", "accept")
    assert shop.cli("sign", "--base", base, "--verdict", "approve").code == 0
    return shop.commit(message="Audit")


def land(shop, branch, into, how="merge"):
    if how == "rebase":
        shop.git("rebase", into, branch)
    shop.git("checkout", "-q", into)
    shop.git("merge", {"merge": "--no-ff", "squash": "--squash", "rebase": "--ff-only"}[how], "--no-edit", branch)
    return shop.commit() if how == "squash" else shop


@pytest.fixture
def merged(shop):
    shop.sign("request-changes")
    shop.sign()
    return land(shop, "feature", "main")


@pytest.mark.parametrize("base_moved_on", [False, True])
def test_an_approved_revert_passes(merged, base_moved_on):
    merge = merged.git("rev-parse", "HEAD")
    if base_moved_on:
        merged.commit({"cart.py": "top = 0\n" + FIXED})
    merged.branch("undo").git("revert", "-m", "1", "--no-edit", merge)
    assert (merged.verify()["passed"], merged.verify()["problems"]) == (False, [])
    assert approve(merged, "main").verify()["passed"]


def test_a_revert_takes_along_the_records_of_states_that_were_never_merged(shop):
    shop.commit({"cart.py": CART, "tax.py": None, "try.py": "x = 1\n"}).sign("request-changes")
    shop.commit({"try.py": None, ".env": "PIN=1234\n"}).sign()
    land(shop, "feature", "main").branch("undo").git("revert", "-m", "1", "--no-edit", "HEAD")
    assert approve(shop, "main").verify()["passed"]


def test_work_begun_on_the_target_before_a_pull_verifies_on_its_branch(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False)
    shop.git("stash", "-u")
    shop.on_main({"cart.py": "pulled = 1\n" + CART}).git("merge", "main")
    shop.git("stash", "pop")
    shop.sign()
    assert shop.verify()["passed"]


def test_a_revert_passes_with_the_old_records_put_back(merged):
    merged.branch("undo").git("revert", "-m", "1", "--no-edit", "HEAD")
    approve(merged, "main").git("checkout", "main", "--", ".replay")
    assert merged.commit().verify()["passed"]


def test_undoing_part_of_a_change_is_no_leave_to_delete_its_records(merged):
    merged.branch("undo").commit({"tax.py": None} | {record.path: None for record in merged.records})
    assert "was deleted" in approve(merged, "main").verify()["problems"][0]


def test_a_reverted_change_needs_a_new_approval_to_come_back(merged):
    merged.git("revert", "-m", "1", "--no-edit", "HEAD")
    merged.branch("again").git("revert", "--no-edit", "HEAD")
    assert merged.outcome() == (False, {"cart.py": "not-covered", "tax.py": "not-covered"})


def test_undoing_and_redoing_does_not_lift_a_rejection(shop, first):
    shop.sign("reject", key=first)
    shop.commit(
        {"cart.py": CART, "tax.py": None, ".replay/.gitattributes": None}
        | dict.fromkeys([f"{shop.records[0].path}{end}" for end in ("", ".sig")])
    )
    shop.commit({"cart.py": FIXED}).sign()
    assert "was deleted by commit" in shop.verify()["problems"][0]


def edit(shop, old, new):
    return shop.commit({"cart.py": (shop.path / "cart.py").read_text().replace(f"{old}\n", f"{new}\n")})


def release(shop, how="merge"):
    """Two pull requests from one commit of `develop`, which both change cart.py, the second in two commits."""
    shop.git("branch", "develop", "main")
    for name, number in (("one", 3), ("two", 12)):
        shop.git("checkout", "-q", "-b", name, "main")
        edit(edit(shop, f"item_{number} = {number}", f"{name} = 0"), f"{name} = 0", f"{name} = 1")
        approve(shop, "develop")
    return land(land(shop, "one", "develop", how), "two", "develop", how)


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_a_release_of_approved_pull_requests_passes(shop, how, tmp_path):
    (file,) = release(shop, how).clone(tmp_path / "ci").verify("--base", "origin/main")["files"]
    assert (file["covered"], len(file["records"])) == (True, 2)


def test_a_release_passes_after_taking_in_a_hotfix(shop):
    release(shop).git("checkout", "-q", "main")
    land(edit(shop, "item_28 = 28", "hotfix = 1"), "main", "develop")
    assert shop.verify()["passed"]


def test_a_release_that_drops_a_hotfix_in_a_merge_fails(shop):
    release(shop).git("checkout", "-q", "main")
    edit(shop, "item_28 = 28", "hotfix = 1").git("checkout", "-q", "develop")
    shop.git("merge", "--no-edit", "-s", "ours", "main")
    assert not shop.verify()["passed"]


def test_a_release_that_is_cut_by_merging_passes(shop):
    release(shop).git("branch", "release", "main")
    assert land(shop, "develop", "release").verify()["passed"]


def test_a_release_from_which_an_approved_change_was_taken_out_by_hand_fails(shop):
    assert edit(release(shop), "two = 1", "item_12 = 12").outcome() == (False, {"cart.py": "changed"})


def test_a_release_with_one_unapproved_commit_fails(shop):
    edit(release(shop), "item_25 = 25", "backdoor = 1").branch("three")
    land(approve(edit(shop, "item_18 = 18", "three = 1"), "develop"), "three", "develop")
    assert shop.outcome() == (False, {"cart.py": "changed"})


def test_a_release_in_which_a_pull_request_was_reverted_passes(shop):
    release(shop).branch("undo").git("revert", "-m", "1", "--no-edit", "HEAD")
    assert land(approve(shop, "develop"), "undo", "develop").verify()["passed"]


def test_a_release_in_which_a_new_file_was_removed_again_passes(shop):
    shop.sign()
    shop.git("branch", "develop")
    approve(shop.branch("tidy").commit({"tax.py": None}), "develop")
    assert land(shop, "tidy", "develop").outcome() == (True, {"cart.py": "identical"})


@pytest.mark.parametrize(("remote", "is_tracked"), [("upstream", True), ("upstream", False), ("project", True)])
def test_a_fork_goes_by_the_project_and_not_by_its_stale_origin(tmp_path, remote, is_tracked):
    project = Repo(tmp_path / "project")
    project.git("clone", "-q", "--bare", ".", str(tmp_path / "fork.git"))
    project.git("clone", "-q", str(tmp_path / "fork.git"), str(tmp_path / "mine"))
    project.commit({"theirs.py": "merged = True\n", ".replay/config.toml": '[signoff]\nexempt = ["*.md"]\n'})
    mine = object.__new__(Repo)
    mine.path = tmp_path / "mine"
    mine.git("remote", "add", "-f", remote, str(project.path))
    if is_tracked:
        mine.git("branch", "-u", f"{remote}/main")
    mine.git("checkout", "-q", "--no-track", "-b", "work", f"{remote}/main")
    mine.commit({"notes.md": "notes\n"})
    log = Story("Add notes.md.").write("notes.md", "notes\n").say("Added.").save()
    assert report(log, "--repo", mine.path)["findings"] == []
    assert replay("verify", "--repo", mine.path, "--format", "json").json["target"] == f"{remote}/main"
