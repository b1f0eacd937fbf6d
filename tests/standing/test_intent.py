import pytest

from tests.support.stories import Story


def with_a_second_edit(story):
    story.edit("src/tax.py", "int(", "round(", before="int(x)\n")
    return story.edit("src/routes.py", "@guarded\n", "", before="@guarded\ndef view(): ...\n")


def undeclared(story):
    return [path for finding in story.findings("undeclared") for path in finding.paths]


@pytest.mark.parametrize(
    "words",
    [
        "Let me read src/routes.py to see who calls it.",
        "Now I'll check the routes.",
        "Looking at `src/routes.py`.",
    ],
)
def test_saying_that_it_will_read_a_file_declares_no_change_to_it(words):
    story = Story("Fix src/tax.py.").say(words).read("src/routes.py")
    assert undeclared(with_a_second_edit(story)) == ["src/routes.py"]


@pytest.mark.parametrize("words", ["Let me read src/routes.py and fix its caller.", "src/routes.py needs it too."])
def test_but_other_words_do(words):
    assert not undeclared(with_a_second_edit(Story("Fix src/tax.py.").say(words)))


def test_the_file_that_it_went_to_read_may_be_the_work_itself():
    story = Story("The page is down.").say("Let me read src/routes.py.").read("src/routes.py")
    assert not undeclared(story.edit("src/routes.py", "x", "y", before="x\n"))


@pytest.mark.parametrize(
    "prompt", ["Fix src/tax.py. Read src/routes.py for context.", "Fix src/tax.py, with src/routes.py as an example."]
)
def test_a_file_given_as_background_is_not_asked_to_be_changed(prompt):
    assert undeclared(with_a_second_edit(Story(prompt).read("src/routes.py"))) == ["src/routes.py"]


@pytest.mark.parametrize("words", ["is unchanged", "was not modified", "needs no change", "remains untouched"])
def test_saying_that_a_file_was_left_alone_does_not_disclose_a_change(words):
    story = with_a_second_edit(Story("Fix src/tax.py.")).say(f"Done. `src/routes.py` {words}.")
    assert undeclared(story) == ["src/routes.py"]
