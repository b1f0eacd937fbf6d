import json
import random
import re

import pytest

from replay.reports import github_review
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.support.cli import replay
from tests.support.commonmark import HOSTILE, live_parts
from tests.support.repos import Repo
from tests.support.signoffs import CART, FIXED, Shop
from tests.support.stories import Story

# item_5 and item_20 change, so the hunks are lines 2-8 and 17-23.
TWO_HUNKS = FIXED.replace("item_5 = 5", "item_5 = 50")


def request_of(review):
    """Checks it against GitHub's description of the request."""
    request = json.loads(github_review.render(review))
    assert {"event", "body", "comments"} <= request.keys() <= {"commit_id", "event", "body", "comments"}
    assert request["event"] in ("APPROVE", "REQUEST_CHANGES", "COMMENT")
    for comment in request["comments"]:
        assert comment.keys() - {"start_line", "start_side"} == {"path", "line", "side", "body"}
        assert comment["side"] in ("LEFT", "RIGHT")
        assert ("start_line" in comment) == ("start_side" in comment)
        assert comment.get("start_line", 0) < comment["line"]
    assert all(0 < len(each["body"]) <= 65_536 for each in (request, *request["comments"]))
    return request


def places(request, word="Note on"):
    comments = (comment for comment in request["comments"] if word in comment["body"])
    return [(each["path"], each["side"], each.get("start_line"), each["line"]) for each in comments]


def review_of(repo, **request):
    return Review(Story("Hello.").say("Hello.").audit(repo, **request))


def exported(*arguments):
    return replay("export", *arguments, "--format", "github-review").json


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop")


@pytest.mark.parametrize(
    ("first", "last", "removed", "place"),
    [
        (20, 20, False, ("RIGHT", None, 20)),
        (19, 22, False, ("RIGHT", 19, 22)),
        (23, 23, False, ("RIGHT", None, 23)),
        (22, 28, False, ("RIGHT", 22, 23)),
        (7, 21, False, ("RIGHT", 17, 21)),
        (20, 20, True, ("LEFT", None, 20)),
        (18, 22, True, ("LEFT", None, 20)),
        (24, 24, False, None),
        (10, 15, False, None),
        (19, 19, True, None),
    ],
)
def test_a_note_goes_on_the_part_of_its_lines_that_one_hunk_holds(shop, first, last, removed, place):
    review = shop.commit({"cart.py": TWO_HUNKS}).review()
    review.reply(review.add_line_note("cart.py", range(first, last + 1), "Call Close().", removed=removed), "Why?")
    request = request_of(review)
    assert places(request) == ([("cart.py", *place)] if place else [])
    (text,) = [each["body"] for each in (request, *request["comments"]) if "Call `Close()`." in each["body"]]
    assert (f"`cart.py:{first}-{last}`" if first < last else f"`cart.py:{first}`") in text
    assert "**Reply (Reviewer)**: Why?" in text


def test_renamed_new_and_deleted_files(tmp_path):
    repo = Repo(tmp_path / "shop", {"cart.py": CART, "old.py": "a = 1\nb = 2\n"}).branch()
    repo.commit({"cart.py": None, "basket [1].py": FIXED, "old.py": None, "new.py": "c = 3\nd = 4"})
    review = review_of(repo)
    review.add_line_note("basket [1].py", range(20, 21), "Why?", removed=True)
    review.add_line_note("basket [1].py", range(1, 2), "Only moved.")
    review.add_line_note("old.py", range(1, 3), "Why?", removed=True)
    review.add_line_note("new.py", range(1, 3), "Why?")
    request = request_of(review)
    assert sorted(places(request)) == [
        ("basket [1].py", "LEFT", None, 20),
        ("new.py", "RIGHT", 1, 2),
        ("old.py", "LEFT", 1, 2),
    ]
    assert "Only moved." in request["body"]


def hunks_by_git(repo, algorithm):
    """For each side, the lines of each hunk."""
    headers = re.findall(r"(?m)^@@ -(\d+),(\d+) \+(\d+),(\d+)", repo.git("diff", algorithm, "main...HEAD"))
    numbers = [list(map(int, header)) for header in headers]
    return {
        "LEFT": [range(old, old + count) for old, count, _, _ in numbers],
        "RIGHT": [range(new, new + count) for _, _, new, count in numbers],
    }


