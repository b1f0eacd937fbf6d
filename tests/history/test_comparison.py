import pytest

from replay.sample_sessions.scratch import set_up
from tests.support.cli import replay
from tests.support.histories import CART, TOKEN


def compare(*arguments):
    return replay("compare", *arguments, "--format", "json").json


@pytest.fixture
def runs(project):
    a = project.story().read("cart.py", CART).edit("cart.py", "_2 = 2\n", "_2 = 20\n", before=CART)
    a.write("notes.md", "n\n").run("pytest", "1 passed").say("Changed cart.py and notes.md.")
    b = project.story().run("cat cart.py", CART).write("key.py", f"KEY = '{TOKEN}'\n")
    b.edit("cart.py", "_2 = 2\n", "_2 = 22\n", before=CART).write("notes.md", "n\n").say(
        "Changed cart.py and notes.md."
    )
    return a.save(), b.save()


def test_the_careful_sample_is_ahead_and_the_other_on_nothing(tmp_path):
    a, b = (set_up(name, tmp_path / name) for name in ("careful", "auth-refactor"))
    text = replay("compare", *a.logs, *b.logs, "--repo", a.repo, "--repo", b.repo).out
    assert "\nA is ahead on " in text
    assert "\nB is clearly ahead on nothing.\nOnly B changes config/default.json and package.json.\n" in text
    assert '+  "allowLegacyTokens": true,' in text


def test_results_and_where_the_approaches_part(runs):
    found = compare(*runs)
    assert {file["path"]: file["status"] for file in found["files"]} == {
        "cart.py": "different",
        "key.py": "only-b",
        "notes.md": "same",
    }
    assert "-price_of_item_2 = 20\n+price_of_item_2 = 22\n" in found["files"][0]["diff"]
    assert found["approach"][:2] == [
        {"shared": True, "a": [{"step": 2, "action": "read cart.py"}], "b": [{"step": 2, "action": "read cart.py"}]},
        {"shared": False, "a": [], "b": [{"step": 3, "action": "edit key.py"}]},
    ]
    assert ("edits verified" in found["a"]["ahead_on"], found["b"]["ahead_on"]) == (True, [])
    assert TOKEN not in str(found) + replay("compare", *runs, "--full").out


def test_with_each_runs_branch_the_shipped_diffs_are_compared(project, runs):
    for name, price in (("a", 20), ("b", 99)):
        project.branch(name).commit({"cart.py": CART.replace("_2 = 2\n", f"_2 = {price}\n")}).git(
            "checkout", "-q", "main"
        )
    assert "+price_of_item_2 = 99" in compare(*runs, "--head", "a", "--head", "b")["files"][0]["diff"]
    assert replay("compare", *runs, "--head", "a").code == 2


def test_a_run_whose_log_is_gone_is_taken_from_its_record(project, runs):
    project.branch().commit({"cart.py": CART.replace("_2 = 2\n", "_2 = 20\n"), "notes.md": "n\n"})
    replay("sign", runs[0], "--verdict", "reject")
    runs[0].unlink()
    found = compare(runs[0].stem[:8], runs[1].stem[:8])
    assert found["a"]["profile"]["verified"] == {"part": 1, "whole": 1}
    assert [file["status"] for file in found["files"]] == ["different", "only-b", "same"]


def test_a_file_that_cannot_be_rebuilt_is_not_called_the_same(project):
    logs = [project.story().run("./report > out.txt").say("Done.").save() for _ in range(2)]
    assert [(file["status"], file["diff"]) for file in compare(*logs)["files"]] == [("unknown", None)]


def test_a_run_starts_from_its_own_branch_and_not_from_the_other_runs_work(project):
    a, b = (project.story(branch=branch).write("tax.py", "RATE = 1\n") for branch in ("first", "second"))
    project.git("branch", "second")
    project.git("checkout", "-qb", "first")
    project.commit({"tax.py": "RATE = 1\n"}, when="2026-06-01T12:00:00Z")
    assert [(file["path"], file["status"]) for file in compare(a.save(), b.save())["files"]] == [("tax.py", "same")]
