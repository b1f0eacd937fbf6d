"""A session has one title, wherever it is shown."""

import re

import pytest

from tests.support.cli import replay
from tests.support.repos import Repo
from tests.support.stories import Story

PLAN = "Implement the following plan:\n\n# Plan: Round prices once\n\n1. Move the rounding to the total."
PASTED_PLAN = "Carry out this plan:\n# Round prices once\n\n1. Move the rounding to the total."


def late_request(story):
    story.prompt("continue")
    for _ in range(300):
        story.run("ls")
    return story.prompt("Round prices once")


@pytest.mark.parametrize(
    "opening", [lambda story: story.prompt(PLAN), lambda story: story.prompt(PASTED_PLAN), late_request]
)
def test_the_report_the_list_and_the_index_agree(opening, tmp_path, monkeypatch):
    repo = Repo(tmp_path / "shop")
    monkeypatch.chdir(repo.path)
    log = opening(Story(None, cwd=str(repo.path))).say("Done.").save()
    assert re.search(r"Task +Round prices once\n", replay("audit", log).out)
    for command in (["list"], ["search", "prices"]):
        assert '"Round prices once"' in replay(*command, "--format", "json").out


def test_a_handoff_still_holds_the_whole_plan(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "shop")
    monkeypatch.chdir(repo.path)
    log = Story(PLAN, cwd=str(repo.path)).say("Done.").save()
    assert "Move the rounding to the total." in replay("handoff", log).out
