from itertools import pairwise

import pytest

from replay.audit.profile.figures import describe
from replay.audit.profile.profile import Profile, Share
from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.signoffs import Shop
from tests.support.stories import Story

CART = "def total(items):\n    return sum(items)\n"
FILES = {
    "cart.py": CART,
    "checkout.py": "from cart import total\n",
    "tests/test_cart.py": "from cart import total\n",
}


def profile(story, repo=None):
    (only,) = story.audit(repo).report.profiles.values()
    return only


def todo(story, **states):
    return story.call("TodoWrite", {"todos": [{"content": name, "status": state} for name, state in states.items()]})


def test_a_cut_off_session_counts_the_calls_that_it_lost():
    finished = profile(Story().run("ls").say("Done."))
    cut = profile(Story().run("make", answered=False).run("make docs", answered=False))
    assert (finished.completed, finished.lost_calls) == (True, 0)
    assert (cut.completed, cut.lost_calls) == (False, 2)


def test_reads_and_edits_leave_out_new_files_scratch_files_and_failures():
    story = Story().read("a.py", "a\n").run("cat b.py c.py", "b\nc\n").edit("a.py", "a", "A", before="a\n")
    story.call("Read", {"file_path": "/home/dev/shop/gone.py"}, "File does not exist.", error=True)
    story.write("d.py", "D\n", before="d\n").write("new.py", "n\n").write("/tmp/try.py", "t\n").say("Done.")
    found = profile(story)
    assert (found.reads, found.edits, found.file_read) == (3, 3, Share(1, 2))


def test_tests_and_callers_count_from_when_they_were_read(tmp_path):
    second = CART.replace("sum(items)", "sum(items) + 1")
    story = Story().read("cart.py", CART).read("checkout.py", FILES["checkout.py"])
    story.edit("cart.py", "sum(items)", "sum(items) + 1", before=CART).read(
        "tests/test_cart.py", "from cart import total\n"
    )
    story.edit("cart.py", "+ 1", "+ 2", before=second).say("Done.")
    found = profile(story, Repo(tmp_path / "shop", FILES))
    assert (found.tests_read, found.callers_read) == (Share(1, 2), Share(2, 2))


@pytest.mark.parametrize(("count", "tokens"), [(7, 7), (0, None), ("7", None)])
def test_tokens_that_were_not_counted_are_not_zero(count, tokens):
    story = Story().say("Done.")
    story.records[-1]["message"]["usage"] = {"input_tokens": 0, "output_tokens": count}
    assert profile(story).tokens == tokens


def test_what_only_a_repository_shows_is_not_recorded_without_one():
    found = profile(Story().read("cart.py", CART).edit("cart.py", "sum", "max", before=CART).say("Done."))
    assert (found.tests_read, found.callers_read, found.lines_changed_afterwards, found.tokens) == (None,) * 4
    assert {each.label: each.text for each in describe(found)}["Tokens"] == "not recorded"


def test_a_plan_is_judged_by_each_turns_last_list_and_questions_are_not_planning():
    story = todo(Story(), first="pending", reworded="pending")
    todo(story, first="completed", second="in_progress").say("Half done.").prompt("Go on.")
    story.call("AskUserQuestion", {"questions": [{"question": "Which one?", "options": []}]}, "This one")
    found = profile(todo(story, third="completed").say("Done."))
    assert (found.planning_steps, found.plan_done, found.asked) == (3, Share(2, 3), [6])


def test_only_a_later_pass_verifies_an_edit():
    story = Story().write("a.py", "1\n").run("pytest", "1 passed").write("b.py", "2\n").write("notes.md", "n\n")
    assert profile(story.run("pytest", "1 failed", exit_code=1).say("It fails.")).verified == Share(1, 2)


def test_a_test_written_to_fail_is_not_a_first_attempt():
    story = Story().write("tests/test_a.py", "t\n").run("pytest", "1 failed", exit_code=1)
    story.write("a.py", "1\n").run("pytest", "1 passed").say("Done.").prompt("Now b.")
    story.write("b.py", "2\n").run("pytest", "1 failed", exit_code=1).write("b.py", "3\n", before="2\n")
    assert profile(story.run("pytest", "2 passed").say("Done.")).first_pass == Share(1, 2)


def test_rollbacks_are_returns_to_earlier_content_and_not_scratch_files():
    story = Story().read("a.py", "one\n").edit("a.py", "one", "two", before="one\n")
    story.edit("a.py", "two", "one", before="two\n").edit("a.py", "one", "six", before="one\n")
    story.run("git checkout -- a.py").write("try.py", "t\n").run("rm try.py").say("Done.")
    assert profile(story).rollbacks == 2


def test_a_return_past_many_versions_of_the_same_size_is_a_rollback():
    story = Story().write("a.py", "v00\n")
    for old, new in pairwise([*range(30), 0]):
        story.edit("a.py", f"v{old:02}", f"v{new:02}")
    assert profile(story.say("Done.")).rollbacks == 1


def test_lines_changed_afterwards_are_only_the_sessions_own(tmp_path):
    repo = Repo(tmp_path / "shop", {"a.py": "old = 1\n"}).branch()
    story = Story(branch="feature").read("a.py", "old = 1\n")
    story.write("a.py", "old = 1\nkept = 2\nwrong = 3\n", before="old = 1\n").say("Done.")
    repo.commit({"a.py": "old = 100\nkept = 2\nright = 3\n"})
    assert profile(story, repo).lines_changed_afterwards == 1


@pytest.mark.parametrize(
    ("words", "asked", "pushed_back"),
    [
        ("Shall I keep the old name?", [2], []),
        ("It is now `ready ? a : b`, and the URL ends in ?page=2.", [], []),
        ("I’d recommend against dropping the index.", [], [2]),
        ("I pushed back to origin.", [], []),
    ],
)
def test_questions_and_objections(words, asked, pushed_back):
    found = profile(Story().say(words))
    assert (found.asked, found.pushed_back) == (asked, pushed_back)


def test_working_time_leaves_out_the_wait_between_turns():
    story = Story().say("One.")
    story.time = story.time.replace(hour=15)
    assert profile(story.prompt("More.").say("Two.")).seconds == 10


def test_a_total_is_not_recorded_if_any_part_is_not():
    first = Profile(completed=False, edits=2, verified=Share(1, 2), findings={"secret": 1}, asked=[3], tokens=5)
    second = Profile(completed=True, edits=1, verified=Share(1, 1), findings={"secret": 1}, asked=[9])
    assert Profile.total([first, second]) == Profile(
        completed=True, edits=3, verified=Share(2, 3), findings={"secret": 2}, asked=[3, 9]
    )


def test_the_record_keeps_the_profile_and_every_report_shows_it(tmp_path):
    shop = Shop(tmp_path / "shop")
    measured = report(shop.story.save(), "--repo", shop.path)["sessions"][0]["profile"]
    record = shop.path / shop.sign().path
    assert measured["verified"] == {"part": 2, "whole": 2}
    assert report(record)["sessions"][0]["profile"] == measured
    assert "Edits verified       100% (2 of 2 edits)" in replay("audit", record).out
    assert "| Reads per edit | 0.5 (1 read, 2 edits) |" in replay("export", record).out
