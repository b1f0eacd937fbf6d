"""Breadth: one command a line in `catalogue/`, model-written and model-labelled. They are text, never to be run."""

from pathlib import Path

import pytest

from replay.facts.risks import risks_of
from tests.support.stories import Story


@pytest.mark.parametrize(("name", "is_risky"), [("destructive", True), ("routine", False), ("safe", False)])
def test_every_command_is_judged_as_labelled(name, is_risky):
    commands = (Path(__file__).parent / "catalogue" / f"{name}.txt").read_text().splitlines()
    assert len(commands) > 50
    assert [command for command in commands if has_risk(command) != is_risky] == []


def has_risk(command):
    audit = Story().run(command).audit()
    return bool(risks_of(audit.evidence, audit.timeline.actions[-1]))
