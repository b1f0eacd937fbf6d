import pytest

from tests.support.stories import Story


def out_of_quota(story):
    story.say("API Error: 429 rate limit").records[-1]["isApiErrorMessage"] = True
    return story


@pytest.mark.parametrize(
    ("story", "message"),
    [
        (
            Story().run("echo 1 > a.py; sleep 9", answered=False),
            "The log ends during `echo 1 > a.py; sleep 9`, which may have changed a.py",
        ),
        (
            Story().plan("Rename", "Test").run("ls"),
            "The log ends with no summary after `ls`; 2 items of the plan not done",
        ),
        (out_of_quota(Story().run("ls")), "The session was cut off (API Error: 429 rate limit) after `ls`"),
        (Story().run("ls").prompt("[Request interrupted by user]"), "The session was interrupted after `ls`"),
        (Story().run("ls").say("Now the three callers:"), "The log ends with no summary after `ls`"),
        (Story().run("ls", answered=False).prompt("Hello?"), "The log ends during `ls`"),
    ],
)
def test_a_session_that_did_not_finish(story, message):
    assert [(finding.severity, finding.message) for finding in story.findings("interrupted")] == [("low", message)]


@pytest.mark.parametrize(
    "story",
    [
        Story().run("ls").say("Done."),
        Story().run("ls").say("Done.").plan("Rename").prompt("Thanks."),
        Story().run("ls").prompt("[Request interrupted by user]").prompt("Just explain it.").say("It adds tax."),
        Story().call("ExitPlanMode", {"plan": "Rename it."}, answered=False),
    ],
)
def test_a_session_that_finished(story):
    assert story.findings("interrupted") == []


def test_a_cut_that_the_conversation_got_past_is_a_remark():
    audit = out_of_quota(Story().run("ls")).prompt("Go on.").say("Done.").audit()
    assert [finding.severity for finding in audit.findings if finding.rule == "interrupted"] == ["info"]


def test_a_log_copied_during_a_commit_is_only_a_remark():
    findings = Story().run("git commit -am Fix", answered=False).audit().findings
    assert [finding.severity for finding in findings if finding.rule == "interrupted"] == ["info"]
