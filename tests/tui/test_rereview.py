import pytest

from replay.review import signoff
from replay.review.remarks import Verdict
from replay.review.review import Review
from replay.review.stretches import stretches_of
from tests.support.repos import Repo
from tests.support.stories import Story
from tests.tui.driving import audit_of, reviewing

BASE = "".join(f"line_{number} = {number}\n" for number in range(1, 31))
FIRST = BASE.replace("line_10 = 10", "tax = 0.2").replace("line_25 = 25", "fee = 3")
FIXED = FIRST.replace("tax = 0.2", "tax = Decimal('0.2')")


@pytest.fixture
def rereview(tmp_path):
    """Changes were requested with two blocking notes. One was dealt with, and the branch was then rebased."""
    repo = Repo(tmp_path / "shop", {"cart.py": BASE}).branch().commit({"cart.py": FIRST})
    story = Story("Add the tax and the fee.", branch="feature").read("cart.py", BASE)
    story.write("cart.py", FIRST, before=BASE).say("Added.")
    review = Review(story.audit(repo))
    review.add_line_note("cart.py", range(10, 11), "Use Decimal.", blocking=True)
    review.add_line_note("cart.py", range(25, 26), "The fee is 4.", blocking=True)
    review.mark_viewed("cart.py", [stretch.key for stretch in stretches_of(review.audit.diffs.final("cart.py"))])
    signoff.sign_off(review, signoff.preview(review, Verdict.REQUEST_CHANGES, "Two things."))
    story.prompt("Use Decimal for the tax.").write("cart.py", FIXED, before=FIRST).say("It is a Decimal now.")
    repo.commit({"cart.py": FIXED})
    repo.git("checkout", "-q", "main")
    repo.commit({"cart.py": "import os\n" + BASE})
    repo.git("checkout", "-q", "feature")
    repo.git("rebase", "-q", "main")
    with reviewing(audit_of(story, repo)) as screen:
        yield screen


def test_it_opens_on_what_changed_since_with_the_turns_that_did_it(rereview):
    text = rereview.text
    assert "Since the last sign-off" in rereview.lines[1]
    assert "2 “Use Decimal for the tax.”" in text
    assert "Add the tax and the fee.”" not in text
    assert "- tax = 0.2\n" in text
    assert "+ fee" not in text
    assert "import os" not in text
    assert "+ fee = 3" in rereview.press("d", "w").text


def test_a_file_is_viewed_once_its_changes_since_are(rereview):
    assert "viewed 0 of 1" in rereview.lines[0]
    assert "viewed 1 of 1" in rereview.press("}", "V", "d", "w").lines[0]


def test_a_note_whose_lines_changed_asks_whether_it_is_settled(rereview):
    for row in (
        "cart.py:10 these lines have changed",
        "before tax = 0.2",
        "after tax = Decimal('0.2')",
        "Is it settled?",
    ):
        assert row in rereview.text
    assert "resolved by Reviewer: Use Decimal." in rereview.click("Is it settled?").press("y").text


def test_an_untouched_blocking_note_stands_in_the_way_of_approval(rereview):
    assert "cart.py:26 unchanged" in rereview.text
    text = rereview.click("Is it settled?").press("y", "S", "a").text
    assert "blocking note on cart.py:26 The fee is 4." in text
    assert rereview.press("enter").state.pointed.line.text == "fee = 3\n"
    assert rereview.press("b").state.reading.comparison.title == "Since the last sign-off"
