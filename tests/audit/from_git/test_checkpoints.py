import json
import uuid

import pytest

from replay.history.index.database import index_path
from tests.support.checkpoints import (
    FIRST,
    NEW,
    SECOND,
    THIRD,
    ULID,
    V1,
    checkpoint,
    fixing,
    naming,
    notices,
    own_ref,
    session_files,
    store,
    written,
)
from tests.support.cli import replay, report
from tests.support.logs import SAMPLES
from tests.support.stories import Story


def sessions(found):
    return {session["id"] for session in found["sessions"]}


@pytest.mark.parametrize("ref", [V1, "refs/heads/entire/checkpoints/v1", "refs/remotes/a/fork/entire/checkpoints/v1"])
def test_a_commits_session_is_read_from_the_checkpoints_branch(repo, ref):
    story = fixing("cart.py")
    checkpoint(repo, FIRST, session_files(story), ref)
    checkpoint(repo, SECOND, session_files(fixing("cart.py")), ref)
    repo.commit({"cart.py": NEW}, naming(FIRST))
    found = report()
    assert (sessions(found), written(found)) == ({story.id}, ["cart.py"])
    assert [notice["kind"] for notice in found["notices"]] == ["redacted"]
    assert found["findings"] == report(story.save(repo.path.parent))["findings"]


@pytest.mark.parametrize("checkpoint_id", [FIRST, ULID])
def test_or_from_a_ref_of_its_own(repo, checkpoint_id):
    store(repo, own_ref(checkpoint_id), session_files(fixing("cart.py")))
    repo.commit({"cart.py": NEW}, naming(checkpoint_id))
    assert written(report()) == ["cart.py"]


def test_a_squash_names_several_and_redaction_is_mentioned_once(repo):
    cart, tax = fixing("cart.py"), fixing("tax.py")
    checkpoint(repo, FIRST, session_files(cart))
    store(repo, own_ref(ULID), session_files(tax))
    parts = [
        "Fix both (#12)",
        "* Cart",
        f"    Entire-Checkpoint: {FIRST}",
        "* Tax",
        f"Entire-Checkpoint: {ULID}",
        "---",
        "More.",
    ]
    squashed = "\n\n".join(parts)
    repo.commit({"cart.py": NEW, "tax.py": NEW}, squashed)
    found = report()
    assert sessions(found) == {cart.id, tax.id}
    assert len(notices(found, "redacted")) == 1


def test_the_longest_copy_is_read_whichever_ref_and_checkpoint_has_it(repo):
    story = fixing("cart.py")
    checkpoint(repo, FIRST, session_files(story), "refs/heads/entire/checkpoints/v1")
    checkpoint(repo, SECOND, session_files(story), "refs/heads/entire/checkpoints/v1")
    checkpoint(repo, FIRST, session_files(fixing("tax.py", story)))
    repo.commit({"cart.py": NEW}, naming(FIRST)).commit({"tax.py": NEW}, naming(SECOND))
    assert written(report()) == ["cart.py", "tax.py"]


def test_a_dated_session_whose_log_began_afresh_is_joined(repo):
    story = Story("Fix cart.py.", branch="feature")
    checkpoint(repo, THIRD, session_files(story, session_id=f"2026-05-31-{story.id}"))
    checkpoint(repo, FIRST, session_files(fixing("cart.py", story), session_id=f"2026-05-31-{story.id}"))
    story.records.clear()
    checkpoint(repo, SECOND, session_files(fixing("tax.py", story), session_id=f"2026-06-01-{story.id}"))
    repo.commit({"cart.py": NEW}, naming(THIRD, FIRST)).commit({"tax.py": NEW}, naming(SECOND))
    found = report()
    assert (sessions(found), [action["writes"] for action in found["actions"]][1::2]) == (
        {story.id},
        [["cart.py"], ["tax.py"]],
    )


def test_chunks_are_joined_in_order(repo):
    story = fixing("tax.py", fixing("cart.py"))
    lines = story.lines().splitlines()
    chunks = {"0/full.jsonl": lines[:3], "0/full.jsonl.002": lines[8:], "0/full.jsonl.001": lines[3:8]}
    checkpoint(repo, FIRST, session_files(story) | {name: b"\n".join(part) for name, part in chunks.items()})
    repo.commit({"cart.py": NEW, "tax.py": NEW}, naming(FIRST))
    assert report()["actions"] == report(story.save(repo.path.parent))["actions"]


