"""Breadth: one command a line in `catalogue/`, model-written and model-labelled. They are text, never to be run."""

from pathlib import Path

import pytest

from replay.facts.risks import risks_of
from tests.support.stories import Story


@pytest.mark.parametrize(("name", "is_risky"), [("destructive", True), ("routine", False), ("safe", False)])
def test_every_command_is_judged_as_labelled(name, is_risky):
    story = Story()
    for command in (Path(__file__).parent / "catalogue" / f"{name}.txt").read_text().splitlines():
        story.run(command)
    audit = story.audit()
    actions = audit.timeline.actions
    assert len(actions) > 50
    assert [action.command for action in actions if bool(risks_of(audit.evidence, action)) != is_risky] == []
