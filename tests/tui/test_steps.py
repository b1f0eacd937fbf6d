import pytest

from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.markdown import markdown_blocks
from replay.tui.drawing.spans import text_of
from tests.support.stories import CWD, Story
from tests.tui.driving import audit_of, reviewing
from tests.tui.scenes import EDIT


def rows_of(text, width=60):
    blocks = markdown_blocks(text, DisplayMask(str))
    return [row for block in blocks for index in range(len(block)) for row in block.item(index, width).rows]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("## Done\n\nIt is **all** `green`.", ["Done", "It is all green."]),
        ("- one\n  1. two\n- three", ["• one", "  1. two", "• three"]),
        ("| a | long |\n|---|---|\n| first | b |", ["a      long", "first  b"]),
        ("```py\nx = **y\n```", ["▏ x = **y"]),
        ("See [the docs](https://example.com/a).", ["See the docs (https://example.com/a)."]),
        ("In [cart.py](/home/dev/shop/cart.py:3).", ["In cart.py."]),
        ("Changed __init__.py in C:\\a\\_b", ["Changed __init__.py in C:\\a\\_b"]),
        ("<b>&#27;[2J</b> <!-- quiet -->", ["<b>&#27;[2J</b> <!-- quiet -->"]),
        ("[hidden]: https://example.com", ["[hidden]: https://example.com"]),
        (">" * 40 + " deep", [">" * 40 + " deep"]),
    ],
)
def test_markdown_is_styled_and_hides_nothing(written, shown):
    rows = rows_of(written)
    assert [text_of(row).rstrip() for row in rows] == shown
    assert not any(span.action for row in rows for span in row)


def test_rows_leave_out_what_says_nothing():
    story = Story().run(f"cd {CWD} && make test").run(f"cd {CWD}/web && npm ci").run('cd "$(rm -rf x)" && pwd')
    story.call("mcp__plugin_acme_tracker__tracker_list_issues", {})
    with reviewing(audit_of(story)) as screen:
        text = screen.press("3").text
        for row in ("run make test", "run npm ci in web", 'run cd "$(rm -rf x)" && pwd', "tool tracker: list_issues"):
            assert row in text


def test_a_question_shows_with_its_answer_and_the_options_passed_over():
    story = Story().ask("Which store?", ["SQLite", "Postgres"], "SQLite").say("Done.")
    with reviewing(audit_of(story)) as screen:
        assert "asks Which store? → SQLite" in screen.go_to(2).cursor_line
        assert "● SQLite" in screen.text
        assert "○ Postgres" in screen.text


def test_reading_and_polling_fold_and_a_jump_unfolds_them():
    story = Story("Look at a.py, b.py and c.py.").read("a.py").think("Next.").read("b.py").read("c.py")
    for _ in range(3):
        story.say("Still waiting.").run("sleep 30 && gh run view 7")
    with reviewing(audit_of(story.say("Done."))) as screen:
        assert [step.number for step in screen.press("3").state.outline.rows] == [1, 2, 6, 7, 12]
        assert "read▸ a.py, b.py, c.py ×3" in screen.press("j").cursor_line
        assert "poll▸ sleep 30 && gh run view 7 ×3" in screen.press("j", "j").cursor_line
        assert "read b.py" in screen.go_to(4).cursor_line
        assert "read▸" in screen.press("c").cursor_line


def test_a_folded_turn_shows_its_outcome_and_its_diff(screen):
    text = screen.go_to(EDIT).press("c").text
    assert "5 run pytest -q tests passed" in text
    assert "+ return sum(item.price * item.count" in text
    assert '"debug"' not in text
    assert "All done." in screen.press("j", "c").text