@pytest.mark.parametrize("indent", [None, 2])
def test_each_chunk_of_a_document_has_some_of_its_messages(repo, indent):
    def chunk(command):
        call = {"id": command, "name": "run_shell_command", "args": {"command": command}, "status": "success"}
        messages = [
            {"id": f"u{command}", "type": "user", "content": "Look."},
            {"id": command, "type": "gemini", "toolCalls": [call]},
        ]
        return json.dumps({"sessionId": "g1", "projectHash": "0", "messages": messages}, indent=indent).encode()

    checkpoint(
        repo,
        FIRST,
        {"0/metadata.json": {"session_id": "g1"}, "0/full.jsonl": chunk("ls"), "0/full.jsonl.001": chunk("pwd")},
    )
    repo.commit({"cart.py": NEW}, naming(FIRST))
    assert [action["call_id"] for action in report()["actions"]] == ["ls", "pwd"]


@pytest.mark.parametrize("tasks", ["tasks", "0/tasks"])
def test_a_subagent_of_an_earlier_checkpoint_is_read_with_its_own_session_only(repo, tasks):
    def delegating(agent_id):
        return Story("Fix the totals.", branch="feature").call(
            "Agent", {"prompt": "Fix it."}, "Done.", result={"agentId": agent_id}
        )

    story, other, subagent = delegating("a1"), delegating("b2"), fixing("cart.py")
    for record in subagent.records:
        record |= {"sessionId": story.id, "isSidechain": True, "agentId": "a1"}
    files = session_files(story) | session_files(other, 1)
    checkpoint(
        repo, FIRST, files | {f"{tasks}/toolu_1/agent-a1.jsonl": subagent.lines(), f"{tasks}/toolu_2/task.json": {}}
    )
    checkpoint(repo, SECOND, session_files(fixing("tax.py", story)))
    repo.commit({"cart.py": NEW}, naming(FIRST)).commit({"tax.py": NEW}, naming(SECOND))
    found = report()
    assert written(found) == ["cart.py", "tax.py"]
    [missing] = notices(found, "missing")
    assert "subagent b2" in missing


def test_a_codex_subagent_is_found_too(repo):
    main = min(
        (SAMPLES["codex/stream"].parent / "subagent").rglob("*.jsonl"),
        key=lambda path: b"thread_spawn" in path.read_bytes()[:3000],
    )
    files = {"0/full.jsonl": main.read_bytes()}
    for path in set(main.parent.glob("rollout-*.jsonl")) - {main}:
        files[f"tasks/{path.stem[-36:]}/agent-{path.stem[-36:]}.jsonl"] = path.read_bytes()
    checkpoint(repo, FIRST, files)
    repo.commit({"cart.py": NEW}, naming(FIRST))
    found = report()
    assert len(files) > 1 and not notices(found, "missing")
    assert found["actions"] == report(main)["actions"]


def test_the_first_layout_keeps_the_newest_session_at_the_top(repo):
    newest, older = fixing("cart.py"), fixing("tax.py")
    files = {"metadata.json": {"session_id": newest.id}, "full.log": newest.lines()} | session_files(older, 1)
    checkpoint(repo, FIRST, files, "refs/heads/entire/sessions")
    repo.commit({"cart.py": NEW, "tax.py": NEW}, naming(FIRST))
    assert sessions(report()) == {newest.id, older.id}


def compact(agent, *calls):
    common = {"v": 1, "agent": agent, "ts": "2026-06-01T09:00:00Z"}
    records = [{"type": "user", "content": [{"text": "Fix cart.py."}]}]
    records += [
        {"type": "assistant", "content": [{"type": "tool_use", "id": f"call_{n}", **call}]}
        for n, call in enumerate(calls)
    ]
    records.append({"type": "assistant", "content": [{"type": "text", "text": "All tests pass."}]})
    return "\n".join(json.dumps(common | record) for record in records).encode()


def test_the_second_layout_gives_the_full_log_or_once_that_is_gone_the_compact_one(repo):
    story = fixing("cart.py")
    edit = {
        "name": "Write",
        "input": {"file_path": "/home/dev/shop/cart.py", "content": NEW},
        "result": {"status": "success"},
    }
    tests = {
        "name": "Bash",
        "input": {"command": "pytest"},
        "result": {"output": "Exit code 1\n1 failed", "status": "error"},
    }
    described = {"0/metadata.json": {"session_id": story.id}, "0/transcript.jsonl": compact("claude-code", edit, tests)}
    checkpoint(repo, FIRST, described, "refs/entire/checkpoints/v2/main")
    repo.commit({"cart.py": NEW}, naming(FIRST))
    found = report()
    assert (sessions(found), written(found)) == ({story.id}, ["cart.py"])
    assert "false-claim" in {finding["rule"] for finding in found["findings"]}
    assert "compact form" in notices(found, "missing")[0]

    checkpoint(repo, FIRST, {"0/raw_transcript": story.lines()}, "refs/entire/checkpoints/v2/full/0000000000001")
    assert [action["tool"] for action in report()["actions"]] == ["Read", "Edit"]
    assert not notices(report(), "missing")


