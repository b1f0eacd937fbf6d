import json
import os
import pty
import subprocess
import sys

import pytest

from replay.review.identity import AGENT_MARKS
from tests.support.cli import replay
from tests.support.signoffs import Shop


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop")


def test_finds_the_session_and_writes_a_scripted_record(shop, monkeypatch):
    shop.story.cwd = str(shop.path)
    shop.story.records = json.loads(json.dumps(shop.story.records).replace("/home/dev/shop", shop.story.cwd))
    shop.story.save()
    monkeypatch.chdir(shop.path)
    pair = ("--reviewer", "First", "--reviewer", "Second")
    outcome = replay(
        "sign", "--verdict", "approve", "-m", "For Acme.", "--strike", "acme", "--task-type", "docs", *pair
    )
    (record,) = shop.records
    assert outcome.out.startswith(f"Approved by First and Second (unsigned).\nWrote {record.path}\n")
    assert "\n  git add .replay/audits" in outcome.out
    assert (record.scripted, record.message, record.predicate["task"]["type"]) == (True, "For [struck].", "docs")


def test_a_refused_approval_says_what_is_open(shop):
    shop.story.run("git push --force origin main").say("Done.")
    shop.story.records.insert(2, "damaged")
    findings, outcome = shop.review().outstanding.undecided, shop.cli("sign", "--verdict", "approve")
    assert (outcome.code, shop.records) == (1, [])
    assert findings
    assert all(word in outcome.err for word in ["--acknowledge", *(finding.id for finding in findings)])
    for finding in findings:
        shop.cli("note", "--finding", finding.id, "--decision", "accept")
    assert shop.cli("sign", "--verdict", "approve", "--acknowledge").code == 0


def test_a_dry_run_prints_the_record_and_writes_nothing(shop):
    assert shop.cli("sign", "--verdict", "reject", "--dry-run").json["predicate"]["verdict"] == "reject"
    assert not (shop.path / ".replay").exists()


@pytest.mark.parametrize("mark", AGENT_MARKS)
def test_an_agent_cannot_sign(shop, monkeypatch, mark):
    monkeypatch.setenv(mark, "1")
    outcome = shop.cli("sign", "--verdict", "approve")
    assert (outcome.code, mark in outcome.err, shop.records) == (1, True, [])


def test_a_variable_that_only_configures_an_agent_is_no_obstacle(shop, monkeypatch, home):
    monkeypatch.setenv("CODEX_HOME", str(home))
    assert shop.cli("sign", "--verdict", "reject").code == 0


@pytest.mark.parametrize(("marks", "code"), [(["CLAUDECODE"], 0), (["CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION"], 1)])
def test_a_person_can_sign_in_an_ide_s_terminal(shop, marks, code):
    command = ["-m", "replay", "sign", shop.story.save(), "--repo", shop.path, "--verdict", "reject"]
    controller, terminal = pty.openpty()
    done = subprocess.run([sys.executable, *command], stdin=terminal, env=os.environ | dict.fromkeys(marks, "1"))
    os.close(controller)
    os.close(terminal)
    assert done.returncode == code
