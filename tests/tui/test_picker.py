import pytest

from replay.cli.list import rows_for
from replay.tui.screens.picker import PickerScreen
from tests.support.stories import Story
from tests.tui.driving import showing


@pytest.fixture
def rows(home):
    for task in ("Fix the [bold]cart", "Write the docs", "Fix the login"):
        Story(task, cwd=str(home)).say("Done.").save()
    return sorted(rows_for(None), key=lambda row: row.task)


def test_picks_the_session_under_the_cursor(rows):
    with showing(PickerScreen(rows), (50, 20)) as screen:
        assert "Fix the [bold]cart" in screen.text
        screen.press("j", "enter")
    assert screen.app.return_value.task == "Fix the login"


def test_searches(rows):
    with showing(PickerScreen(rows)) as screen:
        assert "Fix" not in screen.press("/").answer("docs").text
        screen.press("enter")
    assert screen.app.return_value.task == "Write the docs"


def test_quitting_picks_nothing(rows):
    with showing(PickerScreen(rows)) as screen:
        screen.press("q")
        assert screen.app._exit
    assert screen.app.return_value is None