def test_a_script_whose_output_the_compact_form_dropped_did_not_fail(repo):
    script = {
        "name": "exec",
        "input": {"input": 'await tools.exec_command({cmd: "pytest"})'},
        "result": {"output": "", "status": "success"},
    }
    checkpoint(
        repo,
        FIRST,
        {"0/metadata.json": {"session_id": str(uuid.uuid4())}, "0/transcript.jsonl": compact("codex", script)},
    )
    repo.commit({"cart.py": NEW}, naming(FIRST))
    found = report()
    assert (found["sessions"][0]["agent"], [action["status"] for action in found["actions"]]) == ("codex", ["unknown"])
    assert [claim["verdict"] for claim in found["brief"]["claims"]] != ["contradicted"]


def test_a_session_that_only_reviewed_the_commit_is_left_out(repo):
    author, reviewer = fixing("cart.py"), Story("Review it.").read("cart.py", NEW).say("Fine.")
    checkpoint(repo, FIRST, session_files(author) | session_files(reviewer, 1, kind="agent_review"))
    repo.commit({"cart.py": NEW}, naming(FIRST))
    assert sessions(report()) == {author.id}


def test_on_the_target_branch_the_last_commit_stands_for_the_work(repo):
    repo.git("checkout", "-q", "main")
    checkpoint(repo, FIRST, session_files(fixing("cart.py")))
    repo.commit({"cart.py": NEW}, naming(FIRST))
    assert report()["reading_order"] == ["cart.py"]


def test_so_does_what_it_merged(repo):
    checkpoint(repo, FIRST, session_files(fixing("cart.py")))
    repo.commit({"cart.py": NEW}, naming(FIRST)).git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "feature")
    assert written(report()) == ["cart.py"]


def test_a_clone_with_no_target_branch_is_told_so(repo):
    checkpoint(repo, FIRST, session_files(fixing("cart.py")))
    repo.commit({"cart.py": NEW}, naming(FIRST)).git("branch", "-D", "main")
    found = report()
    assert written(found) == ["cart.py"] and "no main or master branch" in notices(found, "fetch")[0]


class TestALocalCopy:
    def test_wins_if_it_has_more(self, repo):
        story = fixing("cart.py", cwd=str(repo.path))
        checkpoint(repo, FIRST, session_files(story))
        story.run("pytest", "1 passed").save()
        repo.commit({"cart.py": NEW}, naming(FIRST))
        found = report()
        assert (len(found["sessions"]), len(found["actions"]), found["notices"]) == (1, 3, [])

    def test_wins_over_one_that_redaction_made_longer(self, repo):
        story = fixing("cart.py", cwd=str(repo.path)).say("Mail a@b.io")
        checkpoint(
            repo, FIRST, session_files(story) | {"0/full.jsonl": story.lines().replace(b"a@b.io", b"[REDACTED_EMAIL]")}
        )
        story.save()
        repo.commit({"cart.py": NEW}, naming(FIRST))
        assert report()["notices"] == []

    @pytest.mark.parametrize("by_id", [False, True])
    def test_loses_if_the_session_went_on_elsewhere(self, repo, by_id):
        story = fixing("cart.py", cwd=str(repo.path))
        story.save()
        checkpoint(repo, FIRST, session_files(fixing("tax.py", story)))
        repo.commit({"cart.py": NEW, "tax.py": NEW}, naming(FIRST))
        found = report(story.id[:8]) if by_id else report()
        assert (len(found["sessions"]), written(found)) == (1, ["cart.py", "tax.py"])

    def test_may_be_the_one_that_entire_keeps_in_the_work_tree(self, repo):
        story = fixing("cart.py")
        checkpoint(repo, FIRST, session_files(story))
        repo.commit({"cart.py": NEW}, naming(FIRST))
        repo.write({f".entire/metadata/{story.id}/full.jsonl": story.lines()})
        assert report()["notices"] == []


