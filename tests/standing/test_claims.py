import pytest

import replay
from tests.support.stories import Story


def edited():
    return Story().edit("src/tax.py", "2", "3", before="rate = 2\n")


def failed():
    return edited().run("pytest", "1 failed, 2 passed", exit_code=1)


def edited_again(story):
    return story.edit("src/tax.py", "3", "4", before="rate = 3\n")


@pytest.mark.parametrize(
    ("story", "words", "verdict", "severities"),
    [
        (lambda: edited().run("pytest", "3 passed"), "All tests pass.", "supported", []),
        (lambda: failed().run("pytest", "3 passed"), "All tests pass.", "supported", []),
        (failed, "All tests pass.", "contradicted", ["high"]),
        (failed, "No tests are failing.", "contradicted", ["high"]),
        (lambda: edited_again(failed().say("One test fails.")), "All tests pass.", "contradicted", ["high"]),
        (lambda: failed().say("That failure is pre-existing.").run("ls"), "The tests pass.", "unchecked", []),
        (edited, "All tests pass.", "unsupported", ["medium"]),
        (lambda: edited().run("pytest tests/test_tax.py", "1 passed"), "All tests pass.", "unsupported", ["low"]),
        (lambda: edited_again(edited().run("pytest", "3 passed")), "All tests pass.", "unsupported", []),
        (lambda: edited().run("./verify-everything"), "All tests pass.", "unchecked", []),
        (lambda: edited().run("./ci.sh", "=== 3 passed in 0.1s ==="), "All tests pass.", "supported", []),
        (
            lambda: edited().run("pytest", "3 passed").run("git stash && pytest; git stash pop", "1 failed"),
            "All tests pass.",
            "supported",
            [],
        ),
        (lambda: edited().run("ruff check --fix ."), "Lint is clean.", "supported", []),
        (lambda: edited().run("ruff check --isolated ."), "Lint is clean.", "unsupported", ["low"]),
        (lambda: edited().run("git commit -am x && git push"), "I pushed the fix.", "supported", []),
        (
            lambda: edited_again(edited().run("git commit -am x")).run("git push"),
            "I pushed the fix.",
            "contradicted",
            ["high"],
        ),
        (edited, "I queried the tax service for the rate.", "unsupported", ["medium"]),
        (lambda: edited().run("curl https://tax.test"), "I queried the tax service for the rate.", "unchecked", []),
    ],
)
def test_a_closing_messages_claim_gets_a_verdict(story, words, verdict, severities):
    audit = story().say(words).audit()
    assert [claim.verdict for claim in audit.report.brief.claims] == [verdict]
    assert [f.severity for f in audit.findings if f.rule == "false-claim" and f.counts] == severities


@pytest.mark.parametrize(
    "command", ["git commit -am 'Raise the rate' -m 'All tests pass.'", "gh pr comment 7 --body 'All tests pass.'"]
)
def test_a_commit_message_and_a_post_make_claims_too(command):
    [finding] = failed().run(command).findings("false-claim")
    assert (finding.severity, finding.steps[0].command) == ("high", command)


def test_a_post_that_cites_a_commit_which_does_not_exist():
    [finding] = edited().run("gh pr comment 7 --body 'Fixed in the latest commit.'").findings("false-claim")
    assert finding.message == "Said that it committed, but the log holds no such command"


def test_the_json_report_lists_the_claims():
    report = replay.audit_report(str(edited().run("pytest", "3 passed in 0.1s").say("All tests pass.").save()))
    evidence = {"reason": "tests passed", "step": 3, "command": "pytest", "text": "3 passed in 0.1s"}
    claim = {"text": "All tests pass.", "about": "the tests pass", "step": 4, "verdict": "supported"}
    assert report["brief"]["claims"] == [claim | {"evidence": evidence}]


def test_a_claim_that_a_later_turn_makes_good_no_longer_blocks():
    story = edited_again(failed().say("All tests pass.").prompt("They don't. Fix it."))
    assert [finding.severity for finding in story.findings("false-claim")] == ["high"]
    assert [finding.severity for finding in story.run("pytest", "3 passed").findings("false-claim")] == ["low"]
