import random

import pytest

from replay.reports.markup import code, fenced, prose, quoted, table_row
from tests.support.commonmark import HOSTILE, live_parts, parse, shown


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("It wasn't read (step 3).", "It wasn't read (step 3)."),
        ("Edits src/a_b.py, unasked", "Edits `src/a_b.py`, unasked"),
        ("Runs `rm -rf build`.", "Runs `rm -rf build`."),
        ("thanks @octocat!", "thanks `@octocat`!"),
        ("fixes #12 and GH-13", "fixes `#12` and `GH-13`"),
        ("1. first", "1\\. first"),
    ],
)
def test_only_words_that_could_act_become_code(text, markdown):
    assert prose(text) == markdown


def hostile_mixtures():
    chance = random.Random(1)
    parts = [*HOSTILE, *"`\\|*_[]()<>!#&~$:-+=.\"' \n", "word", "12"]
    return HOSTILE + ["".join(chance.choices(parts, k=chance.randint(1, 8))) for _ in range(500)]


def without_spacing(text):
    return "".join(text.replace("`", "").split())


def test_prose_and_code_show_every_character_and_nothing_acts():
    for text in filter(without_spacing, hostile_mixtures()):
        for markdown in (prose(text), code(text)):
            assert [token.type for token in parse(markdown)] == ["paragraph_open", "inline", "paragraph_close"], text
            assert {child.type for child in parse(markdown)[1].children} <= {"text", "code_inline"}, text
            assert live_parts(markdown) == [], text
            assert without_spacing(shown(markdown)) == without_spacing(text)


def test_a_cell_stays_one_cell():
    for text in hostile_mixtures():
        table = "\n".join([table_row("a", "b"), table_row("---", "---"), table_row(prose(text), "end")])
        cells = [shown_cell.content for shown_cell in parse(table) if shown_cell.type == "inline"]
        assert cells[3:] == ["end"], text
        assert without_spacing(shown(table)) == f"ab{without_spacing(text)}end"


def test_a_fence_cannot_be_closed_from_inside():
    for text in hostile_mixtures():
        assert [(token.type, token.content) for token in parse(fenced(text))] == [("fence", text + "\n")]
        assert [token.type for token in parse(quoted(fenced(text)))] == ["blockquote_open", "fence", "blockquote_close"]
