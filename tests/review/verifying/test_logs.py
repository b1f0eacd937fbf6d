import json

import pytest

from tests.support.cli import replay
from tests.support.stories import Story


def checked(shop, log):
    report = shop.verify(log)
    return report["passed"], report["logs"][0]["status"], report["logs"][0]["new_steps"]


def test_the_reviewed_log_under_any_name(shop, tmp_path):
    shop.sign()
    assert checked(shop, shop.story.save().rename(tmp_path / "copy.jsonl")) == (True, "reviewed", [])


def test_a_log_that_has_grown_names_its_new_steps(shop):
    shop.sign()
    log = shop.story.prompt("And look around.").run("ls").save()
    assert checked(shop, log) == (True, "grown", [8, 9])
    assert "has grown since review, by 2 steps: 8-9" in replay("verify", log, "--repo", shop.path).out
    shop.sign()
    assert checked(shop, log) == (True, "reviewed", [])


@pytest.mark.parametrize(
    "alter", [lambda data: data.replace(b"2 passed", b"3 passed"), lambda data: data[: data.rindex(b"\n", 0, -1) + 1]]
)
def test_an_altered_or_shortened_log_fails(shop, alter):
    shop.sign()
    log = shop.story.save()
    log.write_bytes(alter(log.read_bytes()))
    assert checked(shop, log) == (False, "altered", [])


def test_another_session_s_log_fails(shop):
    shop.sign()
    assert checked(shop, Story().run("ls").save()) == (False, "not-reviewed", [])


def test_a_subagent_s_file_is_checked_too(shop):
    shop.story.call("Task", {"prompt": "Look."}, "Found.", result={"agentId": "a1"})
    log = shop.story.save()
    side = log.with_suffix("") / "subagents" / "agent-a1.jsonl"
    side.parent.mkdir(parents=True)
    own = {"isSidechain": True, "agentId": "a1", "sessionId": shop.story.id}
    side.write_text("".join(json.dumps(record | own) + "\n" for record in Story("Look.").run("ls -a").records))
    assert len(shop.sign().subjects("log")) == 2
    assert checked(shop, log) == (True, "reviewed", [])
    side.write_text(side.read_text().replace("ls -a", "ls -l"))
    assert checked(shop, log) == (False, "altered", [])
    side.unlink()
    assert shop.verify(log)["logs"][0]["detail"] == "agent-a1.jsonl is missing"
