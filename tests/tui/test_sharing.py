from replay.reports import fix_prompt, markdown
from tests.support.stories import Story
from tests.tui.driving import audit_of, reviewing
from tests.tui.scenes import LEAK, TOKEN


def test_copies_the_markdown_and_the_prompt(screen):
    assert "Nothing needs a fix" in screen.press("p").lines[-1]
    screen.press("f").answer("Restore the data")
    assert screen.press("m").app.clipboard == markdown.render(screen.review)
    assert screen.press("p").app.clipboard == fix_prompt.render(screen.review)
    assert "Restore the data" in screen.app.clipboard


def test_export_never_overwrites_a_file(screen, home):
    (home / "audit-5e551011.md").write_text("Mine")
    assert "exists already" in screen.press("E", "w", "enter").text
    screen.press("ctrl+u").answer("~/new.md")
    assert (home / "audit-5e551011.md").read_text() == "Mine"
    assert (home / "new.md").read_text() == markdown.render(screen.review)


def test_a_decision_becomes_a_draft_adr():
    before, after = '{"dependencies": {}}\n', '{"dependencies": {"zod": "3.0.0"}}\n'
    story = Story("Validate the input.").write("package.json", after, before=before).say("Done.")
    with reviewing(audit_of(story)) as screen:
        assert "Adds the dependency zod the agent alone" in screen.text
        title = screen.press("A", "c").app.clipboard.splitlines()[0]
        assert title.startswith("# ")
        assert "zod" in title


def stops(screen, count):
    titles = [screen.lines[1], *(screen.press("space").lines[1] for _ in range(count - 1))]
    return [title.split(" ─")[0].strip() for title in titles]


def test_with_no_findings_the_tour_goes_through_the_chapters_and_their_code(shop, monkeypatch):
    monkeypatch.setattr("replay.audit.reporting.run_rules", lambda *_: [])
    with reviewing(shop(), (80, 24), present=True) as screen:
        assert "Asked 1 “Fix the total in cart.py. Never delete data.”" in screen.text
        assert stops(screen, 5) == ["The brief", "Request 1 of 2", "cart.py", "Request 2 of 2", "config.json"]
        assert '+ "debug": true,' in screen.text
        assert "Viewed 1 of 2 files" in screen.press("V", "space").text


def test_the_tour_takes_the_findings_before_the_code(shop):
    with reviewing(shop(), (80, 24), present=True) as screen:
        assert stops(screen, 5)[1:] == ["Finding 1 of 3", "Finding 2 of 3", "Finding 3 of 3", "Request 1 of 2"]
        assert screen.app.theme == "high-contrast"
        assert "Reads private notes" in screen.press("left", "y").text
        assert screen.text.endswith("space ← y")
        assert "decided 1 of 3" in screen.lines[0]


def test_presenting_hides_who_and_where_until_it_ends(screen):
    assert "ops@example.com" in screen.go_to(LEAK).text
    screen.press("P").go_to(LEAK).press("enter")
    assert "cat ~/notes.txt" in screen.text
    assert "ops@example.com" not in screen.text
    assert "/home/dev" not in screen.text + screen.press("r").text
    assert screen.press("escape", "P").app.theme == "dark"


def test_revealing_a_secret_takes_two_different_keys(screen):
    assert "token [masked]" in screen.go_to(LEAK).text
    assert TOKEN not in screen.press("r").text + screen.press("end").text
    assert TOKEN not in screen.press("escape", "R", "R", "enter").text
    assert TOKEN in screen.press("R", "!").text
    assert "secrets shown" in screen.lines[0]
    assert TOKEN not in screen.press("m").app.clipboard
    assert TOKEN not in screen.press("P").go_to(LEAK).press("enter").text
