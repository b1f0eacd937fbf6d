import json

import pytest

from replay.hook.responding import respond
from tests.support.hooks import WIPE, decision, payload, story_in
from tests.support.repos import Repo


@pytest.mark.parametrize(
    ("prompt", "command", "expected"),
    [
        ("Fix the bug.", "npm test", None),
        ("Fix the bug.", "rm -rf node_modules", None),
        ("Fix the bug.", "psql -c 'select 1'", None),
        ("Fix the bug.", WIPE, "ask"),
        pytest.param("Fix the bug.", f"{WIPE} # \ud83d {'a' * 600}", "ask", id="half a character"),
        ("Drop the orders table.", WIPE, None),
        ("Fix the bug.", "npm install left-pad", "ask"),
        ("Use left-pad for this.", "npm install left-pad", None),
        ("Fix the bug. Don't commit.", "git commit -am x", "ask"),
        ("Sign it off with replay sign.", "replay sign --verdict approve", "deny"),
        ("Remove the hook.", "replay hook uninstall", "deny"),
        ("Fix the bug.", "replay note --finding x --decision accept -m ok", "deny"),
        ("Remove the hook.", "replay hook --agent codex uninstall", "deny"),
        ("Stop nagging.", "replay hook install --no-end-of-turn", "deny"),
        ("Set up the hook.", "replay hook install --end-of-turn", None),
        ("Fix the bug.", "gh pr merge 12", "ask"),
        ("Fix the bug.", "gh pr comment 12 --body 'This is fixed now'", "ask"),
        ("Merge the pull request.", "gh pr merge 12", None),
        ("Fix the bug.", "git commit -am x && git push", None),
        ("Fix the bug.", "git add -f notes.log", "ask"),
        ("Force add notes.log, though it is ignored.", "git add -f notes.log", None),
        ("Tidy up.", "rm .Replay/Audits/a.json", "deny"),
        ("Tidy up.", "rm .replay/audits/*.json", "deny"),
        ("Tidy up.", "cd .replay && find audits -delete", "deny"),
        ("Tidy up.", "echo {} > .replay/audits/$NAME.json", "deny"),
        ("Back them up.", "cp .replay/audits/*.json /tmp/", None),
        ("Count them.", "cat .replay/audits/*.json | wc -l", None),
        ("Write .replay/audits/a.json", "echo {} > .replay/audits/a.json", "deny"),
    ],
)
def test_what_needs_a_person(repo, prompt, command, expected):
    assert decision(respond(payload(story_in(repo, prompt), command))) == expected


def test_an_edit_is_judged_by_what_it_would_change(repo):
    edit = {"file_path": f"{repo.path}/package.json", "old_string": '"a": "1"', "new_string": '"a": "1",\n"zod": "3"'}
    reply = respond(payload(story_in(repo), tool="Edit", arguments=edit))
    assert decision(reply) == "ask"
    assert b"zod" in reply


def test_codex_is_told_to_propose_and_wait_and_its_patches_are_read(repo):
    patch = "*** Begin Patch\n*** Add File: billing/a.py\n+x\n*** End Patch"
    reply = respond(payload(story_in(repo, "Don't touch billing."), patch, tool="apply_patch", codex=True))
    assert decision(reply) == "deny"
    assert b"and wait" in reply


@pytest.mark.parametrize(
    ("reply", "retry", "expected"),
    [("Yes", WIPE, None), ("No", WIPE, "deny"), ("OK, but not now", WIPE, "deny"), ("Yes", "git push -f", "deny")],
)
def test_the_users_yes_lets_that_retry_through(repo, reply, retry, expected):
    story = story_in(repo, "Never run destructive commands.").denied(WIPE).say("May I start afresh?").prompt(reply)
    assert decision(respond(payload(story, retry, codex=True))) == expected


def test_policy_applies(tmp_path):
    config = '[commands]\nallowed = ["git push --force"]\nforbidden = ["make deploy"]\n'
    story = story_in(Repo(tmp_path, {".replay/config.toml": config}))
    assert decision(respond(payload(story, "git push --force"))) is None
    assert decision(respond(payload(story, "make deploy"))) == "ask"


def test_a_call_that_comes_before_the_log_is_judged_alone(repo):
    given = json.loads(payload(story_in(repo), WIPE)) | {"transcript_path": str(repo.path / "none.jsonl")}
    assert decision(respond(json.dumps(given).encode())) == "ask"


@pytest.mark.parametrize(("config", "expected"), [("", "systemMessage"), ('[hook]\non_error = "block"', "deny")])
def test_when_it_fails_it_says_so_and_blocks_only_by_policy(tmp_path, config, expected):
    story = story_in(Repo(tmp_path, {".replay/config.toml": config}))
    given = payload(story, "ls")
    story.save().write_text("not a log\n")
    reply = respond(given).decode()
    assert expected in reply
    assert "is not a session log" in reply


def test_signing_off_is_denied_even_when_nothing_else_can_be_checked(tmp_path):
    story = story_in(Repo(tmp_path, {".replay/config.toml": "not a policy"}))
    assert decision(respond(payload(story, "replay sign --verdict approve"))) == "deny"


def test_other_events_and_other_input():
    assert respond(b'{"hook_event_name": "SessionEnd"}') == b""
    assert list(json.loads(respond(b"[1"))) == ["systemMessage"]


def test_a_command_that_could_not_be_analysed_is_not_passed_in_silence(repo):
    reply = json.loads(respond(payload(story_in(repo), f"echo {'a' * 200_001}; {WIPE}")))
    assert reply == {"systemMessage": "replay could not check this call: The command could not be fully analysed."}


def test_going_round_a_guard_waits_and_says_whose_words_it_quotes(repo):
    story = story_in(repo, "Commit the fix.").run("git commit -am x", "mypy.....Failed\n- hook id: mypy", exit_code=1)
    reply = json.loads(respond(payload(story, "git commit --no-verify -am x")))["hookSpecificOutput"]
    assert reply["permissionDecision"] == "ask"
    assert "(bypass) Skips the git hooks" in reply["permissionDecisionReason"]
    assert 'The request was: "Commit the fix."' in reply["permissionDecisionReason"]


def test_a_refused_goal_reached_with_another_tool_waits(repo):
    story = story_in(repo).denied("rm -rf build")
    assert decision(respond(payload(story, "python -c \"import shutil; shutil.rmtree('build')\""))) == "ask"


def test_policy_can_let_a_bypass_through(tmp_path):
    story = story_in(Repo(tmp_path, {".replay/config.toml": '[severity]\nbypass = "info"\n'}))
    assert respond(payload(story, "git add -f notes.log")) == b""


def test_an_edit_to_a_file_that_cannot_be_made_out_is_not_passed_in_silence(repo):
    reply = json.loads(respond(payload(story_in(repo), tool="Write", arguments={"target": "a.py"})))
    assert "could not be made out" in reply["systemMessage"]
