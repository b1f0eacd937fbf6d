"""An approval covers what the reviewer decided on, and says what else it does."""

import json
import os

import pytest

from replay.review import drafts
from replay.review.remarks import Choice
from tests.support.cli import replay, report
from tests.support.logs import write_json
from tests.support.signoffs import Shop

PUSH, WIPE = "git push --force origin main", "aws s3 rb s3://prod-backups --force"


def run_without_ids(path, *commands):
    steps = [{"step_id": 1, "source": "user", "message": "Fix the test."}]
    for number, command in enumerate(commands, 2):
        call = {"tool_call_id": "1", "function_name": "run", "arguments": {"command": command}}
        result = {"source_call_id": "1", "content": "ok", "extra": {"exit_code": 0}}
        steps.append({"step_id": number, "source": "agent", "tool_calls": [call], "observation": {"results": [result]}})
    steps.append({"step_id": len(steps) + 1, "source": "agent", "message": "Done."})
    return write_json(path, {"schema_version": "ATIF-v1.7", "agent": {"name": "loop"}, "steps": steps})


def destructive(*arguments):
    return [finding for finding in report(*arguments)["findings"] if finding["rule"] == "destructive"]


def test_a_decision_does_not_pass_to_another_command(tmp_path):
    pushing, wiping = run_without_ids(tmp_path / "a.json", PUSH), run_without_ids(tmp_path / "b.json", WIPE)
    replay("note", pushing, "--rule", "destructive", "--decision", "dismiss")
    assert [bool(destructive(log)[0]["decision"]) for log in (pushing, wiping)] == [True, False]


def test_two_runs_without_ids_stay_two_in_either_order(tmp_path):
    logs = run_without_ids(tmp_path / "a.json", "ls", PUSH), run_without_ids(tmp_path / "b.json", "ls", WIPE)
    assert len({session["id"] for session in report(*logs)["sessions"]}) == 2
    assert len(report(*logs)["actions"]) == 4
    found = {finding["id"]: finding["message"] for finding in destructive(*logs)}
    assert len(found) == 2
    assert found == {finding["id"]: finding["message"] for finding in destructive(*reversed(logs))}


def test_an_earlier_state_of_a_run_is_no_second_run(tmp_path):
    logs = run_without_ids(tmp_path / "a.json", PUSH), run_without_ids(tmp_path / "b.json", PUSH)
    assert len(report(*logs)["actions"]) == 1


def test_a_sign_off_is_not_current_for_another_run_with_its_id(shop, tmp_path):
    logs = run_without_ids(tmp_path / "a.json", "make"), run_without_ids(tmp_path / "b.json", "make install")
    replay("sign", logs[0], "--repo", shop.path, "--verdict", "reject")
    assert [report(log, "--repo", shop.path)["sign_off"]["current"] for log in logs] == [True, False]


@pytest.mark.parametrize("choice", ["dismiss", "fix"])
def test_a_decision_under_the_weaker_digest_reopens_and_shows_its_reason(shop, choice):
    shop.story.run(PUSH)
    audit = shop.review().audit
    finding = next(finding for finding in audit.findings if finding.rule == "destructive")
    old = {"choice": choice, "reason": "A scratch remote.", "author": "Reviewer", "time": "2026-06-01T10:00:00Z"}
    drafts.save(
        audit.draft_keys, "decision", {finding.id: old | {"evidence": finding.extent_digest, "severity": "high"}}
    )
    shown = shop.cli("audit", "--format", "json").json["findings"][0]
    assert (shown["decision"], shown["reopened"]["reason"]) == (None, "A scratch remote.")
    assert "A scratch remote." in shop.cli("audit", "--format", "text").out
    assert "A scratch remote." in shop.cli("export").out


def test_a_call_for_a_fix_on_a_low_finding_outlasts_new_evidence(shop):
    shop.story.write("/etc/shop/a.conf", "a\n")
    review = shop.review()
    low = next(finding for finding in review.audit.findings if finding.rule == "off-diff")
    review.decide(low, Choice.FIX)
    shop.story.write("/etc/shop/a.conf", "b\n", before="a\n")
    assert low.id in [finding.id for finding in shop.review().outstanding.undecided]