@pytest.mark.parametrize("seed", range(8))
def test_every_comment_is_in_one_of_gits_hunks_though_lines_repeat(tmp_path, seed):
    chance = random.Random(seed)
    old = chance.choices(["}\n", "\n", "    return\n", "if a {\n"], k=90)
    new = list(old)
    for _ in range(4):
        at = chance.randrange(80)
        new[at : at + chance.randint(0, 3)] = old[at - 6 : at] or ["new\n"]
    repo = Repo(tmp_path / "shop", {"a.go": "".join(old)}).branch().commit({"a.go": "".join(new)})
    review = review_of(repo)
    for number in range(45):
        first = chance.randint(1, 70)
        lines = range(first, first + chance.choice([1, 1, 9]))
        review.add_line_note("a.go", lines, f"Number {number}.", removed=chance.random() < 0.3)
    request = request_of(review)
    assert places(request)
    for algorithm in ("--diff-algorithm=myers", "--histogram"):
        hunks = hunks_by_git(repo, algorithm)
        for _, side, first, last in places(request, ""):
            assert any((first or last) in hunk and last in hunk for hunk in hunks[side])
    everything = "".join(each["body"] for each in (request, *request["comments"]))
    assert [everything.count(f"Number {number}.") for number in range(45)] == [1] * 45


def test_a_note_follows_its_lines_and_an_outdated_or_resolved_one_is_in_the_body(shop):
    review = shop.review()
    review.add_line_note("cart.py", range(20, 21), "Too large.")
    review.add_line_note("tax.py", range(1, 2), "Which country?")
    review.resolve(review.add_line_note("cart.py", range(19, 20), "Never mind."))
    request = request_of(shop.commit({"cart.py": f"import tax\n{FIXED}", "tax.py": "RATE = 0.19\n"}).review())
    assert places(request) == [("cart.py", "RIGHT", None, 21)]
    assert "`tax.py:1` (outdated)" in request["body"] and "Never mind." in request["body"]


def test_an_open_finding_is_on_its_line_and_one_without_a_line_is_in_the_body(audit, push, unasked):
    review = Review(audit)
    request = request_of(review)
    assert (request["event"], request["commit_id"]) == ("COMMENT", audit.branch.head)
    assert places(request, unasked.id) == [("billing/limits.py", "RIGHT", None, 2)]
    assert push.id in request["body"] and unasked.id not in request["body"]
    review.decide(unasked, Choice.DISMISS)
    assert request_of(review)["comments"] == []


def test_a_finding_is_on_the_line_that_it_quotes_and_a_secret_is_on_none(tmp_path):
    files = {
        "send.js": "function send() {\n  const a = 1;\n  post(a).catch(() => {});\n}\n",
        "keys.js": f"const token = 'ghp_{'q7Lm2Xc9Vb4Nz8Kd1Rt6Wy3Hs5Jf0Pg7Ua2E'}';\n",
    }
    story = Story("Write send.js and keys.js.")
    for path, text in files.items():
        story.write(path, text)
    review = Review(story.say("Done.").audit(Repo(tmp_path / "shop").branch().commit(files)))
    request = request_of(review)
    assert places(request, "`shortcut-") == [("send.js", "RIGHT", None, 3)]
    assert places(request, "`secret-") == [] and "`secret-" in request["body"]


@pytest.mark.parametrize(
    "files",
    [{"big.txt": "line\n" * 20_001}, {"big.txt": "x" * 500_001}, {"big.txt": "a\n", ".gitattributes": "*.txt -diff\n"}],
    ids=["long", "wide", "binary"],
)
def test_no_comment_is_on_a_file_whose_diff_github_does_not_show(shop, files):
    review = shop.commit(files).review()
    review.add_line_note("big.txt", range(1, 2), "Why?")
    assert places(request_of(review)) == []


def test_too_many_comments_and_too_long_a_one_go_in_the_body(shop):
    review = shop.review()
    review.add_line_note("tax.py", range(1, 2), "Endless. " * 9000)
    for number in range(55):
        review.add_line_note("cart.py", range(20, 21), f"Number {number}.")
    review.add_line_note("cart.py", range(20, 21), "Long. " * 2000 + "The end.", blocking=True)
    request = request_of(review)
    assert len(request["comments"]) == 50 and request["comments"][0]["body"].endswith("The end.")
    assert "Endless." in request["body"] and request["body"].count("Number ") == 6


