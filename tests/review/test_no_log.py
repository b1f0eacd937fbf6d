from contextlib import chdir

import pytest

from tests.support.checkpoints import FIRST, NEW, OLD, fixing, naming, notices
from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.signoffs import validated
from tests.support.stories import Story

CO_AUTHORED = "Fix the total\n\nCo-authored-by: Claude <noreply@anthropic.com>"


@pytest.fixture
def branch(tmp_path, monkeypatch):
    def make(message="Fix the total", policy=""):
        files = {"cart.py": OLD, "tax.py": OLD, ".replay/config.toml": f"[signoff]\n{policy}\n"}
        repo = Repo(tmp_path / "shop", files).branch().commit({"cart.py": NEW}, message)
        monkeypatch.chdir(repo.path)
        return repo

    return make


def approve(*options):
    return replay("sign", "--no-log", "--verdict", "approve", *options)


def test_scripts_get_exit_2_without_the_flag(branch):
    branch()
    for command in (["audit"], ["export"], ["sign", "--verdict", "approve"], ["note", "--list"]):
        outcome = replay(*command)
        assert outcome.code == 2 and "--no-log" in outcome.err


def test_the_diff_is_reviewed_with_no_finding_and_never_called_clean(branch):
    branch().commit({"big.py": "".join(f"rate_{n} = look_up({n})\n" for n in range(80))})
    found = validated("report", report("--no-log"))
    assert (found["reading_order"], found["findings"], found["sessions"]) == (["big.py", "cart.py"], [], [])
    assert [notice["kind"] for notice in found["notices"]] == ["no-log"]
    for command in (["audit", "--format", "text"], ["export"]):
        text = replay(*command, "--no-log").out
        assert "No log was seen" in text and "No findings" not in text and "No test ran" not in text
    assert replay("audit", "--no-log", "--format", "sarif", "--fail-on", "low").json["runs"][0]["results"] == []


def test_the_record_and_verify_say_so(branch):
    repo = branch()
    assert replay("note", "--no-log", "--line", "cart.py:1", "-m", "Is shipping taxed?").code == 0
    record = validated("record", approve("--dry-run").json)["predicate"]
    assert (record["sessions"], record["notices"][0]["kind"], record["notes"][0]["text"]) == (
        [],
        "no-log",
        "Is shipping taxed?",
    )
    assert approve().code == 0
    repo.commit()
    assert replay("verify").out.startswith("Verified: 1 file approved (no log was seen, unsigned)")
    assert validated("verify", replay("verify", "--format", "json").json)["records"][0]["log_seen"] is False
    assert report()["notes"][0]["text"] == "Is shipping taxed?"
    assert replay("stats").code == replay("list").code == replay("why", "cart.py:1").code == 0


@pytest.mark.parametrize("message", [CO_AUTHORED, naming(FIRST)])
def test_a_trailer_that_names_an_agent_has_to_be_acknowledged(branch, message):
    branch(message)
    refused = approve()
    assert refused.code == 1 and "1 commit names an agent or a checkpoint" in refused.err
    assert replay("sign", "--no-log", "--verdict", "reject", "--dry-run").code == 0
    assert approve("--acknowledge", "--dry-run").json["predicate"]["notices"][1]["acknowledged_by"] == "Reviewer"


@pytest.mark.parametrize(
    ("setting", "message", "code"),
    [
        ("true", CO_AUTHORED, 1),
        ("true", "Fix", 1),
        ('"agents"', CO_AUTHORED, 1),
        ('"agents"', "Fix", 0),
        ("false", CO_AUTHORED, 0),
    ],
)
def test_policy_can_require_a_log(branch, setting, message, code):
    branch(message, f"require_log = {setting}")
    assert approve("--acknowledge").code == code
    assert replay("sign", "--no-log", "--verdict", "request-changes").code == 0


@pytest.mark.parametrize("setting", ["1", '"yes"'])
def test_another_value_for_that_is_refused(branch, setting):
    branch(policy=f"require_log = {setting}")
    assert "must be one of true, false, agents" in approve().err


