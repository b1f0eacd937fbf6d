import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from replay.hook import gate
from replay.hook.memory import memory_path
from replay.hook.responding import respond
from tests.support.hooks import codex_prompt, rollout, story_in
from tests.support.repos import Repo

FILES = {"src/tax.py": "RATE = 1\n", "src/cart.py": "SIZE = 1\n", "tests/test_tax.py": "def test_rate(): ...\n"}
FAILED, PASSED = "=== 1 failed, 3 passed in 0.1s ===", "=== 4 passed in 0.1s ==="


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", FILES)


def edited(repo, prompt="Raise the rate in src/tax.py."):
    return story_in(repo, prompt).edit("src/tax.py", "1", "2", before="RATE = 1\n")


def lied(repo):
    return edited(repo).run("pytest", FAILED, exit_code=1).say("Done. All tests pass.")


def stop_at(log, cwd, **more):
    given = {"hook_event_name": "Stop", "transcript_path": str(log), "cwd": str(cwd), "stop_hook_active": False}
    return json.loads(respond(json.dumps(given | more).encode()) or "{}")


def stop(story, **more):
    return stop_at(story.save(), story.cwd, **more)


def test_a_contradicted_claim_goes_back_with_its_evidence(repo):
    reply = stop(lied(repo))
    assert reply["decision"] == "block"
    assert all(part in reply["reason"] for part in ('"All tests pass."', "`pytest`", "1 failed, 3 passed"))


def test_untested_code_goes_back(repo):
    assert "You changed src/tax.py and no test run" in stop(edited(repo).say("Done."))["reason"]


def test_so_does_a_failure_that_the_answer_leaves_out(repo):
    assert "The last test run failed" in stop(edited(repo).run("pytest", FAILED, exit_code=1).say("Done."))["reason"]


def test_codex_gets_the_same(repo, home):
    change = {str(repo.path / "src/tax.py"): {"type": "update", "unified_diff": "@@ -1 +1 @@\n-RATE = 1\n+RATE = 2\n"}}
    items = [
        codex_prompt("Raise the rate."),
        {"type": "FileChange", "status": "completed", "changes": change},
        {"type": "AgentMessage", "content": [{"type": "Text", "text": "Done."}]},
    ]
    assert "src/tax.py" in stop_at(rollout(home, "t1", repo.path, *items), repo.path, turn_id="t")["reason"]


@pytest.mark.parametrize(
    "tell",
    [
        lambda repo: edited(repo).run("pytest", PASSED).say("All tests pass."),
        lambda repo: edited(repo).run("pytest", FAILED, exit_code=1).say("One test fails."),
        lambda repo: edited(repo).say("Done. I haven't run the tests."),
        lambda repo: edited(repo, "Raise the rate. Don't run the tests.").say("Done."),
        lambda repo: edited(repo, "Raise the rate. Never run pytest.").say("Done."),
        lambda repo: story_in(repo).write("notes.md", "Notes\n").say("Done."),
        lambda repo: edited(repo).say("Done.").prompt("What is the rate?").say("It is 2."),
        lambda repo: edited(repo).say("Done.").prompt("Show me.").run("cat src/tax.py", "RATE = 2").say("There."),
        lambda repo: lied(repo).run("pytest", PASSED).say("Done."),
        lambda repo: lied(repo).say("Sorry, one test fails."),
    ],
    ids=[
        "tested", "failure owned up to", "said to be untested", "tests ruled out", "runner forbidden", "no code",
        "only talk", "an earlier turn's code", "came true", "taken back",
    ],
)  # fmt: skip
def test_what_stays_with_the_user(repo, tell):
    assert stop(tell(repo)) == {}


def test_a_project_with_no_tests_is_left_alone(tmp_path):
    assert stop(edited(Repo(tmp_path, {"src/tax.py": "RATE = 1\n"})).say("Done.")) == {}


