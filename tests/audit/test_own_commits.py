"""An old session is set against the commits that hold its work."""

import pytest

from tests.support.cli import report
from tests.support.histories import Project
from tests.support.repos import LONG_AFTER

LATER_WORK = {"invoice.py": "def print_invoice(order):\n    return render(order)\n"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path / "shop")
    monkeypatch.chdir(project.path)
    return project


def raise_price(project, **options):
    story = project.change(project.story(**options), "cart.py", "_20 = 20\n", "_20 = supplier_price(20)\n")
    story.say("Done.").save()
    return story


def paths_in_diff(found):
    return sorted(row["subject"] for row in found["ledger"] if row["in_diff"])


def notices(found):
    return [notice["message"] for notice in found["notices"] if notice["kind"] == "own-commits"]


def test_later_commits_are_left_out_and_a_notice_says_so(project):
    story = raise_price(project)
    project.commit(message="Raise the price").commit(LATER_WORK, when=LONG_AFTER)
    found = report(story.id)
    assert paths_in_diff(found) == ["cart.py"]
    assert "unexplained" not in [finding["rule"] for finding in found["findings"]]
    assert notices(found) == ["This diff is the session's own commits, without 1 later one. Add --head HEAD for those."]


def test_a_head_that_is_given_brings_them_back(project):
    story = raise_price(project)
    project.commit(message="Raise the price").commit(LATER_WORK, when=LONG_AFTER)
    assert paths_in_diff(report(story.id, "--head", "HEAD")) == ["cart.py", "invoice.py"]


def test_a_squashed_merge_is_found_from_another_branch(project):
    story = raise_price(project, branch="price")
    project.commit(message="Raise the price (#12)").branch("invoices").commit(LATER_WORK, when=LONG_AFTER)
    assert paths_in_diff(report(story.id)) == ["cart.py"]


def test_a_branch_that_was_never_merged_is_found_from_main(project):
    story = raise_price(project.branch("price"), branch="price")
    project.commit(message="Raise the price").git("checkout", "-q", "main")
    project.commit(LATER_WORK, when=LONG_AFTER)
    assert paths_in_diff(report(story.id)) == ["cart.py"]


def test_work_that_was_thrown_away_is_not_set_against_other_peoples(project):
    story = raise_price(project)
    project.git("checkout", "-q", "cart.py")
    project.commit(LATER_WORK, when=LONG_AFTER)
    found = report(story.id)
    assert paths_in_diff(found) == []
    assert notices(found)[0].startswith("No commit here holds this session's work")


def test_a_persons_commit_on_the_branch_in_hand_stays_under_review(project):
    story = raise_price(project.branch(), branch="feature")
    project.commit(message="Raise the price").commit(LATER_WORK)
    assert paths_in_diff(report(story.id)) == ["cart.py", "invoice.py"]
