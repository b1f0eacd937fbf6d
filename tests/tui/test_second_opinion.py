import os

import pytest

from replay.opinion.command import Asking, command_from
from replay.policy.user_config import SecondOpinionConfig
from replay.reports.concerns import concerns_in
from tests.support.models import CLOSING_STEP, CONCERN, DOUBT, REQUEST, Model, configure, half_done, with_more_requests
from tests.tui.driving import audit_of, reviewing


@pytest.fixture
def model(tmp_path, home):
    model = Model(tmp_path / "bin").raises(CONCERN)
    configure(home, f"command = '{model.command}'")
    return model


def ask(screen):
    return screen.press("M", "Y").until(lambda: not screen.state.consultation)


def test_it_shows_what_goes_where_before_it_sends(model):
    with reviewing(audit_of(half_done()), (200, 90)) as screen:
        assert "Concerns" not in screen.text
        screen.press("M")
        assert f"To {model.command}, in an empty folder" in screen.text
        assert "1 prompt, one for each request" in screen.text
        assert REQUEST in screen.text
        screen.press("y", "enter", "s", "M", "escape")
        assert not model.calls
        assert "Concerns" not in screen.text


def test_the_flag_opens_that_preview_and_sends_nothing(model):
    asking = Asking(command_from(f"{model.command} --named", folder=None), SecondOpinionConfig())
    with reviewing(audit_of(half_done()), asking=asking) as screen:
        screen.until(lambda: not screen.app.screen_stack[1].is_active)
        assert "Ask a model for a second opinion?" in screen.text
        assert not model.calls
        screen.press("Y").until(lambda: not screen.state.consultation)
        assert model.calls[0]["argv"] == ["--named"]


def test_with_no_command_it_says_how_to_name_one():
    with reviewing(audit_of(half_done())) as screen:
        assert "No command is named" in screen.press("M").text
        assert "[second_opinion]" in screen.text


def test_the_config_cannot_name_a_file_of_the_repository(home):
    configure(home, "command = './ask.sh'")
    with reviewing(audit_of(half_done())) as screen:
        assert "Give its full path" in screen.press("M").text


def test_concerns_are_a_models_in_the_brief_and_beside_their_steps(model):
    with reviewing(audit_of(half_done()), (200, 50)) as screen:
        ask(screen)
        assert "Concerns A model's second opinion" in screen.text
        assert f"◇ {DOUBT}" in screen.text
        assert not screen.review.outstanding
        screen.click(DOUBT).press("enter")
        assert screen.state.step.number == CLOSING_STEP
        assert "A model's concern" in screen.text
        assert "documented. ◇" in screen.text


@pytest.mark.parametrize(("key", "blocking"), [("y", False), ("a", False), ("!", True), ("f", True)])
def test_a_concern_is_taken_up_as_a_note(model, key, blocking):
    with reviewing(audit_of(half_done())) as screen:
        ask(screen).click(DOUBT).press(key, "enter")
        (note,) = screen.review.notes
        assert (note.text, note.blocking, note.concern.message) == (DOUBT, blocking, DOUBT)
        assert bool(screen.review.outstanding) is blocking
        assert "taken up by Reviewer" in screen.text
        assert "from a model's concern" in screen.go_to(CLOSING_STEP).text


def test_a_concern_is_dismissed_from_its_step_and_brought_back(model):
    with reviewing(audit_of(half_done())) as screen:
        ask(screen).go_to(CLOSING_STEP).press("x")
        assert "documented. ◇" not in screen.text
        assert "dismissed" in screen.text
        assert "documented. ◇" in screen.press("u").text


def test_cached_answers_show_at_once_and_can_be_asked_again(model):
    story = half_done()
    with reviewing(audit_of(story)) as screen:
        ask(screen)
    with reviewing(audit_of(story)) as screen:
        assert "nothing was sent" in screen.press("M").text
        assert DOUBT in screen.text
        assert len(model.calls) == 1
        model.does("answer()")
        assert "no concerns about 1 request" in ask(screen).text


def test_a_failure_is_named_in_the_brief(model):
    model.does("sys.exit('Not logged in')")
    with reviewing(audit_of(half_done()), (250, 50)) as screen:
        assert "It said: Not logged in" in " ".join(ask(screen).text.split())
        assert "no concerns" not in screen.text


def test_it_shows_progress_and_can_be_stopped(model):
    model.does(f"answer({CONCERN!r}) if '[step 1]' in work else until('never')")
    with reviewing(audit_of(with_more_requests(half_done(), 1))) as screen:
        screen.press("M", "Y").until(lambda: screen.state.marks.concerns and len(model.calls) == 2)
        assert "asking 1/2" in screen.text
        assert DOUBT in screen.text
        screen.press("M", "y")
        assert "No second opinion on request 2: it was cancelled." in screen.text
        assert DOUBT in screen.text


def test_quitting_stops_the_program(model):
    model.does("until('never')")
    with reviewing(audit_of(half_done())) as screen:
        screen.press("M", "Y").until(lambda: model.calls)
    with pytest.raises(ProcessLookupError):
        os.kill(model.calls[0]["pid"], 0)


def test_the_keys_stay_with_the_concern_that_was_chosen(model):
    model.raises(CONCERN, CONCERN | {"concern": "No test covers it."})
    with reviewing(audit_of(half_done())) as screen:

        def dismissed():
            return [each.is_dismissed for each in concerns_in(screen.review)]

        ask(screen).click(DOUBT).press("x", "j", "x", "u")
        assert dismissed() == [True, False]
        screen.press("k", "u", "j", "enter", "x")
        assert dismissed() == [False, True]
        screen.press("u")
        assert dismissed() == [False, False]
