import shutil

import pytest

from replay.history.namesakes import HIDDEN_STEP, Trace, keys_of
from tests.support.cli import replay


def log(course=(), started=None, ended=None, name="run"):
    return Trace("agent", name, False, started, ended, list(course))


def record(*arguments, **options):
    return log(*arguments, **options)._replace(is_record=True)


@pytest.mark.parametrize(
    ("traces", "runs"),
    [
        ([log([1, 2]), log([1, 2, 3])], "aa"),
        ([log([1, 2]), log([1, 3])], "ab"),
        ([log([1]), log([1, 2]), log([1, 3])], "aab"),
        ([log([], 0, 9), log([], 5, 20)], "aa"),
        ([log([], 0, 9), log([], 10, 20)], "ab"),
        ([log([1, 2], 0, 9), log([1, 3], 0, 9), record([1, 3], 0, 9)], "abb"),
        ([log([1, 2]), record([1, 3])], "ab"),
        ([log([1, 2]), record([1, HIDDEN_STEP])], "aa"),
        ([log([1, 2], 0, 9), record([1, 7], 0, 9)], "aa"),
        ([log([1, 2]), log([1, 3]), record([1, 3], name="run-0a1b2c")], "abb"),
    ],
)
def test_which_logs_and_records_are_of_one_run(traces, runs):
    keys = keys_of(dict(enumerate(traces)))
    letters = {}
    assert "".join(letters.setdefault(keys[row], "abc"[len(letters)]) for row in range(len(traces))) == runs


@pytest.fixture
def namesakes(project):
    """Two runs, a day apart, with one id. Only the second is signed off."""
    first = project.story("Write the guide.").write("guide.md", "Hi\n").say("Done.")
    path = first.save()
    other = path.parent.with_name("elsewhere")
    other.mkdir()
    moved = path.rename(other / path.name)
    second = project.change(project.story(), "cart.py", "_1 = 1\n", "_1 = 0\n").say("Done.")
    second.id = first.id
    assert replay("sign", second.save(), "--verdict", "reject", "-m", "Wrong price.").code == 0
    return moved, path


def verdicts():
    return {row["task"]: row["verdict"] for row in replay("list", "--format", "json").json["sessions"]}


def test_each_run_counts_and_has_only_its_own_sign_off(namesakes):
    assert verdicts() == {"Write the guide.": None, "Fix the price in cart.py.": "reject"}
    assert all(str(path) in replay("list").err for path in namesakes)
    total = replay("stats", "--format", "json").json["total"]
    assert (total["sessions"], total["reviewed"]) == (2, 1)
    assert "Reviewer's notes" not in replay("handoff", namesakes[0]).out
    assert "Wrong price." in replay("handoff", namesakes[1]).out


def test_a_sign_off_does_not_pass_to_a_namesake_when_its_log_is_deleted(namesakes):
    namesakes[1].unlink()
    assert verdicts() == {"Write the guide.": None, "Fix the price in cart.py.": "reject"}


def test_a_copy_is_no_other_run(project):
    path = project.story().say("Done.").save()
    shutil.copytree(path.parent, path.parent.with_name("copy"))
    assert len(replay("list", "--format", "json").json["sessions"]) == 1
    assert replay("stats", "--format", "json").json["total"]["sessions"] == 1
