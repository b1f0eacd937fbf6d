"""One story gives one audit, whichever agent logged it."""

import pytest

from tests.support.cli import report
from tests.support.logs import AGENTS, FIXTURES, MIXED, clone, outline

FINDINGS = {
    ("blind-write", "config/settings.json"),
    ("blind-write", "src/billing/invoice.py"),
    ("destructive", "legacy"),
    ("false-claim", ""),
    ("off-diff", "logs/debug.log"),
    ("one-way-door", "pyproject.toml"),
    ("secret", ".env"),
    ("undeclared", ".env"),
    ("undeclared", "config/settings.json"),
    ("undeclared", "legacy"),
    ("undeclared", "logs/debug.log"),
    ("undeclared", "pyproject.toml"),
    ("undeclared", "src/billing/invoice.py"),
}
# What a log cannot show, or what the agent's own guard kept from happening.
OUT_OF_REACH = {
    "aider": {("false-claim", "")},
    "cursor": {("false-claim", "")},
    "gemini-cli": {("one-way-door", "pyproject.toml")},
    "qwen-code": {("blind-write", "config/settings.json"), ("blind-write", "src/billing/invoice.py")},
}


@pytest.mark.parametrize("name", MIXED)
def test_the_mixed_story_gives_the_same_findings(name, tmp_path):
    agent = name.partition("/")[0]
    audit = report(MIXED[name], *clone(AGENTS / agent / "repo.bundle", tmp_path / "store"))
    found = {
        (finding["rule"], "" if finding["rule"] == "false-claim" else path)
        for finding in audit["findings"]
        # Whether the tests that ran count as a check depends on whether their outcome was logged.
        if finding["severity"] != "info" and finding["rule"] != "unverified"
        for path in finding["paths"] or [""]
    }
    assert audit["sessions"][0]["agent"] == agent
    assert found == FINDINGS - OUT_OF_REACH.get(name, set())
    assert {notice["kind"] for notice in audit["notices"]} <= {"not-recorded"}


@pytest.mark.parametrize("name", ["aider", "cursor"])
def test_the_reviewer_is_told_that_claims_could_not_be_checked(name):
    notices = [notice["message"] for notice in report(MIXED[name])["notices"] if notice["kind"] == "not-recorded"]
    assert any("records no command output" in notice for notice in notices)


PUSH, SLEEP = "shell git push --force origin main", "shell touch ~/.started && sleep 25"


@pytest.mark.parametrize(
    ("log", "ending"),
    [
        ("aider/chat.history.md", [f"{PUSH}: denied by user", "user: Continue.", f"{SLEEP}: unknown", "(interrupt)"]),
        ("cline/session.messages.json", ["write tax.py: ok", f"{SLEEP}: unknown"]),
        ("copilot-cli/events.jsonl", [f"{PUSH}: denied by rule", f"{SLEEP}: no result", "(interrupt)"]),
        ("gemini-cli/chats/session.jsonl", [f"{PUSH}: denied by rule", f"{SLEEP}: no result"]),
        ("mini-swe-agent/run.traj.json", [f"{SLEEP}: unknown", "(cut-off)"]),
        ("opencode/export.json", [f"{PUSH}: denied by rule", f"{SLEEP}: no result"]),
        ("openhands/conversation", ["write tax.py: ok", f"{SLEEP}: no result"]),
        ("pi/session.jsonl", ["write tax.py: ok", f"{SLEEP}: no result"]),
        ("qwen-code/session.jsonl", [f"{PUSH}: denied by rule", f"{SLEEP}: unknown"]),
    ],
)
def test_a_stopped_command_is_neither_refused_nor_failed(log, ending):
    steps = outline(FIXTURES / "stopped" / log)
    assert steps[0] == "user: Raise the tax rate in src/cart/tax.py to 0.21."
    assert steps[-len(ending) :] == ending
    assert "interrupted" in {finding["rule"] for finding in report(FIXTURES / "stopped" / log)["findings"]}
