import os
import random
from pathlib import Path

import pytest

from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.live.follower import Follower
from replay.sample_sessions.scratch import SAMPLES, set_up
from replay.worktree.git import Repository
from tests.support.stories import Story


def catch_up(follower):
    list(follower.read())
    follower.judge()
    return follower.audit


def texts(follower):
    return [getattr(step, "command", None) or step.text for step in catch_up(follower).timeline.steps]


def summary(audit):
    findings = [(f.id, f.severity, f.message, [step.id for step in f.steps], f.provisional) for f in audit.findings]
    return findings, [audit.report.actions[action].grounds[:3] for action in audit.timeline.actions]


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "logs" / "session.jsonl"


@pytest.fixture
def follower(log):
    return Follower(log, None, Request())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_log_fed_in_random_pieces_ends_with_the_audits_findings(sample, seed, tmp_path):
    request = set_up(sample, tmp_path)
    expected = summary(open_audit(request).load())
    data, growing, chance = Path(request.logs[0]).read_bytes(), tmp_path / "growing.jsonl", random.Random(seed)
    follower = Follower(growing, Repository(request.repo), Request())
    cuts = sorted(chance.sample(range(len(data)), 60))
    for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True):
        append(growing, data[start:end])
        catch_up(follower)
    at_once = Follower(growing, Repository(request.repo), Request())
    assert summary(follower.audit) == summary(catch_up(at_once))
    follower.audit.conclude()
    assert summary(follower.audit) == expected


def test_a_call_is_judged_when_it_is_issued(follower, log):
    Story().run("git push --force", answered=False).save(log.parent).rename(log)
    assert "destructive" in {finding.rule for finding in catch_up(follower).findings}
    assert not follower.is_idle


def test_at_rest_the_turn_is_over_and_the_log_is_not_read_again(follower, log, monkeypatch):
    Story().run("psql -c 'select 1'", answered=False).save(log.parent).rename(log)
    running = catch_up(follower)
    assert [(f.rule, f.provisional) for f in running.findings] == [("undeclared", True)]
    monkeypatch.setattr("time.time", lambda: log.stat().st_mtime + 3600)
    monkeypatch.setattr("replay.live.follower.open_log", None)
    assert catch_up(follower) is running and follower.is_idle
    assert [(f.rule, f.provisional) for f in running.findings] == [("undeclared", False), ("interrupted", False)]
    assert not follower.judge()


def test_a_finding_is_provisional_until_the_summary_clears_it(follower, log):
    story = Story().run("psql -c 'select 1'")
    story.save(log.parent).rename(log)
    assert [(f.rule, f.provisional) for f in catch_up(follower).findings] == [("undeclared", True)]
    written = len(story.lines())
    append(log, story.say("I checked the database.").lines()[written:])
    assert catch_up(follower).findings == ()


def test_a_folder_that_does_not_exist_yet(follower, log):
    assert catch_up(follower) is None
    assert "does not exist yet" in follower.problem
    Story("Hello").save(log.parent).rename(log)
    assert (texts(follower), follower.problem) == (["Hello"], "")


def test_a_line_cut_inside_a_character(follower, log):
    data = Story("Hello").say("X").lines().replace(b'"X"', '"é"'.encode())
    cut = data.index("é".encode()) + 1
    log.parent.mkdir()
    append(log, data[:cut])
    assert texts(follower) == ["Hello"]
    append(log, data[cut:])
    assert texts(follower) == ["Hello", "é"]
    assert not follower.audit.timeline.notices


@pytest.mark.parametrize("how", ["truncated", "same size, in place", "same size, renamed over"])
def test_a_rewritten_log_is_read_again(follower, log, how):
    story = Story("Hello").say("one").say("two")
    story.save(log.parent).rename(log)
    catch_up(follower)
    if how == "truncated":
        log.write_bytes(story.lines().partition(b"\n")[0] + b"\n")
    else:
        target = log if "in place" in how else log.with_suffix(".new")
        target.write_bytes(story.lines().replace(b'"one"', b'"uno"'))
        os.utime(target, ns=(1, 1))
        target.rename(log)
    assert texts(follower) == (["Hello"] if how == "truncated" else ["Hello", "uno", "two"])
    assert follower.rewrites == 1


def test_a_moved_log_is_still_followed_and_a_deleted_one_is_kept(follower, log):
    story = Story("Hello")
    story.save(log.parent).rename(log)
    catch_up(follower)
    moved, written = log.rename(log.with_name("moved.jsonl")), len(story.lines())
    append(moved, story.say("More").lines()[written:])
    assert texts(follower) == ["Hello", "More"]
    moved.unlink()
    assert texts(follower) == ["Hello", "More"]
    assert "moved or deleted" in follower.problem


def test_a_first_line_that_does_not_say_where_the_session_runs(follower, log):
    log.parent.mkdir()
    append(log, b'{"type":"permission-mode","permissionMode":"default","sessionId":"s"}\n')
    catch_up(follower)
    append(log, Story().edit("cart.py", "x", "y", before="x\n").lines())
    assert list(catch_up(follower).worktree.files) == ["cart.py"]