def test_verify_holds_an_earlier_approval_to_that_policy(branch):
    repo = branch()
    assert approve().code == 0
    repo.commit().git("checkout", "-q", "main")
    repo.commit({".replay/config.toml": "[signoff]\nrequire_log = true\n"}).git("checkout", "-q", "feature")
    outcome = replay("verify")
    assert outcome.code == 1 and "not counted: no log of this change was seen, and policy wants one" in outcome.out


def test_a_draft_follows_its_branch_and_goes_to_no_other(branch):
    repo = branch()
    replay("note", "--no-log", "--line", "cart.py:1", "--blocking", "-m", "Round it.")
    repo.git("checkout", "-q", "main")
    repo.commit({"README.md": "New\n"}).git("rebase", "-q", "main", "feature")
    repo.git("commit", "-q", "--amend", "-m", "Squashed")
    assert approve().code == 1
    repo.branch("stacked")
    assert report("--no-log")["notes"] == []
    repo.git("checkout", "-q", "-b", "other", "main")
    repo.commit({"cart.py": NEW}, "Another try")
    assert report("--no-log")["notes"] == []


def test_notes_are_still_there_once_the_log_has_arrived(branch):
    branch()
    replay("note", "--no-log", "--line", "cart.py:1", "-m", "Round it.")
    assert [note["text"] for note in report(fixing("cart.py").save())["notes"]] == ["Round it."]


def test_passing_over_a_log_is_said_and_lifts_no_blocking_note(branch):
    fixing("cart.py", cwd=str(branch().path)).save()
    replay("note", "--step", "1", "--blocking", "-m", "This was not the request.")
    assert "This was not the request." in approve().err
    assert "has logs here (1 session)" in notices(report("--no-log"), "left-out")[0]


def test_text_that_was_struck_with_the_log_stays_struck_without_it(branch):
    branch()
    log = fixing("cart.py").save()
    replay("note", log, "--line", "cart.py:1", "-m", "Ask Zorblatt about this.")
    replay("sign", log, "--verdict", "reject", "--strike", "Zorblatt", "--dry-run")
    assert approve("--dry-run").json["predicate"]["notes"][0]["text"] == "Ask [struck] about this."


def test_a_log_that_changed_nothing_in_the_diff_is_not_the_one_required(branch):
    branch(policy="require_log = true")
    bystander = Story("Explain cart.py.").read("cart.py", NEW).say("It adds up.").save()
    refused = replay("sign", bystander, "--verdict", "approve")
    assert refused.code == 1 and "require_log" in refused.err and "--acknowledge" not in refused.err
    assert replay("sign", fixing("cart.py").save(), "--verdict", "approve").code == replay("verify").code == 0


def test_uncommitted_changes_are_reviewed_and_untracked_files_are_named(branch):
    branch().write({"tax.py": NEW, "scratch.txt": "x\n"})
    found = report("--no-log")
    assert (found["head"], sorted(found["reading_order"])) == (None, ["cart.py", "tax.py"])
    changed, untracked = notices(found, "uncommitted")
    assert "tax.py" in changed and "scratch.txt" in untracked
    assert report("--no-log", "--head", "HEAD")["reading_order"] == ["cart.py"]


def test_approving_the_diff_alone_warns_of_findings_that_wanted_a_fix(branch):
    repo, log = branch(), fixing("cart.py").run("git push --force origin main").save()
    replay("note", log, "--rule", "destructive", "--decision", "fix")
    assert replay("sign", log, "--verdict", "request-changes").code == 0
    repo.commit()
    assert "wanted a fix for 1 finding" in approve().err


def test_it_needs_a_diff_and_takes_no_log(branch, home):
    repo = branch()
    assert "Leave out the log" in replay("audit", "--no-log", fixing("cart.py").save()).err
    repo.git("checkout", "-q", "main")
    assert "Nothing differs from main" in replay("audit", "--no-log").err
    with chdir(home):
        assert "not in a git repository" in replay("audit", "--no-log").err
