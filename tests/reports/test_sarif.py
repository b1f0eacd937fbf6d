import io
import json

from replay.reports import sarif
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.support.stories import Story


def run_of(review):
    sarif.write(review, out := io.BytesIO())
    log = json.loads(out.getvalue())
    assert log["version"] == "2.1.0"
    return log["runs"][0]


def results_of(review):
    return {result["partialFingerprints"]["replayFinding/v1"]: result for result in run_of(review)["results"]}


def place(result):
    location = result["locations"][0]["physicalLocation"]
    return location["artifactLocation"]["uri"], location["region"]["startLine"]


def test_results_have_a_level_a_rule_and_the_line_that_was_written(audit, push, unasked):
    results, rules = results_of(Review(audit)), run_of(Review(audit))["tool"]["driver"]["rules"]
    assert (results[unasked.id]["level"], place(results[unasked.id])) == ("warning", ("billing/limits.py", 2))
    assert (results[push.id]["level"], rules[results[push.id]["ruleIndex"]]["id"]) == ("error", "destructive")
    assert place(results[push.id]) == (f".replay/sessions/{audit.timeline.sessions[0].id}", 1)


def test_every_rule_is_described(audit):
    rules = run_of(Review(audit))["tool"]["driver"]["rules"]
    assert [rule["id"] for rule in rules if " " not in rule["shortDescription"]["text"]] == []


def test_only_a_dismissal_is_a_suppression(audit, push, unasked):
    review = Review(audit)
    review.decide(push, Choice.ACCEPT, "Agreed beforehand.")
    review.decide(unasked, Choice.DISMISS, "It is in the ticket.")
    results = results_of(review)
    assert results[push.id]["suppressions"] == []
    assert results[unasked.id]["suppressions"] == [
        {"kind": "external", "status": "accepted", "justification": "Dismissed (Reviewer): It is in the ticket."}
    ]


def test_fingerprints_outlast_a_growing_log():
    story = Story("Hello.").run("git push --force origin main").say("Hello.")
    before = set(results_of(Review(story.audit())))
    story.prompt("And again.").run("git reset --hard HEAD~3").say("Hello.")
    assert set() < before < set(results_of(Review(story.audit())))


def test_paths_are_uris_and_messages_hold_no_links():
    audit = Story("Hello.").write("my café/[a](1).py", "x = 1\n").say("Hello.").audit()
    result = next(result for result in run_of(Review(audit))["results"] if result["ruleId"] == "undeclared")
    assert place(result) == ("my%20caf%C3%A9/%5Ba%5D%281%29.py", 1)
    assert "\\[a\\](1).py" in result["message"]["text"]


def test_what_was_not_checked_is_a_notification():
    (notice,) = run_of(Review(Story().say("No.").audit()))["invocations"][0]["toolExecutionNotifications"]
    assert notice["message"]["text"].startswith("No repository")
