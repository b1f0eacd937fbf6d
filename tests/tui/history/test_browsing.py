from functools import partial
from pathlib import Path

import pytest

from replay.audit.profile.figures import FIGURES
from replay.history.search import search
from replay.history.stats.counts import count_named
from replay.tui.history.search import SearchScreen
from replay.tui.history.stats import StatsScreen
from replay.tui.state.review_state import Tab
from tests.support.histories import Project
from tests.tui.driving import showing


@pytest.fixture
def history(tmp_path):
    project = Project(tmp_path / "shop")
    story = project.change(project.story("Fix the [bold]price."), "cart.py", "_2 = 2\n", "_2 = 0\n")
    story.run("pytest -k discount", "1 passed").say("Done.").save()
    project.story("Write the guide.").write("guide.md", "Hi\n").say("Done.").save()
    with project.history() as history:
        yield history


def opened(driver):
    return driver.until(lambda: hasattr(driver.app.screen, "state") and driver.app.screen.state.ready).app.screen.state


@pytest.mark.parametrize("size", [(120, 50), (50, 30)])
def test_stats_drill_down_to_a_review_and_back(history, size):
    with showing(StatsScreen(history.sessions, FIGURES["reads_per_edit"]), size) as driver:
        assert "2 sessions in shop" in driver.press().text
        driver.press(*"jjjj", "enter")
        assert driver.lines[0].strip() == "Track record › claude-code"
        assert "Fix the [bold]price." in driver.press("G", "enter").text
        assert opened(driver.press("enter")).audit.task == "Fix the [bold]price."
        assert "Open its audit" in driver.press("q").text
        assert driver.press("escape", "escape").lines[0].strip() == "Track record"


def test_a_hit_opens_at_its_step_and_the_words_can_be_changed(history):
    look_up = partial(search, history)
    with showing(SearchScreen("guide", look_up("guide"), look_up)) as driver:
        assert "task, step 1 Write the guide." in driver.press().cursor_line
        driver.press("/").press(*["backspace"] * 5).answer("discount")
        assert "command, step 4 pytest -k discount" in driver.press().cursor_line
        assert opened(driver.press("enter")).step.number == 4


def test_a_log_that_has_gone_is_an_error_on_the_screen(history):
    look_up = partial(search, history)
    results = look_up("guide")
    Path(results.matches[0].session.source).unlink()
    with showing(SearchScreen("guide", results, look_up)) as driver:
        assert "does not exist" in driver.press().press("enter").text.replace("\n", " ")


@pytest.fixture
def sessions(tmp_path):
    project = Project(tmp_path / "shop")
    project.story("Fix the [bold]price.").run("git push --force origin main").say("Done.").save()
    project.story("Fix the tax.").run("ls").run("git reset --hard").say("Done. Shall I go on?").save()
    project.story("Write the guide.").write("guide.md", "Hi\n").say("Done.").save()
    with project.history() as history:
        return history.sessions


def stats_of(subject, size=(120, 50)):
    return showing(StatsScreen(subject, FIGURES["reads_per_edit"]), size)


@pytest.mark.parametrize("size", [(120, 50), (50, 30)])
def test_a_count_of_findings_leads_to_each_finding(sessions, size):
    with stats_of(sessions, size) as driver:
        driver.press().press(*"jjj", "right", "enter")
        assert driver.lines[0].strip() == "Track record › 2 destructive findings"
        assert driver.text.count("step ") == 2
        state = opened(driver.press("j", "enter"))
        assert (state.tab, state.subject.rule) == (Tab.FINDINGS, "destructive")
        assert "2 destructive findings" in driver.press("q").lines[0]


def test_up_and_down_keep_to_a_column_and_left_never_quits(sessions):
    with stats_of(sessions) as driver:
        driver.press().press(*"jjjjjj", "right", "j", "enter")
        assert "2 sessions fix" in driver.text
        assert "Fix the [bold]price." in driver.text
        assert "guide" not in driver.text
        assert driver.press(*["left"] * 4).lines[0].strip() == "Track record"
        assert driver.press("enter").lines[0].strip() == "Track record › fix"


def test_a_click_on_a_count_lists_its_cases(sessions):
    with stats_of(sessions) as driver:
        assert driver.press().click("destructive 2").lines[0].strip() == "Track record › 2 destructive findings"


def test_a_figure_opens_a_session_at_its_step(sessions):
    with stats_of(count_named("asked", "", sessions)) as driver:
        assert opened(driver.press().press("enter")).step.number == 4