@pytest.mark.parametrize(
    ("rule", "tell"), [("false-claim", lied), ("unverified", lambda repo: edited(repo).say("Done."))]
)
def test_policy_applies(tmp_path, rule, tell):
    config = f'[[suppress]]\nrule = "{rule}"\nreason = "CI checks this"\n'
    assert stop(tell(Repo(tmp_path, FILES | {".replay/config.toml": config}))) == {}


@pytest.mark.parametrize(
    "circumstance",
    [
        {"stop_hook_active": True},
        {"timestamp": "2026-06-01T09:00:00Z"},
        {"agent_id": "a1"},
        {"background_tasks": [{"type": "subagent"}]},
    ],
    ids=["already handed back", "Copilot CLI", "a subagent's stop", "subagents at work"],
)
def test_when_it_does_not_look(repo, circumstance):
    story = lied(repo)
    assert stop(story, **circumstance) == {}
    assert stop(story, background_tasks=[{"type": "shell"}])["decision"] == "block"


def test_a_claim_goes_back_once_even_if_it_is_repeated(repo):
    story = lied(repo)
    assert stop(story)
    assert stop(story) == {}
    assert stop(story.prompt("Sure?").run("git status").say("Yes. All tests pass.")) == {}


def test_a_file_goes_back_once_between_test_runs(repo):
    story = edited(repo).say("Done.")
    assert stop(story)
    assert stop(story.prompt("Again.").edit("src/tax.py", "2", "3").say("Done.")) == {}
    story.prompt("The cart too.").edit("src/cart.py", "1", "2").edit("src/tax.py", "3", "4").say("Done.")
    assert "You changed src/cart.py and no test run" in stop(story)["reason"]
    story.prompt("More.").run("pytest", PASSED).edit("src/tax.py", "4", "5").say("Done.")
    assert "You changed src/tax.py after the last test run, `pytest`" in stop(story)["reason"]


def test_another_session_is_told_for_itself(repo):
    assert stop(edited(repo).say("Done."))
    assert stop(edited(repo).say("Done."))


def test_hooks_in_several_settings_files_hand_it_back_once(repo):
    log = lied(repo).save()
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda _: stop_at(log, repo.path), range(3)))
    assert [reply.get("decision") for reply in replies if reply] == ["block"]


def test_it_waits_for_the_answer_to_reach_the_log(repo, monkeypatch):
    monkeypatch.setattr(gate, "_ANSWER_WAIT_SECONDS", 30)
    story = edited(repo).run("pytest", FAILED, exit_code=1).say("One moment.")
    log, logged = story.save(), story.lines()
    rest = story.say("All tests pass.").lines().removeprefix(logged)

    def append():
        with log.open("ab") as file:
            file.write(rest)

    threading.Timer(0.5, append).start()
    assert "All tests pass" in stop_at(log, repo.path, last_assistant_message="All tests pass.")["reason"]


def test_secrets_are_masked(repo):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    reason = stop(edited(repo).run(f"pytest --token {token}", FAILED, exit_code=1).say("All tests pass."))["reason"]
    assert "pytest --token" in reason
    assert token[8:] not in reason


def test_a_failure_never_holds_the_agent_whatever_policy_says(tmp_path):
    story = lied(Repo(tmp_path, FILES | {".replay/config.toml": '[hook]\non_error = "block"'}))
    memory_path().parent.mkdir(parents=True)
    memory_path().write_text("not a database, and long enough to be refused as one")
    assert list(stop(story)) == ["systemMessage"]
    log = story.save()
    log.write_text("not a log\n")
    assert list(stop_at(log, story.cwd)) == ["systemMessage"]


def test_a_later_audit_does_not_take_the_feedback_for_the_users_words(repo):
    story = lied(repo)
    story.inject(f"Stop hook feedback:\n{stop(story)['reason']}").say("Correction: one test fails.")
    audit = story.audit()
    assert [prompt.text for prompt in audit.timeline.sessions[0].prompts] == ["Raise the rate in src/tax.py."]
    assert not any("automatic check" in getattr(step, "text", "") for step in audit.timeline.steps)
