from pathlib import Path

import pytest

from replay.review.review import Review
from replay.session.steps import Subagent
from replay.tui.commands.keymap import COMMANDS
from replay.tui.state import opening
from replay.tui.state.keys import DEFAULT_KEYS, key_label
from replay.tui.state.review_state import ReviewState
from tests.tui.scenes import CONFIG_EDIT, EDIT, LEAK, PROMPT, READ, TEST, WIPE


@pytest.fixture
def state(shop):
    state = ReviewState(Review(shop().load()))
    opening.prepare(state)
    opening.begin(state)
    return state


def listed(state):
    while state.outline.searching:
        state.outline.search_on()
    return [step.number for step in state.outline.rows]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("kind:prompt", [1, PROMPT]),
        ("kind:read", [READ, LEAK]),
        ("kind:run finding:any", [WIPE, LEAK]),
        ("finding:high", [WIPE]),
        ("finding:undeclared", [CONFIG_EDIT, LEAK]),
        ("file:cart file:config", [READ, EDIT, CONFIG_EDIT]),
        ("standing:asked kind:edit", [EDIT]),
        ("tier:test", [TEST]),
        ("step:1,4", [1, EDIT]),
        ('"3 PASSED"', [TEST]),
        ('"passed 3', []),
        ("passed 3", [TEST]),
        ("don't \\", []),
    ],
)
def test_a_query_lists_the_steps_that_it_describes(state, query, expected):
    state.search(query)
    assert listed(state) == expected


def test_a_subagent_folds_under_the_action_that_started_it(state):
    timeline = state.audit.timeline
    timeline.subagents.append(Subagent(1, "Explore", timeline.step(READ)))
    timeline.step(EDIT).subagent = timeline.subagents[0]
    assert state.outline.toggle(timeline.step(EDIT)) is timeline.step(READ)
    assert listed(state)[:4] == [1, 2, READ, TEST]
    state.show_step(timeline.step(EDIT))
    assert EDIT in listed(state)


def test_no_key_does_two_things_and_the_manual_lists_them_all():
    assert COMMANDS.keys() == DEFAULT_KEYS.keys()
    keys = [key for each in DEFAULT_KEYS.values() for key in each.split()]
    manual = (Path(__file__).parents[2] / "docs" / "screen.md").read_text()
    assert len(keys) == len(set(keys))
    assert [key for key in keys if f"`{key_label(key)}`" not in manual] == []
