import random

import pytest

from replay.text.masking import Masker
from replay.tui.drawing.code import Source, Text
from replay.tui.drawing.diffs import DiffBlock
from replay.tui.drawing.display_mask import PIECE, DisplayMask
from replay.tui.drawing.spans import Span, cells, clip_start, fill, text_of, width_of, wrap
from replay.worktree.diff import Certainty, FileDiff
from tests.tui.scenes import TOKEN


@pytest.fixture
def mask():
    return DisplayMask(Masker().mask)


def rows_of(block, width=80):
    return [row for index in range(len(block)) for row in block.item(index, width).rows]


def lines_of(block, width=80):
    return [" ".join(text_of(row).split()) for row in rows_of(block, width)]


def test_wrapping_loses_nothing_and_fits_whatever_the_characters():
    chance = random.Random(1)
    for _ in range(300):
        row = [Span("".join(chance.choices("ab 日本é\u0301🙂", k=chance.randrange(30))), role) for role in "xyz"]
        width = chance.randrange(2, 40)
        wrapped = wrap(row, width)
        assert "".join(map(text_of, wrapped)) == text_of(row)
        assert max(map(width_of, wrapped)) <= width
        assert width_of(fill(row, width)) == width
        assert cells(clip_start(text_of(row), width)) <= width


@pytest.mark.parametrize("before_the_cut", [1, 4, 20, 39])
def test_a_secret_across_two_pieces_of_a_long_line_is_masked(mask, before_the_cut):
    line = " " * (PIECE - before_the_cut) + TOKEN + " tail" * 900
    assert "".join(map(text_of, rows_of(Text(line, mask)))) == line.replace(TOKEN, "[masked]")


def test_a_private_key_is_masked_when_only_its_middle_is_in_view(mask):
    body = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"] * 25
    lines = ["text"] * 200 + ["-----BEGIN PRIVATE KEY-----", *body, "-----END PRIVATE KEY-----"]
    assert "MIIE" not in text_of(Source(lines, mask).row(213))


def test_code_is_coloured_the_same_whichever_line_is_asked_for_first(mask):
    lines = 'def f():\n    """One.\n\n    if two\n    """\n    return 3\n'.split("\n") * 40
    downwards, upwards = Source(lines, mask, "a.py"), Source(lines, mask, "a.py")
    rows = [downwards.row(index) for index in range(len(lines))]
    assert [upwards.row(index) for index in reversed(range(len(lines)))] == rows[::-1]
    assert {span.role for span in rows[213] if span.text.strip()} == {"string"}


def test_a_diff_is_unified_or_side_by_side_with_changed_words_emphasised(mask):
    diff = FileDiff("a.txt", Certainty.EXACT, "same\nthe price is net\n", "same\nthe price is gross\nmore\n")
    unified, split = DiffBlock(diff, mask), DiffBlock(diff, mask, split=True)
    assert lines_of(unified)[:5] == [
        "a.txt +2 -1 exact",
        "1 same",
        "2 - the price is net",
        "2 + the price is gross",
        "3 + more",
    ]
    assert lines_of(split)[2:4] == ["2 - the price is net │ 2 + the price is gross", "│ 3 + more"]
    assert [span.text for row in rows_of(unified) for span in row if "-word" in span.role] == ["net", "gross"]


def test_a_change_of_line_ending_alone_is_visible(mask):
    assert lines_of(DiffBlock(FileDiff("a.txt", Certainty.EXACT, "a\n", "a\r\n"), mask))[1:3] == ["1 - a", "1 + a␍"]


def test_a_change_that_is_not_known_says_so(mask):
    heading, explanation, _ = lines_of(DiffBlock(FileDiff("a.txt", Certainty.UNKNOWN), mask))
    assert heading == "a.txt unknown"
    assert "does not show how" in explanation


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("    12→  call(first, second)", ["    12→  call(first, ", "         second)"]),
        ("12\tcall(first, second, third)", ["12  call(first, ", "    second, third)"]),
        ("    call(first, second, third)", ["    call(first, ", "    second, third)"]),
        ("call(first, second, third)", ["call(first, second, ", "third)"]),
        (" " * 16 + "call(first)", [" " * 16, "call(first)"]),
    ],
)
def test_a_wrapped_line_stays_clear_of_its_number_and_indent(mask, line, rows):
    assert [text_of(row) for row in rows_of(Text(line, mask), 22)] == rows
