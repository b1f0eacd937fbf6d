import io
import json

from replay.reports import sarif
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.support.repos import Repo
from tests.support.stories import Story


def run_of(review, **options):
    sarif.write(review, out := io.BytesIO(), **options)
    log = json.loads(out.getvalue())
    assert log["version"] == "2.1.0"
    return log["runs"][0]


def results_of(review, **options):
    results = run_of(review, **options)["results"]
    return {result["partialFingerprints"]["replayFinding/v1"]: result for result in results}


def notifications_of(review):
    return [each["message"]["text"] for each in run_of(review)["invocations"][0]["toolExecutionNotifications"]]


def place(result):
    location = result["locations"][0]["physicalLocation"]
    return location["artifactLocation"]["uri"], location["region"]["startLine"]


def test_results_have_a_level_a_rule_and_the_line_that_was_written(audit, push, unasked):
    results, rules = results_of(Review(audit)), run_of(Review(audit))["tool"]["driver"]["rules"]
    assert (results[unasked.id]["level"], place(results[unasked.id])) == ("warning", ("billing/limits.py", 2))
    assert (results[push.id]["level"], rules[results[push.id]["ruleIndex"]]["id"]) == ("error", "destructive")
    assert place(results[push.id]) == (f".replay/sessions/{audit.timeline.sessions[0].id}", 1)


def test_every_rule_has_the_fields_that_code_scanning_requires(audit):
    for rule in run_of(Review(audit))["tool"]["driver"]["rules"]:
        texts = {rule[field]["text"] for field in ("shortDescription", "fullDescription", "help")}
        assert len(texts) == 3 and all(0 < len(text) <= 1024 for text in texts)


def test_a_region_is_the_whole_line(audit, unasked):
    region = results_of(Review(audit))[unasked.id]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": len("MAX_PRICE = 9000") + 1}


def test_a_dismissed_finding_is_left_out_unless_everything_is_asked_for(audit, push, unasked):
    review = Review(audit)
    review.decide(push, Choice.ACCEPT, "Agreed beforehand.")
    review.decide(unasked, Choice.DISMISS, "It is in the ticket.")
    results = results_of(review)
    assert results[push.id]["suppressions"] == []
    assert unasked.id not in results
    assert notifications_of(review) == ["Left out as dismissed or suppressed by policy: 1 finding."]
    assert results_of(review, everything=True)[unasked.id]["suppressions"] == [
        {"kind": "external", "status": "accepted", "justification": "Dismissed (Reviewer): It is in the ticket."}
    ]


def test_what_policy_suppresses_is_left_out(tmp_path):
    policy = '[[suppress]]\nrule = "undeclared"\npaths = ["gen/**"]\nreason = "generated"\n'
    repo = Repo(tmp_path / "shop", {".replay/config.toml": policy}).branch().commit({"gen/a.py": "A = 1\n"})
    review = Review(Story("Hello.").write("gen/a.py", "A = 1\n").say("Hello.").audit(repo))
    (suppressed,) = [finding.id for finding in review.audit.findings if finding.suppressed]
    assert suppressed not in results_of(review)
    assert results_of(review, everything=True)[suppressed]["suppressions"][0]["justification"] == "Policy: generated"


def test_findings_in_one_place_have_line_hashes_of_their_own_that_last():
    def hashes():
        results = results_of(Review(story.audit()))
        assert len({place(result) for result in results.values()}) == 1
        return {key: result["partialFingerprints"]["primaryLocationLineHash"] for key, result in results.items()}

    story = Story("Hello.").run("git push --force origin main").run("psql -c 'DROP TABLE users'").say("Hello.")
    before = hashes()
    assert len(set(before.values())) == len(before) > 1
    story.prompt("And again.").run("git reset --hard HEAD~3").say("Hello.")
    assert before.items() < hashes().items()


def test_results_past_the_limit_are_left_out_and_counted(audit, push, monkeypatch):
    monkeypatch.setattr(sarif, "_MOST_RESULTS", 1)
    assert list(results_of(Review(audit))) == [push.id]
    assert "limit: 2 findings" in notifications_of(Review(audit))[0]


def test_a_result_is_not_put_in_a_symbolic_link(repo):
    (repo.path / "latest.py").symlink_to("cart.py")
    results = results_of(Review(Story("Hello.").say("Hello.").audit(repo.commit()))).values()
    assert [place(result)[0].rpartition("/")[0] for result in results] == [".replay/sessions"]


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
