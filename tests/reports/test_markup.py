import random

import pytest

from replay.reports.markup import code, fenced, paragraphs, prose, quoted, table_row
from tests.support.commonmark import HOSTILE, lines_shown, live_parts, parse, shown


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("It wasn't read (step 3).", "It wasn't read (step 3)."),
        ("Edits src/a_b.py, unasked", "Edits `src/a_b.py`, unasked"),
        ("Runs `rm -rf build`.", "Runs `rm -rf build`."),
        ("thanks @octocat!", "thanks `@octocat`!"),
        ("fixes #12 and GH-13", "fixes `#12` and `GH-13`"),
        ("1. first", "1\\. first"),
        ("- a + b / c, e.g. 50%", "\\- a + b / c, e.g. 50%"),
        ("名前を変えて、ください。", "名前を変えて、ください。"),
    ],
)
def test_only_words_that_could_act_become_code(text, markdown):
    assert prose(text) == markdown


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Call Close() first.", "Call `Close()` first."),
        ("Then Close().", "Then `Close()`."),
        ("(see Close())", "(see `Close()`)"),
        ('"Close()", he said', '"`Close()`", he said'),
        ("Use foo(a, b), not foo(b, g(a)).", "Use `foo(a, b)`, not `foo(b, g(a))`."),
        ("a[i] or a[i + 1]?", "`a[i]` or `a[i + 1]`?"),
        ("f(\"x\") and f('x y')", "`f(\"x\")` and `f('x y')`"),
        ('Set mode="a b".', 'Set `mode="a b"`.'),
        ("(int)x is a cast", "`(int)x` is a cast"),
        ("Run go test ./...", "Run go test `./...`"),
        ("An open foo(a, and no more", "An open `foo(a,` and no more"),
        ("`Close()`'s error, `a`/`b` and (`x y`)", "`Close()`'s error, `a`/`b` and (`x y`)"),
        ("Two spaces in `a  b`, and ``a ` tick``.", "Two spaces in `a  b`, and `` a ` tick ``."),
        ("`a`@octocat", "`a@octocat`"),
    ],
)
def test_brackets_and_quotes_stay_with_their_word(text, markdown):
    assert prose(text) == markdown


def typed_lines():
    """Yields a line as it is typed, and as it should read: the same, but for the backticks round its code."""
    chance = random.Random(2)
    parts = [part for part in HOSTILE if "`" not in part and "\n" not in part]
    parts += [*"\\|*_[](){}<>!?#&~$:;,-+=./\"'“”‘’…%@", *" " * 12, "Close()", "foo(a, b)", "a[i]", 'f("x")', "it's"]
    parts += ["word", "Word", "12", "e.g.", "été", "名前", "deadbeef1", "GH-1", "&amp;"]

    def some_text():
        return " ".join("".join(chance.choices(parts, k=chance.randint(1, 8))).split()) or "word"

    for _ in range(3000):
        before, inside, after = some_text(), some_text(), some_text()
        gap = chance.choice(["", " "])
        yield before, before
        yield f"{before}{gap}`{inside}`{gap}{after}", f"{before}{gap}{inside}{gap}{after}"
        yield f"{before}{gap}`{gap}{after}", f"{before}{gap}`{gap}{after}"


def test_a_line_reads_exactly_as_it_was_typed():
    for typed, read in typed_lines():
        markdown = prose(typed)
        assert lines_shown(markdown) == [read], typed
        assert live_parts(markdown) == [], typed


def test_a_note_of_several_lines_keeps_them():
    lines = list(typed_lines())[:1500]
    for start in range(0, len(lines), 3):
        typed, read = zip(*lines[start : start + 3], strict=True)
        markdown = quoted(paragraphs("{}\n{}\n\n{}".format(*typed)))
        assert lines_shown(markdown) == list(read), typed
        assert live_parts(markdown) == [], typed


def test_a_notes_blocks_of_code_keep_their_indentation_and_do_not_act():
    note = "Try:\n```suggestion\nif a:\n\n    b()\n```\nOr:\n\n    c(@d)\n  e"
    assert paragraphs(note) == "Try:\n\n```text\nif a:\n\n    b()\n```\n\nOr:\n\n```text\n    c(@d)\n  e\n```"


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


def test_nothing_in_several_lines_acts():
    for text in hostile_mixtures():
        markdown = paragraphs(text)
        assert {token.type for token in parse(markdown)} <= {"paragraph_open", "inline", "paragraph_close", "fence"}
        assert live_parts(markdown) == [], text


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
