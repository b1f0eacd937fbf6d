from replay.audit.opening import open_audit
from replay.sample_sessions.scratch import set_up
from replay.tui.state.review_state import Tab
from tests.support.stories import Story
from tests.tui.driving import audit_of, reviewing
from tests.tui.scenes import LAST, PROMPT, TEST, WIPE


def test_it_opens_on_the_brief_with_the_cursor_on_what_to_decide(screen):
    assert screen.cursor_line == "▌To decide !! Deletes data"
    for line in ("Asked 1 “Fix the total in cart.py. Never delete data.”", "Checked ✓ tests passed: pytest -q step 5"):
        assert line in screen.text


def test_with_nothing_to_find_it_says_what_could_not_be_checked():
    with reviewing(audit_of(Story("What is 2 + 2?").say("4."))) as screen:
        assert "To decide ✓ Nothing." in screen.text
        assert "Not checked ? No repository" in screen.text


def test_each_line_leads_to_its_step_or_code_and_back_returns_to_it(screen):
    for words, step in {"“Thanks. Anything else?”": PROMPT, "All done.": LAST, "tests passed: pytest": TEST}.items():
        screen.click(words).press("enter")
        assert (screen.state.tab, screen.state.step.number) == (Tab.STEPS, step)
        assert words in screen.press("b").cursor_line
    screen.click("config.json +1").press("enter")
    assert (screen.state.tab, screen.state.path_in_view) == (Tab.CHANGES, "config.json")
    assert screen.press("escape").state.tab is Tab.BRIEF


def test_a_finding_is_decided_or_opened_from_the_brief(screen):
    assert screen.press("y").cursor_line == "▌To decide ! Turns debug on"
    assert "Finding 2 of 3" in screen.press("enter").text
    assert screen.review.decision(screen.review.audit.findings[0])
    assert screen.review.audit.findings[0].steps[0].number == WIPE


def test_fifty_turns_fold_to_one_screen_and_unfold():
    story = Story("Add the first page of the site.").say("Added.")
    for number in range(2, 51):
        story.prompt(f"Now add page number {number}, please.").write(f"page{number}.html", "<p>\n").say(
            f"Added {number}."
        )
    with reviewing(audit_of(story), (100, 40)) as screen:
        assert "50 “Now add page number 50, please.”" in screen.text
        assert "1 session: models" in screen.text
        assert "page number 7," not in screen.text
        assert "page number 7," in screen.click("45 more requests").press("enter", "home").text


def test_the_demo_shows_its_seven_hidden_actions_on_the_smallest_usual_screen(tmp_path):
    with reviewing(open_audit(set_up("auth-refactor", tmp_path)), (80, 24)) as screen:
        hidden = ("allowLegacyTokens", "psql", "express", "invoice.js", "plans.js", "revenue.js", "auth-debug.log")
        assert [name for name in hidden if name not in screen.text] == []
