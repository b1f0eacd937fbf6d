from replay.parsers.errors import ReplayError
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.tui.driving import reviewing
from tests.tui.scenes import EDIT, TEST


def saved(shop):
    """What another instance, or this one after a kill, would find."""
    return Review(shop().load())


def choices(review):
    return [(decision := review.decision(f)) and (decision.choice, decision.reason) for f in review.audit.findings[:3]]


def test_decisions_are_saved_as_they_are_made(steps, shop):
    steps.press("f", *"Restore it", "enter", "n", "y", "n", "x", *"Mine", "enter")
    assert choices(saved(shop)) == [(Choice.FIX, "Restore it"), (Choice.ACCEPT, ""), (Choice.DISMISS, "Mine")]
    assert "decided 3 of 3" in steps.lines[0]
    assert choices(steps.press("u").review)[2] is None


def test_decides_a_whole_rule_but_not_what_is_decided_already(steps, shop):
    steps.press("n", "y", "X")
    assert "Dismiss 1 undecided undeclared finding" in steps.text
    steps.answer("Noise")
    assert choices(saved(shop)) == [None, (Choice.ACCEPT, ""), (Choice.DISMISS, "Noise")]


def test_one_key_does_not_wipe_out_a_written_reason(steps):
    assert "in place of “needs a fix”" in steps.press("f").answer("Restore it").press("y").text
    assert choices(steps.press("escape").review)[0] == (Choice.FIX, "Restore it")
    assert choices(steps.press("y", "enter").review)[0] == (Choice.ACCEPT, "")


def test_escape_decides_nothing(screen):
    assert choices(screen.press("x", *"Hmm", "escape").review) == [None] * 3


def test_deciding_away_from_a_finding_says_so(screen):
    assert "There is no finding here" in screen.go_to(TEST).press("y").lines[-1]
    assert choices(screen.review) == [None] * 3


def test_adds_edits_and_deletes_a_note(screen, shop):
    screen.go_to(TEST).press("a", *"Only [b]3[/]?", "ctrl+j", *"q or S", "enter")
    assert "✎ Reviewer: Only [b]3[/]?" in screen.text
    screen.press("e").answer("!")
    assert [note.text for note in saved(shop).notes] == ["Only [b]3[/]?\nq or S!"]
    assert screen.press("D", "n").review.notes
    assert not screen.press("D", "y").review.notes


def test_a_note_on_a_steps_line_is_pinned_to_the_final_diff(screen):
    screen.go_to(EDIT).click("item.count").press("a").answer("Can count be None?")
    [note] = screen.review.notes
    assert (note.path, note.line, note.removed) == ("cart.py", 2, False)
    assert "✎ Reviewer: Can count be None?" in screen.text
    assert "✎ Reviewer: Can count be None?" in screen.press("2").text


def test_a_note_in_the_list_of_findings_is_on_the_finding(screen):
    screen.press("4", "j", "a").answer("Ask ops")
    assert screen.review.finding_of(screen.review.notes[0]).message == "Turns debug on"


def test_a_note_that_cannot_be_saved_stays_in_the_dialog(screen, monkeypatch):
    def full(*_):
        raise ReplayError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("replay.review.drafts.save", full)
        assert "The disk is full." in screen.press("a").answer("Keep me").text
    assert [note.text for note in screen.press("enter").review.notes] == ["Keep me"]


def test_a_pair_take_turns(shop):
    with reviewing(shop(), reviewers=("Driver", "Navigator")) as screen:
        screen.press("a").answer("One").press("w", "a").answer("Two")
        assert {note.text: note.author for note in screen.review.notes} == {"One": "Driver", "Two": "Navigator"}


def test_the_footer_offers_a_note_only_where_one_can_go(screen):
    for view, possible in {"1": True, "2": False, "}": True, "3": True, "4": True, "t": True, "space": True}.items():
        assert ("a note" in screen.press(view).lines[-1]) is possible
        assert ("Note on" in screen.press("a").text) is possible
        screen.press("escape")


def test_a_narrow_screen_shows_titles_and_messages_whole(shop):
    with reviewing(shop(), (50, 24)) as screen:
        words = " ".join(screen.press("3", "f").answer("Restore it").press("y").text.replace("│", "").split())
        assert "Accept this destructive finding, in place of “needs a fix”" in words
        assert " ".join(screen.press("escape", "2", "a").text.split()).endswith("diff. Move the cursor to one.")
        assert screen.press("3").lines[-1].endswith("? help")
        assert "Move the cursor" not in screen.text


def test_the_header_says_that_decided_findings_still_need_a_fix(steps):
    assert steps.press("f").answer("Restore it").lines[0].endswith("decided 1 of 3 · 1 to fix")
    assert steps.press("u").lines[0].endswith("decided 0 of 3")
