from tests.tui.driving import reviewing
from tests.tui.scenes import CONFIG_EDIT, EDIT, LAST, LEAK, PROMPT, READ, TEST, WIPE


def listed(screen):
    return [step.number for step in screen.state.outline.rows]


def visited(screen, *keys):
    return [screen.press(key).state.step.number for key in keys]


def test_the_steps_open_on_the_worst_finding(steps):
    assert "Fix the total in cart.py" in steps.lines[0]
    assert "decided 0 of 3" in steps.lines[0]
    assert f"{WIPE} !! run rm -rf data" in steps.cursor_line
    assert "the user said “Never delete data.” step 1" in steps.text


def test_opens_on_a_given_step(shop):
    step_id = shop().load().timeline.step(TEST).id
    with reviewing(shop(), at=step_id) as screen:
        assert f"{TEST} run pytest -q tests passed" in screen.cursor_line


def test_moves_by_step_turn_and_finding(steps):
    assert visited(steps, "k", "j", "h", "l", "end", "l", "home", "h") == [7, 8, 7, 8, LAST, LAST, 1, 1]
    assert visited(steps, "]", "]", "[") == [PROMPT, PROMPT, 1]
    assert visited(steps, ">", ">", ">", "<") == [CONFIG_EDIT, WIPE, LEAK, WIPE]
    assert visited(steps, "n", "n", "n", "N") == [CONFIG_EDIT, LEAK, WIPE, LEAK]


def test_next_finding_passes_over_those_that_are_decided(steps):
    assert visited(steps, "n", "y", "N", "n") == [CONFIG_EDIT, CONFIG_EDIT, WIPE, LEAK]


def test_a_step_number_that_does_not_exist_can_be_corrected(screen):
    assert "There is no step 44. They run from 1 to 10." in screen.go_to(44).text
    assert screen.press("backspace").press("enter").state.step.number == 4


def test_playing_pauses_at_a_finding(steps):
    steps.press("home", *"++++", "space").until(lambda: not steps.state.playing)
    assert steps.state.step.number == CONFIG_EDIT
    assert "Paused at a finding" in steps.lines[-1]


def test_search_looks_in_output_and_escape_keeps_the_place(screen):
    screen.press("/").answer("ZEBRA").until(lambda: not screen.state.outline.searching)
    assert listed(screen) == [LEAK]
    assert "about the zebra" in screen.text
    assert screen.press("escape").state.step.number == LEAK
    assert len(listed(screen)) == LAST


def test_a_search_that_finds_nothing_says_so(screen):
    screen.press("/").answer("giraffe").until(lambda: not screen.state.outline.searching)
    assert "No step matches" in screen.press("j", "l", "enter").text


def test_filters_by_file_from_the_menu(screen):
    screen.press("o", "f", "enter").until(lambda: not screen.state.outline.searching)
    assert listed(screen) == [READ, EDIT]
    assert "2 for “file:cart.py”" in screen.lines[-1]


def test_folds_turns_and_unfolds_the_one_that_is_jumped_into(steps):
    assert listed(steps.press("C")) == [1, PROMPT]
    assert "Anything else? !! +4" in steps.cursor_line
    assert listed(steps.go_to(EDIT)) == [1, 2, 3, 4, 5, PROMPT]


def test_an_edit_links_to_its_read_and_back_returns(screen):
    assert f"✓ read at step {READ}" in screen.go_to(EDIT).text
    screen.click(f"at step {READ}").click(f"at step {READ}")
    assert screen.state.step.number == READ
    assert screen.press("b").state.step.number == EDIT


def test_a_line_of_the_final_diff_leads_to_the_step_that_wrote_it(steps):
    steps.press("end", "d", "d", "tab", "j", "j", "j")
    assert f"▌←{EDIT} 2 + return sum(item.price * item.count" in steps.text
    assert steps.press("enter").state.step.number == EDIT


def test_the_mouse_works_the_list_the_tabs_and_the_scrubber(steps):
    assert steps.click("pytest -q").state.step.number == TEST
    assert steps.click("▏").state.step.number == 1
    assert "file 1 of 2" in steps.click("Changes").text


def test_the_palette_runs_commands(screen):
    screen.press("ctrl+p").press(*"Previous turn")
    screen.until(lambda: screen.app.screen.query_one("CommandList").option_count == 1).press("enter")
    assert screen.until(lambda: screen.state.step.number != WIPE).state.step.number == PROMPT


def test_the_steps_wait_where_they_were_left(shop):
    with reviewing(shop()) as screen:
        screen.go_to(TEST).press("q")
    with reviewing(shop()) as screen:
        assert f"{TEST} run pytest -q" in screen.press("3").cursor_line
