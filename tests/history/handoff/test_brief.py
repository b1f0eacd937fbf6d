from tests.support.cli import replay
from tests.support.histories import CART, TOKEN, Project


def brief(*arguments):
    return replay("handoff", *arguments, "--format", "json").json


def test_a_cut_off_session_says_all_that_is_needed_to_carry_on(tmp_path):
    project = Project(tmp_path / "shop", {"cart.py": CART, "tax.py": "RATE = 1\n", "docs/prices.md": "# Prices\n"})
    story = project.story(f"Zero item 2 in cart.py and say so in docs/prices.md.\n\n## Not a heading {TOKEN}")
    todos = [{"content": "Change the price", "status": "completed"}, {"content": "Document it", "status": "pending"}]
    story.read("tax.py", "RATE = 1\n").say("I will edit cart.py because item 2 is free now.")
    project.change(story, "cart.py", "_2 = 2\n", "_2 = 0\n").call("TodoWrite", {"todos": todos})
    story.run("pytest", "FAILED tests/test_cart.py::test_total - assert 0 == 2\n1 failed", exit_code=1)
    log = story.run("make docs", answered=False).save()
    replay("note", log, "--repo", project.path, "--step", "5", "-m", "Keep the old price in the docs.")
    text = replay("handoff", "--repo", project.path).out
    for expected in (
        "> Zero item 2 in cart.py and say so in docs/prices.md.\n>\n> ## Not a heading [masked]\n",
        "**Not finished.**",
        "- [x] Change the price\n- [ ] Document it\n",
        "- `cart.py` (+1 -1): I will edit cart.py because item 2 is free now.\n",
        "-price_of_item_2 = 2\n+price_of_item_2 = 0\n",
        "## Files read, and not changed\n\n`tax.py`\n",
        "- `pytest` (failed, step 7): ",
        "- `make docs` (no result, step 8)",
        "- Changed with no passing test run since: `cart.py`\n",
        "- Named in the task, and neither read nor changed: `docs/prices.md`\n",
        "- Reviewer on `edit cart.py`: Keep the old price in the docs.\n",
    ):
        assert expected in text


def test_failures_that_were_got_past_are_left_out(project):
    story = project.story().run("pytest tests/a.py", "1 failed", exit_code=1).run("grep -r zebra .", exit_code=1)
    story.run("npm ci", "no network", exit_code=1).denied("git push").run("pytest", "3 passed").say("Done.").save()
    found = brief()
    assert [(each["action"], each["outcome"]) for each in found["failed"]] == [
        ("npm ci", "failed"),
        ("git push", "denied"),
    ]
    assert (found["stopped"], found["last_words"]) == (None, "Done.")


def test_a_colleagues_review_reaches_the_brief_with_or_without_the_log(project, home):
    story = project.change(project.story(), "cart.py", "_2 = 2\n", "_2 = 0\n").say("Fixed cart.py.")
    log = story.save()
    replay("note", log, "--line", "cart.py:2", "-m", "Zero is wrong.")
    replay("sign", log, "--verdict", "request-changes", "-m", "Ask sales.")
    (home / ".local/state/replay/drafts.sqlite3").unlink()
    for _ in ("with the log", "without it"):
        assert brief(story.id[:8])["notes"] == [
            "Changes requested by Reviewer. Ask sales.",
            "Reviewer on cart.py:2: Zero is wrong.",
        ]
        log.unlink(missing_ok=True)


def test_related_decisions_are_those_on_its_files_and_not_its_own(project):
    earlier = project.change(project.story(), "cart.py", "_2 = 2\n", "_2 = 0\n").say("Done.")
    unrelated = project.story("Write the guide.").write("guide.md", "Hi\n").say("Done.")
    latest = project.change(project.story(), "cart.py", "_3 = 3\n", "_3 = 0\n").say("Done.")
    for story, step, note in ((earlier, 3, "Prices are in cents."), (unrelated, 2, "Too short."), (latest, 3, "Mine.")):
        replay("note", story.save(), "--step", step, "-m", note)
    assert [each["text"] for each in brief(latest.id)["related"]] == ["cart.py: Reviewer noted: Prices are in cents."]


def test_with_no_session_it_says_what_to_try(project):
    code, _, err = replay("handoff")
    assert code == 2
    assert "Name a log" in err


def test_a_remark_explains_only_the_change_that_follows_it(project):
    story = project.story().say("Adding the regression test.").write("check.py", "t\n").write("limits.py", "l\n")
    text = replay("handoff", story.save()).out
    assert text.count("Adding the regression test.") - text.count("> Adding the regression test.") == 1


def test_struck_text_stays_out_of_what_a_related_sign_off_said(project):
    earlier = project.change(project.story(), "cart.py", "_2 = 2\n", "_2 = 0\n").say("Done.").save()
    replay("note", earlier, "--step", 3, "-m", "Prices are in cents.")
    assert replay("sign", earlier, "--verdict", "reject", "-m", "Ask Globex first.").code == 0
    latest = project.change(project.story(), "cart.py", "_3 = 3\n", "_3 = 0\n").say("Done, for Globex.")
    assert replay("sign", latest.save(), "--verdict", "reject", "--strike", "Globex").code == 0
    (related,) = brief(latest.id)["related"]
    assert related["session"]["sign_off"]["message"] == "Ask [struck] first."
