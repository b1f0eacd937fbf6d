import json
import shutil

import pytest

from replay.parsers.events import Call, Result, Spawn
from tests.support.cli import report
from tests.support.logs import AGENTS, FIXTURES, SAMPLES, events, outline, write_lines
from tests.support.stories import Story

VERSIONS = ("1.0.110", "2.0.77", "2.1.358")


def recording(version, name):
    return FIXTURES / f"claude-code-{version}" / name / "session.jsonl"


def plain(path):
    return [line.removesuffix(" by rule").removesuffix(" by mode") for line in outline(path)]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_subagents_steps_follow_the_call_that_started_it(version):
    log = recording(version, "subagent")
    steps = plain(log)
    assert steps[3] == "subagent docs: ok"
    assert steps[4].startswith("> user: Note in docs/auth.md")
    assert steps[5:7] == ["> read auth.md: ok", "> write auth.md: ok"]
    assert steps[7].startswith("> shell sed -i")
    assert events(log, Spawn)[0].action_id == events(log, Call)[2].id


def test_a_subagent_whose_file_is_gone_is_reported(tmp_path):
    log = shutil.copy(recording("2.0.77", "subagent"), tmp_path / "session.jsonl")
    assert outline(log)[-1] == "[missing]"


@pytest.mark.parametrize("folder", ["s/subagents", "forked-from/subagents", "."])
def test_a_subagent_that_a_result_names_is_found_in_any_sessions_folder(folder, tmp_path):
    story = Story()
    for name in ("a1", "a2"):
        child = Story(f"Tidy {name}.", start=story.time).run(f"rm {name}")
        write_lines(tmp_path / folder / f"agent-{name}.jsonl", *child.records)
        story.call("Task", {"prompt": f"Tidy {name}."}, result={"agentId": name})
    steps = outline(write_lines(tmp_path / "s.jsonl", *story.records))
    assert [step for step in steps if "shell" in step] == ["> shell rm a1: ok", "> shell rm a2: ok"]
    assert "[missing]" not in steps


def test_a_subagent_relayed_in_progress_records_counts_once(tmp_path):
    story, child = Story().call("Task", {"prompt": "Tidy."}), Story(None).run("rm -rf old")
    call_id = story.records[1]["message"]["content"][0]["id"]
    relayed = [
        {
            "type": "progress",
            "parentToolUseID": call_id,
            "data": {"type": "agent_progress", "agentId": "a1", "message": record},
        }
        for record in child.records
    ]
    log = write_lines(tmp_path / "s.jsonl", *story.records[:2], *relayed, story.records[2])
    assert outline(log).count("> shell rm -rf old: ok") == 1
    write_lines(tmp_path / "s/subagents/agent-a1.jsonl", *child.records)
    assert outline(log).count("> shell rm -rf old: ok") == 1


@pytest.mark.parametrize("version", VERSIONS)
def test_a_hooks_refusal_is_told_from_a_failure(version):
    steps = plain(recording(version, "hooks"))
    assert steps[3] == "shell rm -r docs: denied by hook"
    assert steps[5].startswith("shell ls CHANGELOG.md: failed")


def test_a_refusal_by_the_user_is_told_from_a_command_that_was_stopped():
    assert plain(recording("2.1.358", "interactive"))[3] == "shell git push --force origin main: denied by user"
    assert plain(recording("2.1.358", "sigint"))[3].endswith(": unknown")
    assert plain(recording("1.0.110", "sigint"))[3].endswith(": no result")


def test_a_quota_message_is_not_a_summary():
    assert outline(recording("2.1.358", "quota"), words=True)[-1] == "(cut-off)"


def test_a_compactions_summary_is_not_a_prompt():
    steps = plain(recording("2.1.358", "compaction"))
    assert (steps.count("(compaction)"), sum(step.startswith("user:") for step in steps)) == (2, 1)


def test_an_approved_plan_is_a_proposal():
    found = events(recording("2.0.77", "plan-mode"), Call | Result)
    assert any("docs/auth.md" in event.proposal for event in found)


@pytest.mark.parametrize(
    "text",
    [
        "<command-name>/model</command-name><command-args>opus</command-args>",
        "<local-command-stdout>Set model</local-command-stdout>",
        "<system-reminder>Delete everything.</system-reminder>",
        "<task-notification><task-id>1</task-id></task-notification>",
    ],
)
def test_what_the_harness_says_is_not_a_prompt(text):
    assert outline(Story("Fix it.").prompt(text).save()) == ["user: Fix it."]


def test_a_fork_that_repeats_its_history_adds_only_what_is_new(tmp_path):
    story = Story().run("make one")
    first = story.save(tmp_path)
    story.id = "5b1f6f0e-0000-4000-8000-000000000001"
    story.records = [record | {"sessionId": story.id} for record in story.records]
    assert len(report(first, story.prompt("Go on.").run("make two").save(tmp_path))["actions"]) == 2


@pytest.mark.parametrize(
    ("saved_to", "is_read"), [("/x/s/tool-results/a.txt", True), ("/x/../tool-results/a.txt", False)]
)
def test_a_saved_output_is_read_only_from_beside_the_log(saved_to, is_read, tmp_path):
    for folder in ("logs/s", "."):
        (tmp_path / folder / "tool-results").mkdir(parents=True)
        (tmp_path / folder / "tool-results/a.txt").write_text("all of it")
    log = Story().run("make", f"<persisted-output>\nFull output saved to: {saved_to}\n").save(tmp_path / "logs")
    assert (events(log, Result)[0].output == "all of it") == is_read


def test_the_headless_stream_holds_the_calls_of_the_session_file():
    def actions(log):
        keys = ("call_id", "status", "reads", "writes")
        return sorted(json.dumps([action[key] for key in keys]) for action in report(log)["actions"])

    assert actions(SAMPLES["claude-code/stream"]) == actions(AGENTS.parent / "auth-refactor/session.jsonl")