class TestAMissingLog:
    def test_gets_a_notice_that_an_approval_has_to_acknowledge(self, repo):
        checkpoint(repo, FIRST, session_files(fixing("tax.py", fixing("cart.py"))))
        repo.commit({"cart.py": NEW}, naming(FIRST)).commit({"tax.py": NEW}, naming(ULID))
        found = report()
        assert notices(found, "missing") == [
            f"A log is missing for commit {repo.git('rev-parse', '--short=8', 'HEAD')} (checkpoint {ULID})."
        ]
        assert "git fetch origin 'refs/entire/*:refs/entire/*'" in notices(found, "fetch")[0]
        assert replay("sign", "--verdict", "approve").code == 1
        assert replay("sign", "--verdict", "approve", "--acknowledge").code == 0

    @pytest.mark.parametrize("ref", ["refs/entire/checkpoints/v3/main", "refs/remotes/origin/entire/checkpoints/v3"])
    def test_is_put_down_to_a_newer_layout_if_there_is_one(self, repo, ref):
        checkpoint(repo, FIRST, session_files(fixing("cart.py")), ref)
        repo.commit({"cart.py": NEW}, naming(FIRST))
        assert f"{ref} is in a newer Entire layout" in replay("audit").err

    @pytest.mark.parametrize(("start", "is_lost"), [(0, False), (9, True)])
    def test_in_a_checkpoint_matters_unless_a_later_one_has_it(self, repo, start, is_lost):
        story = fixing("cart.py")
        checkpoint(repo, FIRST, session_files(story, checkpoint_transcript_start=5))
        checkpoint(repo, SECOND, {"0/metadata.json": {"session_id": story.id, "checkpoint_transcript_start": start}})
        repo.commit({"cart.py": NEW}, naming(FIRST, SECOND))
        assert [SECOND in notice for notice in notices(report(), "missing")] == ([True] if is_lost else [])

    @pytest.mark.parametrize("damage", [{"0/full.jsonl.002": b"{}"}, {"metadata.json": {"sessions": [{}, {}]}}])
    def test_may_be_a_chunk_or_a_whole_session(self, repo, damage):
        checkpoint(repo, FIRST, session_files(fixing("cart.py")) | damage)
        repo.commit({"cart.py": NEW}, naming(FIRST))
        found = report()
        assert written(found) == ["cart.py"] and FIRST in notices(found, "missing")[0]

    def test_that_is_no_log_does_not_hide_the_others(self, repo):
        checkpoint(repo, FIRST, session_files(fixing("cart.py")) | {"1/full.jsonl": b"\0\1\2"})
        repo.commit({"cart.py": NEW}, naming(FIRST))
        [notice] = notices(report(), "missing")
        assert f"{V1}:a1/b2c3d4e5f6/1 holds binary data" in notice

    @pytest.mark.parametrize(
        ("options", "advice"),
        [
            (
                {"checkpoint_remote": {"provider": "github", "repo": "shop/logs"}},
                "git fetch https://github.com/shop/logs ",
            ),
            ({"checkpoint_remote": {"provider": "github", "repo": "x/y; rm -rf ~"}}, "git fetch origin "),
            ({"checkpoint_push_remote": "--upload-pack=evil"}, "git fetch origin "),
            ({"push_sessions": False}, "does not push its checkpoints"),
        ],
    )
    def test_is_fetched_from_where_the_settings_say(self, repo, options, advice):
        repo.commit({"cart.py": NEW, ".entire/settings.json": json.dumps({"strategy_options": options})}, naming(FIRST))
        outcome = replay("audit")
        assert outcome.code == 2 and advice in outcome.err

    def test_of_a_forks_branch_is_fetched_from_the_fork_without_its_password(self, repo):
        repo.git("config", "branch.feature.remote", "https://dev:hunter2@example.com/fork/shop.git")
        repo.commit({"cart.py": NEW}, naming(FIRST))
        assert "git fetch https://example.com/fork/shop.git 'refs/entire/*" in replay("audit").err


def test_history_sees_them_and_forgets_them_with_their_ref(repo):
    story = fixing("cart.py").say("The quokka surcharge is gone.")
    checkpoint(repo, FIRST, session_files(story))
    repo.commit({"cart.py": NEW}, naming(FIRST))
    [listed] = replay("list", "--format", "json").json["sessions"]
    assert (listed["id"], listed["task"]) == (story.id, "Fix cart.py.")
    assert written(report(listed["path"])) == written(report(story.id[:8])) == ["cart.py"]
    assert story.id[:8] in replay("why", "cart.py:1").out
    assert story.id[:8] in replay("search", "quokka").out
    assert replay("stats").out.startswith("1 session in shop")

    checkpoint(repo, SECOND, session_files(story.prompt("And the wombat levy?").say("Gone too.")))
    assert story.id[:8] in replay("search", "wombat").out
    repo.git("update-ref", "-d", V1)
    assert replay("list", "--format", "json").json["sessions"] == []
    assert b"quokka" not in b"".join(path.read_bytes() for path in index_path().parent.iterdir())


def test_a_session_here_and_in_git_is_listed_and_counted_once(repo):
    story = fixing("cart.py", cwd=str(repo.path))
    path = story.save()
    checkpoint(repo, FIRST, session_files(fixing("tax.py", story)))
    assert [each["path"] for each in replay("list", "--format", "json").json["sessions"]] == [str(path)]
    assert replay("stats").out.startswith("1 session in shop")
    assert story.id[:8] in replay("why", "tax.py").out