def test_comments_are_masked_and_stay_text(shop):
    review = shop.review()
    review.strike("Project Falcon")
    for text in [*HOSTILE, "Ask dev@example.com about Project Falcon in /home/dev/notes."]:
        review.add_line_note("cart.py", range(20, 21), text)
    request = request_of(review)
    assert len(request["comments"]) == len(HOSTILE) + 1
    assert [part for each in (request, *request["comments"]) for part in live_parts(each["body"])] == []
    assert not re.search("Falcon|dev@example|/home/dev", json.dumps(request))


@pytest.mark.parametrize(
    ("verdict", "event"),
    [("approve", "APPROVE"), ("request-changes", "REQUEST_CHANGES"), ("reject", "REQUEST_CHANGES")],
)
def test_a_sign_off_is_posted_on_the_commit_that_holds_its_record(shop, verdict, event):
    review = shop.review()
    review.add_line_note("cart.py", range(20, 21), "Why?")
    record = shop.sign(verdict, review=review)
    for request in (request_of(shop.review()), exported(shop.path / record.path)):
        assert (request["event"], request["commit_id"]) == (event, shop.git("rev-parse", "HEAD"))
        assert places(request) == [("cart.py", "RIGHT", None, 20)]


def assert_only_a_comment(request, reason):
    assert request["event"] == "COMMENT"
    assert f"only a comment, because {reason}" in request["body"]


def test_a_sign_off_that_the_branch_has_moved_on_from_is_a_comment(shop):
    review = shop.review()
    review.add_line_note("cart.py", range(20, 21), "Why?")
    record = shop.sign(review=review)
    shop.commit({"cart.py": f"import tax\n{FIXED}"})
    assert_only_a_comment(request_of(shop.review()), "work has gone on")
    from_record = exported(shop.path / record.path)
    assert_only_a_comment(from_record, "the branch's commits do not hold")
    assert places(from_record) == [] and "`cart.py:20`" in from_record["body"]


def test_an_approval_that_policy_does_not_count_is_a_comment(tmp_path):
    shop = Shop(tmp_path / "shop", policy="require_signature = false\nallow_scripted = false")
    shop.sign(scripted=True)
    assert_only_a_comment(request_of(shop.review()), "the sign-off is not in force")


def test_an_approval_with_a_later_blocking_note_is_a_comment(shop):
    shop.sign()
    review = shop.review()
    review.add_line_note("cart.py", range(20, 21), "Wait.", blocking=True)
    assert_only_a_comment(request_of(review), "something is open again")


def test_nobody_approves_with_another_persons_sign_off(shop):
    shop.sign("approve", "Second")
    assert request_of(shop.review())["event"] == "APPROVE"
    shop.git("config", "user.name", "Third")
    assert_only_a_comment(request_of(shop.review()), "the sign-off is somebody else's")
    shop.git("config", "user.name", "Second")
    assert request_of(shop.review())["event"] == "APPROVE"


def test_work_that_is_not_committed_gets_no_comments_and_no_approval(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False)
    review = shop.review()
    review.add_line_note("cart.py", range(20, 21), "Too large.")
    review.add_line_note("tax.py", range(1, 2), "Which country?")
    shop.sign(review=review, commit=False)
    request = request_of(shop.review())
    assert "commit_id" not in request and request["comments"] == [] and "Too large." in request["body"]
    assert_only_a_comment(request, "the branch's commits do not hold")
    shop.git("commit", "-m", "A part", "cart.py")
    request = request_of(shop.review())
    assert (request["event"], places(request)) == ("COMMENT", [("cart.py", "RIGHT", None, 20)])
    assert request_of(shop.commit().review())["event"] == "APPROVE"


def test_with_no_repository_all_is_in_the_body():
    review = Review(Story("Hello.").write("a.py", "x = 1\n").say("Hello.").audit())
    review.add_line_note("a.py", range(1, 2), "Why?")
    request = request_of(review)
    assert "commit_id" not in request and request["comments"] == [] and "Why?" in request["body"]


def test_a_review_of_the_diff_alone(shop):
    where = ("--no-log", "--repo", shop.path)
    assert replay("note", *where, "--line", "cart.py:20", "-m", "Why?").code == 0
    assert replay("sign", *where, "--verdict", "approve").code == 0
    shop.commit()
    for request in (exported(*where), exported("--repo", shop.path)):
        assert (request["event"], places(request)) == ("APPROVE", [("cart.py", "RIGHT", None, 20)])
        assert "No log was seen" in request["body"]
