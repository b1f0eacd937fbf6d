"""The look of the main screens. After a deliberate change: pytest tests/tui/test_snapshots.py --snapshot-update"""

import pytest

from replay.standing.grounds import Grounds, Standing
from replay.tui.app import ReplayApp, review_screen

NARROW, STANDARD, WIDE = (50, 24), (80, 24), (160, 24)
JOURNEYS = {
    "brief-50": (NARROW, "", {}),
    "brief-80": (STANDARD, "", {}),
    "brief-160": (WIDE, "", {}),
    "changes-80": (STANDARD, "2}", {}),
    "changes-160": (WIDE, "2vjjLj", {}),
    "findings-50": (NARROW, "4", {}),
    "final-diff-50": (NARROW, "3ddz", {}),
    "steps-80": (STANDARD, "3hhhhd", {}),
    "folded-turn-160": (WIDE, "3Ck", {}),
    "sign-off-80": (STANDARD, "4Sa", {}),
    "tour-80": (STANDARD, "ll", {"present": True, "reviewers": ("Driver", "Navigator")}),
    "side-by-side-160": (WIDE, "3hhhhdds", {}),
    "findings-light-160": (WIDE, "4jyT", {}),
}


@pytest.mark.parametrize("name", JOURNEYS)
def test_look(name, shop, snap_compare, monkeypatch):
    # Like the findings, standings are fixed here: how they are judged has tests of its own.
    monkeypatch.setattr("replay.audit.reporting.standing_of", lambda *_: Grounds(Standing.IMPLIED, "serves the task"))
    size, keys, options = JOURNEYS[name]
    screen = review_screen(shop(), **options)

    async def walk(pilot):
        while pilot.app.is_running and not screen.state.ready:
            await pilot.pause(0.01)
        await pilot.press(*keys)

    assert snap_compare(ReplayApp(screen), terminal_size=size, run_before=walk)
