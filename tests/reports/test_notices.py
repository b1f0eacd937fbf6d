from replay.reports.contents import Contents
from replay.reports.notices import gathered
from replay.review.review import Review
from tests.support.stories import Story


def test_notices_that_differ_in_one_word_become_one():
    lines = [f"Line {number} of a.jsonl is damaged." for number in (4, 9, 12)]
    assert gathered([lines[0], "No times.", *lines[1:]]) == [f"{lines[0]} The same goes for 9 and 12.", "No times."]


def test_a_pair_and_unlike_notices_stay_apart():
    notices = ["Line 4 of a is damaged.", "Line 9 of a is damaged.", "Line 7 of b is damaged."]
    assert gathered(notices) == notices


def test_an_acknowledgement_is_not_stretched_to_notices_that_lack_it():
    story = Story()
    for agent in ("a1", "a2", "a3", "a4"):
        story.call("Task", {"prompt": f"Look into {agent}"}, "Found it.", result={"agentId": agent})
    review = Review(story.audit())
    review.acknowledge(review.outstanding.unacknowledged[:3])
    missing = [notice for notice in Contents(review).notices if "subagent" in notice]
    assert [notice.split("not shown.")[1] for notice in missing] == [
        " The same goes for a2 and a3. Acknowledged by Reviewer.",
        "",
    ]
    assert "a4" in missing[1]
