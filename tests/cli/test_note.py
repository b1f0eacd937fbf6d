import pytest

from tests.support.signoffs import Shop


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path / "shop")
    shop.story.run("git push --force origin main").say("Done.")
    return shop


def test_adds_lists_edits_and_deletes(shop):
    finding = shop.review().audit.findings[0].id
    for subject in (("--step", 4), ("--line", "./cart.py:20"), ("--finding", finding[:-2])):
        assert shop.cli("note", *subject, "-m", "Look.", "--reviewer", "First").code == 0
    ids = {note.path or note.finding_id: note.id for note in shop.review().notes}
    shop.cli("note", "--edit", ids["cart.py"], "-m", "Look again.")
    shop.cli("note", "--delete", ids[None])
    assert sorted(shop.cli("note", "--list").out.splitlines()) == sorted(
        [f"{ids['cart.py']} on cart.py:20 (First): Look again.", f"{ids[finding]} on {finding} (First): Look."]
    )


def test_a_note_on_a_removed_line(shop):
    shop.cli("note", "--line", "cart.py:20", "--removed", "-m", "Was right.")
    assert shop.review().notes[0].excerpt == "item_20 = 20"


def test_decides_a_finding_or_a_rule(shop):
    finding = next(finding for finding in shop.review().audit.findings if finding.rule == "destructive")
    assert shop.cli("note", "--rule", "destructive", "--decision", "accept").out.startswith("1 destructive finding: ac")
    shop.cli("note", "--finding", finding.id, "--decision", "fix", "-m", "Never force.")
    decision = shop.review().decision(finding)
    assert (decision.choice, decision.reason, decision.author) == ("fix", "Never force.", "Reviewer")


def test_an_agent_may_leave_a_note_but_not_decide(shop, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    refused = shop.cli("note", "--rule", "destructive", "--decision", "accept")
    assert (refused.code, "CLAUDECODE" in refused.err, shop.review().progress[0]) == (1, True, 0)
    assert shop.cli("note", "--step", 1, "-m", "For the reviewer.").code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--step", 0, "-m", "x"), "no step 0"),
        (("--step", 1, "-m", " "), "empty"),
        (("--step", 1, "--decision", "accept"), "Only a finding"),
        (("--line", "cart.py", "-m", "x"), "not a path and a line number"),
        (("--line", "cart.py:99", "-m", "x"), "no line 99"),
        (("--line", "README.md:1", "-m", "x"), "not in the diff"),
        (("--finding", "nope", "-m", "x"), "No finding"),
        (("--rule", "secret", "-m", "x"), "Add --decision"),
        (("--delete", "nope"), "No note"),
    ],
)
def test_bad_usage_names_the_cause(shop, arguments, cause):
    outcome = shop.cli("note", *arguments)
    assert (outcome.code, cause in outcome.err) == (2, True)