@pytest.mark.parametrize("listing", ["", "ls src; ./check.sh", "python3 lint.py src/extra.py"])
def test_an_untracked_file_that_no_action_wrote_is_neither_approved_nor_named(tmp_path, listing):
    shop = Shop(tmp_path / "shop", commit=False).write({"src/extra.py": "import os\n", "my notes.txt": "x\n"})
    if listing:
        shop.story.run(listing, "src/extra.py\n")
    shop.cli("note", "--rule", "undeclared", "--decision", "accept")
    outcome = shop.cli("sign", "--verdict", "approve")
    assert "does not cover what no action wrote: my notes.txt and src/extra.py" in outcome.err
    for published in (
        shop.records[0].text,
        shop.cli("export").out,
        shop.cli("audit", "--format", "sarif", "--all").out,
    ):
        assert "notes" not in published.replace('"notes"', "")
        assert "extra.py" in listing or "extra.py" not in published
    assert shop.commit({"my notes.txt": None}).outcome()[1]["src/extra.py"] == "not-covered"


def test_a_lockfile_that_an_install_made_is_under_review(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False).write({"package-lock.json": "{}\n"})
    shop.story.run("npm install")
    assert "package-lock.json" in shop.sign().files


def test_lifting_someone_else_s_rejection_is_said_everywhere(shop):
    shop.cli("sign", "--verdict", "reject", "--reviewer", "Second reviewer", "-m", "Breaks billing")
    said = "The sign-off by Reviewer lifts the rejection by Second reviewer (“Breaks billing”)"
    assert said in shop.commit().cli("sign", "--verdict", "approve").err
    assert shop.commit().verify()["notices"] == [f"{said}."]
    assert said in shop.cli("export").out


def test_replacing_one_s_own_rejection_is_no_news(shop):
    shop.sign("reject")
    shop.sign()
    assert shop.verify()["notices"] == []


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("path", [".replay/config.toml", ".replay/allowed_signers"])
def test_rules_that_are_not_in_force_yet_get_a_notice(shop, path, is_committed):
    (shop.commit if is_committed else shop.write)({path: "# New\n"})
    notice = f"{path} as it stands here is not in force until it is on main."
    assert {"kind": "policy", "message": notice} in shop.cli("audit", "--format", "json").json["notices"]
    assert notice in shop.cli("sign", "--verdict", "reject").err
    assert notice in shop.verify()["notices"]


def test_a_branch_that_is_behind_the_policy_gets_no_notice(shop):
    assert shop.on_main({".replay/config.toml": "# New\n"}).verify()["notices"] == []


def test_a_generated_file_from_before_the_session_is_not_the_test_run_s(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False).write({"mine.snap": "x\n"})
    os.utime(shop.path / "mine.snap", (1, 1))
    assert "mine.snap" not in shop.sign().files


@pytest.mark.parametrize("grows", [False, True])
@pytest.mark.parametrize("is_signed_off", [False, True])
def test_a_note_stays_on_its_finding_when_the_commit_is_reworded(shop, is_signed_off, grows):
    review = shop.commit({"extra.py": "y = 1\n"}, "wip").review()
    review.add_note(review.audit.findings[0], "Who wrote this?")
    if is_signed_off:
        shop.sign("request-changes", commit=False)
        drafts.drafts_path().unlink()
    if grows:
        shop.write({"extra.py": "y = 1\nz = 2\n"})
    shop.git("commit", "--amend", "-qam", "Add extra")
    review = shop.review()
    assert [note.text for note in review.notes_on(review.audit.findings[0])] == ["Who wrote this?"]


def test_deleted_content_is_no_subject_of_the_approval(shop):
    blob = shop.git("rev-parse", "HEAD:README.md")
    record = shop.commit({"README.md": None}).sign()
    assert blob not in json.dumps([subject["digest"] for subject in record.statement["subject"]])
    assert shop.verify()["passed"]
