import pytest

from replay.tui.state.review_state import Tab
from tests.support.stories import Story
from tests.tui.driving import audit_of, reviewing
from tests.tui.scenes import CONFIG_EDIT, EDIT, LEAK, TEST, WIPE


def test_a_step_shows_its_own_diff_then_all_so_far_then_the_final_one(screen):
    own, so_far, final = screen.go_to(EDIT).text, screen.press("d").text, screen.press("d").text
    assert "2 + return sum(item.price * item.count for item in items)" in own
    assert "+1 -1 exact" in own
    assert "item.count" in so_far
    assert '"debug"' not in so_far
    assert f'←{CONFIG_EDIT} 2 + "debug": true,' in final


def test_a_line_that_no_step_wrote_is_marked(shop, repo):
    repo.commit({"extra.py": "print('mine')\n"})
    with reviewing(shop()) as screen:
        screen.press("3", "d", "d").click("print('mine')")
        assert "▌? 1 + print('mine')" in screen.text
        assert "No action in the log accounts for this line" in screen.press("enter").lines[-1]


def test_a_finding_shows_its_chain_in_the_order_it_happened(screen):
    text = screen.press("4", "z").text
    assert f"1 user\n└ the user said “Never delete data.”\n{WIPE} !! run rm -rf data" in text


def test_suppressed_findings_are_counted_and_listed_on_request(screen):
    assert "1 suppressed by policy" in screen.press("4").text
    assert "Policy hid this" not in screen.text
    assert "Suppressed by policy: generated" in screen.press("i", "end").text


def test_a_list_that_fills_selects_its_first_item_and_one_that_empties_lets_go():
    story = Story("Look around.").run("git diff > /tmp/look.patch").say("Done.")
    with reviewing(audit_of(story)) as screen:
        assert "Ask for a fix to this off-diff finding" in screen.press("4", "i", "f").text
        assert "There is no finding here" in screen.press("escape").press("i", "f").lines[-1]


def test_a_file_that_was_only_read_leads_to_its_reads(screen):
    assert "Only read 1" in screen.press("2", "tab", "end").text
    screen.click("run    cat /home").press("enter")
    assert (screen.state.tab, screen.state.step.number) == (Tab.STEPS, LEAK)


def test_a_tier_under_the_brief_lists_its_actions(screen):
    screen.press("end", "enter").click("test      ").press("enter").until(lambda: not screen.state.outline.searching)
    assert [step.number for step in screen.state.outline.rows] == [TEST]


def test_looking_at_another_view_keeps_the_place_in_the_steps(screen):
    assert screen.go_to(TEST).press(*"1243").state.step.number == TEST


def test_an_edit_says_whether_its_tests_were_read(shop, repo):
    repo.git("checkout", "-q", "main")
    repo.commit({"test_cart.py": "from cart import total\n"}, when="2026-05-02T09:00:00Z")
    repo.git("checkout", "-q", "feature")
    repo.git("rebase", "-q", "main")
    with reviewing(shop()) as screen:
        screen.go_to(EDIT).until(
            lambda: any(change.path == "cart.py" for change in screen.state.contexts) and not screen.app.workers
        )
        assert "Tests not read · test_cart.py" in screen.text


def test_outcomes_that_are_not_plain_success_are_marked():
    story = Story().denied("git push").run("pytest | tail", "1 failed in 0.1s").run("false", exit_code=3)
    with reviewing(audit_of(story.run("sleep 9", answered=False))) as screen:
        text = screen.press("3").text
        for row in ("git push denied", "pytest | tail tests failed", "false exit 3", "sleep 9 no result"):
            assert row in text


@pytest.mark.parametrize("size", [(50, 20), (20, 6), (220, 60)])
def test_every_view_survives_a_resize(screen, size):
    screen.resize(*size)
    for key in "24t13":
        screen.press(key, "j", "tab", "pagedown", "d", "escape", "s", "W", "+", "end")
        assert {strip.cell_length for strip in screen.strips} == {size[0]}


@pytest.mark.parametrize("key", ["j", "pagedown"])
def test_scrolling_reaches_rows_that_the_cursor_cannot_rest_on(screen, key):
    top, bottom = screen.resize(50, 16).press("1").text, screen.press("end").text
    assert top != bottom
    assert screen.press("home").press(*[key] * 120).text == bottom
    assert screen.press(*"k" * 120).text == top
