import pytest

from tests.support.cli import replay
from tests.support.histories import CART, TOKEN, Project

REASON = "I will change cart.py because the supplier raised it."


def why(place, *arguments):
    return replay("why", place, "--format", "json", *arguments).json


def author(place, *arguments):
    answer = why(place, *arguments)
    return (answer["origins"][0]["session"]["id"], answer["origins"][0]["step"]) if answer["known"] else None


@pytest.fixture
def story(project):
    """Step 4 wrote line 20, on a branch."""
    project.branch()
    story = project.story(branch="feature").say(REASON)
    project.change(story, "cart.py", "_20 = 20\n", "_20 = supplier_price(20)\n").say("Done.").save()
    return story


@pytest.fixture(params=["log", "record"])
def told(request, project, story):
    """The same story, committed, and known from its log alone or from its record alone."""
    project.commit(message="Raise the price")
    replay("note", story.id, "--line", "cart.py:20", "-m", "Checked against the contract.")
    replay("note", story.id, "--line", "cart.py:21", "-m", "About another line.")
    if request.param == "record":
        assert replay("sign", story.id, "--verdict", "approve").code == 0
        project.commit(message="Audit")
        story.save().unlink()
    return story


def test_the_session_step_prompt_reason_and_note(told):
    answer = why("cart.py:20")
    (origin,) = answer["origins"]
    assert (origin["session"]["id"], origin["step"], answer["commit"]["subject"]) == (told.id, 4, "Raise the price")
    assert (origin["prompt"], origin["reason"]) == ("Fix the price in cart.py.", REASON)
    assert [note["text"] for note in origin["notes"]] == ["Checked against the contract."]
    assert f"Reason    {REASON}\n" in replay("why", "cart.py:20:7").out


def test_a_line_that_no_session_wrote_is_not_known(told):
    assert author("cart.py:19") is None
    assert replay("why", "cart.py:19").out.splitlines()[2].startswith("Not known")


def test_it_follows_a_rename_new_lines_and_new_indentation(project, told, monkeypatch):
    text = (project.path / "cart.py").read_text()
    project.commit({"cart.py": None, "shop/bäsket one.py": text}, "Move")
    project.commit({"shop/bäsket one.py": "if True:\n" + text.replace("price_of_item_20", "    price_of_item_20")})
    monkeypatch.chdir("shop")
    assert (author("bäsket one.py:21"), author("bäsket one.py:20")) == ((told.id, 4), None)
    assert [(each["path"], each["step"]) for each in why("shop/bäsket one.py")["origins"]] == [("cart.py", 4)]


def test_a_later_edit_by_a_person_is_not_put_down_to_the_session(project, told):
    text = (project.path / "cart.py").read_text()
    project.commit({"cart.py": text.replace("supplier_price(20)", "supplier_price(21)")}, "By hand")
    answer = why("cart.py:20")
    assert (answer["known"], answer["commit"]["subject"]) == (False, "By hand")
    assert (answer["earlier_text"], answer["origins"][0]["step"]) == ("price_of_item_20 = supplier_price(20)", 4)


def test_a_squash_onto_later_work_in_a_fresh_clone(project, story, tmp_path):
    project.commit()
    replay("sign", story.id, "--verdict", "approve")
    project.commit().git("checkout", "-q", "main")
    project.commit({"cart.py": "import os\nimport sys\n" + CART}).git("merge", "--squash", "feature")
    project.commit(message="Squashed").git("clone", "-q", "--no-local", "--single-branch", ".", str(tmp_path / "clone"))
    story.save().unlink()
    assert author(tmp_path / "clone/cart.py:22", "--repo", tmp_path / "clone") == (story.id, 4)
    assert author("cart.py:20", "--repo", tmp_path / "clone") is None


@pytest.mark.parametrize("signed", [False, True])
def test_work_that_is_not_committed(project, story, signed):
    if signed:
        replay("sign", story.id, "--verdict", "approve")
        story.save().unlink()
    assert (author("cart.py:20"), why("cart.py:20")["commit"]) == ((story.id, 4), None)


def test_a_session_after_the_commit_did_not_write_it(project, story):
    project.commit(when="2026-05-20T09:00:00Z")
    assert author("cart.py:20") is None


def test_common_lines_are_told_apart_by_those_around_them(project):
    first, second = "function addToCart() {\n  cart.push(item);\n}\n", "function clearCart() {\n  cart.length = 0;\n}\n"
    story = project.story().write("a.js", first).edit("a.js", first, first + "\n" + second, before=first)
    story.save()
    project.commit({"a.js": first + "\n" + second + "\nfunction byHand() {\n  return 1;\n}\n"})
    assert [author(f"a.js:{line}") for line in (3, 7, 11)] == [(story.id, 2), (story.id, 3), None]


def test_the_decision_behind_a_line(tmp_path):
    project = Project(tmp_path / "shop", {"requirements.txt": "flask==3.0.0\n"})
    project.change(project.story("Speed it up."), "requirements.txt", "3.0.0\n", "3.0.0\nredis==5.0.0\n").say(
        "Done."
    ).save()
    (decision,) = why("requirements.txt:2", "--repo", project.path)["origins"][0]["decisions"]
    assert ("redis" in decision["summary"], decision["chosen_by"]) == (True, "the agent alone")


def test_a_secret_in_the_line_is_masked(project):
    project.write({"a.py": f"KEY = '{TOKEN}'\n"})
    assert why("a.py:1")["text"] == "KEY = '[masked]'"


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("cart.py:31", "has 30 lines"),
        ("cart.py:0", "no line 0"),
        ("no.py", "does not exist"),
        (".", "is a folder"),
        ("../x:1", "outside"),
    ],
)
def test_bad_places(project, place, cause):
    code, _, err = replay("why", place)
    assert code == 2
    assert cause in err
