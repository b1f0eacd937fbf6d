import sys
from itertools import pairwise

import pytest

from replay.review.review import Review
from replay.tui.state.review_state import Tab
from tests.support.repos import Repo
from tests.support.stories import Story
from tests.tui.driving import audit_of, reviewing

BEFORE = "".join(f"rate_{number} = {number}\n" for number in range(1, 61))
DRAFTS = ["rate_5 = 5\n", "rate_5 = 50\n", "rate_5 = 55\n", "rate_5 = 0.05\n"]
AFTER = BEFORE.replace(DRAFTS[0], DRAFTS[-1]).replace("rate_40 = 40\n", "rate_40 = 0.4\n")
LOCK = "package-lock.json"


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop", {"rates.py": BEFORE, "util.js": "if (a) {\nb()\n}\n", LOCK: "{}\n"}).branch()
    repo.commit({"rates.py": AFTER}, "Use fractions")
    return repo.commit({"util.js": "if (a) {\n  b()\n}\nc()\n", LOCK: '{"v": 2}\n'}, "By hand")


@pytest.fixture
def story():
    story, text = Story("Give the rates as fractions.", branch="feature").read("rates.py", BEFORE), BEFORE
    for old, new in pairwise(DRAFTS):
        story.say("Changing rates.py, because a rate is a share of one.").edit("rates.py", old, new, before=text)
        text = text.replace(old, new)
    story.run("pytest -q", "3 passed in 0.1s").write(LOCK, '{"v": 2}\n', before="{}\n")
    return story.edit("rates.py", "rate_40 = 40\n", "rate_40 = 0.4\n", before=text).say("Done.")


@pytest.fixture
def changes(story, repo):
    with reviewing(audit_of(story, repo)) as screen:
        yield screen.press("2")


def test_a_hunk_has_its_request_its_reason_and_its_signs(changes):
    for row in (
        "hunk 1 of 2 · rewritten 2 times ─",
        "asked 1 “Give the rates as fractions.”",
        "why “Changing rates.py, because a rate is a share of one.”",
        "hunk 2 of 2 · no test ran after ─",
        "hunk 1 of 1 · in no log ─",
    ):
        assert row in changes.text


def test_a_lockfile_comes_last_and_folded_until_it_is_opened(changes):
    assert '"v"' not in changes.text
    assert '+ {"v": 2}' in changes.press("]", "]", "c").text


def test_the_hunk_keys_go_through_every_file_and_back(changes):
    seen = [(changes.press(key).state.path_in_view, changes.state.pointed.hunk) for key in "}}}}}{{"]
    hunks = [("rates.py", 0), ("rates.py", 1), ("util.js", 0)]
    assert seen == [*hunks, (LOCK, None), (LOCK, None), hunks[2], hunks[1]]


def test_one_key_lists_the_steps_behind_a_hunk_and_escape_returns(changes):
    changes.press("}", "space").until(lambda: not changes.state.outline.searching)
    assert [step.number for step in changes.state.outline.rows] == [1, 3, 4, 5, 6, 7, 8, 9]
    assert "+ rate_5 = 50" in changes.text
    changes.press("escape")
    assert (changes.state.tab, changes.state.pointed.hunk) == (Tab.CHANGES, 0)


def test_viewed_marks_go_hunk_by_hunk_and_are_kept(changes, story, repo):
    assert "viewed 0 of 2" in changes.press("v").lines[0]
    assert "◐ rates.py" in changes.text
    assert "viewed 1 of 2" in changes.press("v").lines[0]
    assert "rate_5" not in changes.press("home").text
    assert "Every file is viewed" in changes.press("]", "v").lines[-1]
    with reviewing(audit_of(story, repo)) as again:
        assert "viewed 2 of 2" in again.lines[0]
        assert "viewed 1 of 2" in again.press("2", "V").lines[0]


def test_a_mark_clears_when_its_lines_change_and_no_other_does(changes, story, repo):
    changes.press("V")
    repo.commit({"rates.py": "# Rates\n" + AFTER.replace("0.4", "0.45")})
    with reviewing(audit_of(story, repo)) as again:
        assert "viewed 0 of 2" in again.lines[0]
        again.press("2", "-")
        assert [again.state.reading.is_hunk_viewed("rates.py", hunk) for hunk in range(3)] == [False, True, False]


