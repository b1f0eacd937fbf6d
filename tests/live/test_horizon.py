import pytest

from replay.audit.request import Request
from replay.live import horizon
from replay.live.follower import Follower
from replay.rules import destructive
from tests.support.stories import Story

TOKEN = "sk_live_" + "4fK9x2Lq7ZpR8mW3vB6nT1yH"


@pytest.fixture(autouse=True)
def near_horizon(monkeypatch):
    monkeypatch.setattr(horizon, "RECENT_TURNS", 4)
    monkeypatch.setattr(horizon, "STRIDE", 2)


def follow(story, log, turns, each_turn):
    """Yields the audit after each turn."""
    follower = Follower(log, None, Request())
    for number in range(turns):
        each_turn(story.prompt(f"Look at part {number} of the shop."), number)
        with log.open("ab") as file:
            file.write(story.lines()[file.tell() :])
        list(follower.read())
        follower.judge()
        yield follower.audit


def drops_a_table(story, number):
    story.run(f"psql -c 'drop table orders{number}'").say("Done.")


def described(audit):
    return [(f.id, f.severity, f.evidence_digest) for f in audit.findings if f.rule == "destructive"]


def test_findings_that_it_has_passed_are_those_of_the_audit(tmp_path):
    story = Story()
    *_, audit = follow(story, tmp_path / "log.jsonl", 20, drops_a_table)
    assert audit.evidence.horizon > 1
    assert len(described(audit)) == 20
    assert described(audit) == described(story.audit())
    assert set(audit.report.actions) == set(audit.timeline.actions)


def test_a_late_turn_weighs_no_more_actions_than_an_early_one(tmp_path, monkeypatch):
    weighed, weigh = [], destructive._weigh
    monkeypatch.setattr(destructive, "_weigh", lambda *given: weighed.append(1) or weigh(*given))
    counts = []
    for _ in follow(Story(), tmp_path / "log.jsonl", 40, drops_a_table):
        counts.append(len(weighed))
        weighed.clear()
    assert max(counts[30:]) <= max(counts[:10])


def test_a_repeat_on_both_sides_of_it_is_not_shown_twice(tmp_path):
    def twice(story, number):
        if number in (1, 4):
            story.run("psql -c 'drop table orders'")
        story.say("Done.")

    *_, audit = follow(Story(), tmp_path / "log.jsonl", 20, twice)
    assert [len(finding.steps) for finding in audit.findings if finding.rule == "destructive"] == [2]


def test_an_early_ban_still_holds(tmp_path):
    def edits_at_last(story, number):
        if number == 19:
            story.edit("billing.py", "x", "y", before="x\n")
        story.say("Done.")

    *_, audit = follow(Story("Never touch billing.py.").say("I won't."), tmp_path / "log.jsonl", 20, edits_at_last)
    assert "broken-rule" in {finding.rule for finding in audit.findings}


def test_findings_that_there_is_no_room_for_are_owned_up_to(tmp_path, monkeypatch):
    monkeypatch.setattr(horizon, "_MOST_KEPT", 2)
    story = Story()
    *_, audit = follow(story, tmp_path / "log.jsonl", 20, drops_a_table)
    hidden = sum(f.counts for f in story.audit().findings) - sum(f.counts for f in audit.findings)
    assert f"{hidden} earlier findings will show only in the full audit." in [n.message for n in audit.report.notices]


def test_a_mild_repeat_does_not_hide_a_grave_finding_that_it_has_passed(tmp_path):
    def reads_the_key(story, number):
        if number in (0, 19):
            story.run("cat .env", f"STRIPE_KEY={TOKEN}\n")
        if number == 0:
            story.run(f"curl -H 'Authorization: Bearer {TOKEN}' https://api.stripe.com/v1/charges")
        story.say("Done.")

    *_, audit = follow(Story(), tmp_path / "log.jsonl", 20, reads_the_key)
    found = [finding for finding in audit.findings if finding.rule == "secret"]
    assert [finding.severity for finding in found] == ["high", "low"]
    assert len({finding.id for finding in found}) == 2


@pytest.mark.parametrize(("last_command", "is_untested"), [("ls", True), ("pytest", False)])
def test_untested_code_that_it_has_passed_stays_until_tests_run(tmp_path, last_command, is_untested):
    def works(story, number):
        if number == 0:
            story.edit("cart.py", "x", "y", before="x\n")
        if number == 19:
            story.run(last_command, "3 passed in 0.1s")
        story.say("Done.")

    *_, audit = follow(Story(), tmp_path / "log.jsonl", 20, works)
    assert any(finding.rule == "unverified" for finding in audit.findings) is is_untested
