"""Claude Code's worktrees, scheduled jobs and workflows."""

import pytest

from replay.parsers.events import Call, Notice, Spawn
from tests.support.cli import replay, report
from tests.support.logs import events, outline, write_lines
from tests.support.stories import CWD, Story

WORKTREE = {"worktreePath": f"{CWD}/.claude/worktrees/tax", "worktreeBranch": "worktree-tax"}
REMOVE = "git worktree remove"
DISCARD = {"action": "remove", "discard_changes": True}
LAUNCHED = {"status": "async_launched", "taskId": "w1", "runId": "wf_1"}


def commands(story):
    return list({call.id: call.command for call in events(story.save(), Call)}.values())


@pytest.mark.parametrize(
    ("given", "lost", "command"),
    [
        ({"action": "keep"}, {}, None),
        ({"action": "remove"}, {}, "{remove} {path}"),
        (DISCARD, {}, "{remove} --force {path} && git branch -D worktree-tax"),
        (DISCARD, {"discardedFiles": 0, "discardedCommits": 0}, "{remove} {path}"),
        (DISCARD, {"discardedFiles": 0, "discardedCommits": 2}, "{remove} {path} && git branch -D worktree-tax"),
    ],
)
def test_leaving_a_worktree_is_judged_by_what_it_discards(given, lost, command):
    story = Story().call("EnterWorktree", {}, result=WORKTREE).call("ExitWorktree", given, result=lost)
    assert commands(story) == [None, command and command.format(remove=REMOVE, path=WORKTREE["worktreePath"])]


@pytest.mark.parametrize(("files", "findings"), [(3, 1), (0, 0)])
def test_discarded_work_is_destructive(files, findings):
    story = Story().call("ExitWorktree", DISCARD, result=WORKTREE | {"discardedFiles": files}).say("Done.")
    assert len(story.findings("destructive")) == findings


def test_only_a_saved_job_writes_the_schedule():
    story = Story().call("CronCreate", {"prompt": "a"}, result={"id": "1"})
    story.call("CronCreate", {"prompt": "b", "durable": True}, result={"id": "2", "durable": False})
    story.cwd += "/src"
    story.call("CronCreate", {"prompt": "c", "durable": True}, result={"id": "3"})
    story.call("CronDelete", {"id": "1"}).call("CronDelete", {"id": "3"})
    audit, schedule = report(story.save()), [".claude/scheduled_tasks.json"]
    assert [action["writes"] for action in audit["actions"]] == [[], [], schedule, [], schedule]


def test_a_move_and_a_published_page_are_no_unknown_records():
    story = Story().call("Artifact", {"file_path": "plan.html"})
    story.records += [{"type": kind, "sessionId": story.id} for kind in ("relocated", "frame-link")]
    assert outline(story.save())[1:] == ["web plan.html: ok"]


class TestWorkflows:
    def with_agents(self, started, logged):
        story = Story().call("Workflow", {"name": "rate"}, result=LAUNCHED)
        folder = story.save().with_suffix("") / "subagents/workflows/wf_1"
        write_lines(folder / "journal.jsonl", *({"type": "started", "agentId": agent} for agent in started))
        for agent in logged:
            own = Story("Set the rate.", start=story.time).run("make").records
            write_lines(folder / f"agent-{agent}.jsonl", *(each | {"isSidechain": True} for each in own))
        return story.save()

    def test_its_agents_belong_to_its_call(self):
        log = self.with_agents(["a1"], ["a1"])
        assert [(spawn.thread, spawn.action_id) for spawn in events(log, Spawn)] == [("a1", events(log, Call)[0].id)]
        assert events(log, Notice) == []

    @pytest.mark.parametrize(("logged", "named"), [([], "workflow wf_1"), (["a1"], "subagent a2")])
    def test_absent_logs_are_named(self, logged, named):
        [notice] = events(self.with_agents(["a1", "a2"], logged), Notice)
        assert (notice.kind, named in notice.message) == ("missing", True)

    def test_a_pack_misses_the_same_logs(self, tmp_path):
        assert replay("pack", self.with_agents(["a1", "a2"], ["a1"]), "-o", tmp_path / "p.zip").code == 0
        assert any("subagent a2" in notice["message"] for notice in report(tmp_path / "p.zip")["notices"])

    def test_one_that_did_not_start_has_no_logs_to_miss(self):
        assert events(Story().call("Workflow", {}, "Syntax error", error=True).save(), Notice) == []

    def test_an_agent_on_another_machine_is_missing(self):
        story = Story().call("Agent", {"description": "look"}, result={"status": "remote_launched"})
        assert [notice.kind for notice in events(story.save(), Notice)] == ["missing"]