def test_signing_off_says_how_much_was_viewed_and_the_record_keeps_it(changes, repo):
    assert "Viewed 1 of 2 files and 4 of 7 changed lines, with 1 more file folded." in changes.press("V", "S").text
    changes.press("r").answer("").press("S")
    assert changes.review.latest.predicate["viewed"]["paths"] == ["rates.py"]


def test_more_context_and_ignoring_white_space_keep_the_place(changes):
    assert "rate_30" not in changes.press("}", "}").text
    assert "rate_30" in changes.press("+").text
    assert "rate_40 = 40" in changes.cursor_line
    assert "- b()" in changes.press("-", "]").text
    assert "- b()" not in changes.press("W").text
    assert "+ c()" in changes.text


def test_search_goes_through_the_matches_and_into_folded_files(changes):
    assert "0.05" in changes.press("/").answer("= 0.").cursor_line
    assert "0.4" in changes.press("n").cursor_line
    assert "Match 1 of 2" in changes.press("n").lines[-1]
    assert '{"v": 2}' in changes.press("/", "ctrl+u").answer('"V"').cursor_line
    assert "not in this diff" in changes.press("/", "ctrl+u").answer("giraffe").lines[-1]


def test_one_commit_can_be_read_alone(changes):
    assert "By hand 2 files" in changes.press("d").text
    text = changes.press("end", "enter").text
    assert "+ c()" in text
    assert "rate_5" not in text


def test_a_link_in_a_reason_is_its_words(repo):
    story = Story("Give the rates as fractions.", branch="feature").say(f"Now [rates.py](/{'far/' * 60}rates.py).")
    with reviewing(audit_of(story.write("rates.py", AFTER, before=BEFORE), repo)) as screen:
        assert "said “Now rates.py.”" in screen.press("2").text


def test_going_back_to_the_tour_leaves_one_commits_diff(changes):
    changes.press("V", "t", "space", "space", "space", "enter", "2", "d", "j", "enter")
    assert changes.state.reading.comparison.title.endswith("Use fractions")
    changes.press("b")
    assert (changes.state.tab, changes.state.reading.comparison.title) == (Tab.TOUR, "The whole change")


def test_hidden_white_space_is_not_marked_unseen(story, repo):
    repo.commit({"rates.py": AFTER.replace("rate_20 =", "  rate_20 =")})
    with reviewing(audit_of(story, repo)) as screen:
        assert "also has changes to white space" in screen.press("2", "W", "v", "v").lines[-1]
        assert "viewed 0 of 2" in screen.lines[0]


def test_a_note_covers_a_range_and_blocks_until_it_is_resolved(changes, story, repo):
    changes.click("rate_4 = 4").press("L", "j", "j", "j", "!").answer("Must fix")
    [note] = Review(audit_of(story, repo).load()).notes
    assert (note.lines, note.blocking) == (range(4, 7), True)
    assert "✎ Reviewer · lines 4–6 · blocking: Must fix" in changes.text
    assert "1 blocking note not resolved" in changes.press("S").text
    changes.press("escape", "ctrl+r").answer("Agreed").press("y")
    assert "resolved by Reviewer: Must fix" in changes.text
    assert "↳ Reviewer: Agreed" in changes.text
    assert not changes.review.outstanding.blocking
    assert changes.press("u").review.outstanding.blocking


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """It writes down its arguments, and adds a word to a note."""
    script, called = tmp_path / "my editor.py", tmp_path / "called"
    script.write_text(
        f"import sys\nopen({str(called)!r}, 'w').write(' '.join(sys.argv[1:]))\n"
        "if sys.argv[2].endswith('.md'): open(sys.argv[2], 'a').write(' and more\\n')\n"
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} '{script}'")
    return called


def test_the_editor_opens_on_the_line(changes, editor, repo):
    changes.click("rate_40 = 0.4").press("O")
    assert editor.read_text() == f"+40 {repo.path.resolve() / 'rates.py'}"
    repo.write({"rates.py": "another version\n"})
    assert "read-only copy" in changes.press("O").lines[-1]


def test_a_note_is_written_in_the_editor(changes, editor):
    changes.press("}", "a", *"Some", "ctrl+g").press("enter")
    assert [(note.text, note.line) for note in changes.review.notes] == [("Some and more", 5)]


def test_with_no_editor_what_was_typed_is_kept(changes, monkeypatch):
    monkeypatch.setenv("VISUAL", "")
    monkeypatch.setenv("EDITOR", "")
    assert "No editor is set" in changes.press("}", "a", *"Some", "ctrl+g").text
    assert [note.text for note in changes.press("enter").review.notes] == ["Some"]
