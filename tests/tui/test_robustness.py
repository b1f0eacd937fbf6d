import threading

import pytest

from replay.cli.main import main
from replay.parsers.errors import ReplayError
from replay.tui.app import ReplayApp, review_screen
from replay.tui.views import steps
from tests.support.stories import Story
from tests.tui.driving import audit_of, reviewing
from tests.tui.scenes import TOKEN

HOSTILE = "[/etc/passwd][@click=app.quit]x\x1b]0;owned\x07\x1b[2J\x9b31m\u202egnp\r日本"


def headless(screen, monkeypatch):
    run = ReplayApp.run
    monkeypatch.setattr(ReplayApp, "run", lambda app: run(app, headless=True))
    return ReplayApp(screen)


def test_hostile_text_is_shown_and_never_acts():
    story = Story(HOSTILE, branch=HOSTILE).say(HOSTILE).plan(HOSTILE).write(f"{HOSTILE}.py", f"{HOSTILE}\n")
    story.call(f"mcp__{HOSTILE}", {HOSTILE: HOSTILE}, HOSTILE).run(f"rm -rf '{HOSTILE}'", HOSTILE)
    with reviewing(audit_of(story), reviewers=(HOSTILE, "B")) as screen:
        keys = ["3", "home", *"jjjjj", "r", "escape", *"dd1C2}4t", "w", "w", "o", "f", "enter", "a", "escape", "E"]
        seen = "".join(screen.press(key).text for key in keys)
    assert "[/etc/passwd][@click=app.quit]x␛]0;owned␇" in seen
    assert set(seen).isdisjoint("\x1b\x07\x9b\u202e\r")


def test_steps_show_and_keys_work_while_the_log_loads(shop, monkeypatch):
    audit, go_on = shop(), threading.Event()
    conclude = audit.conclude
    monkeypatch.setattr(audit, "conclude", lambda: go_on.wait(60) and conclude())
    with reviewing(audit, loaded=False) as screen:
        screen.until(lambda: screen.state.audit.timeline.steps and not screen.app.screen._loader.reading)
        assert "checking ━━━" in screen.press("3", "j", "j", "j").text
        assert "item.count" in screen.text
        assert "until the log has loaded" in screen.press("S").lines[-1]
        go_on.set()
        assert screen.until(lambda: screen.state.ready).state.step.number == 4


def test_only_the_rows_in_view_are_drawn(monkeypatch):
    story, drawn, step_row = Story(), set(), steps.step_row
    for number in range(2000):
        story.say(f"Line {number}")
    monkeypatch.setattr(steps, "step_row", lambda state, step, width: drawn.add(step) or step_row(state, step, width))
    with reviewing(audit_of(story), (120, 30)) as screen:
        assert "1000 says Line 998" in screen.press("3").go_to(1000).cursor_line
        assert "Line 1999" in screen.press("end").cursor_line
    assert len(drawn) < 200


def test_a_minified_line_is_cut_visibly_and_can_be_read_whole():
    line = "var a=1;" * 40_000 + "theEnd()"
    with reviewing(audit_of(Story("Write app.js").write("app.js", line + "\n"))) as screen:
        assert "320,009 characters" in screen.go_to(2).text
        assert "theEnd()" in screen.click("var a=1").press("r", "end").text


def test_a_log_with_no_steps_ends_the_screen_with_its_error(shop, monkeypatch):
    def refuse():
        raise ReplayError("It holds nothing.")

    audit = shop()
    monkeypatch.setattr(audit, "conclude", refuse)
    with pytest.raises(ReplayError, match="holds nothing"):
        headless(review_screen(audit), monkeypatch).show()


def test_a_crash_prints_neither_local_variables_nor_secrets(shop, monkeypatch, capfd):
    looked_at = []

    class Private:
        def __repr__(self):
            looked_at.append(self)
            return "zebra" * 2

    def crash(*_):
        private = [Private()] * 10
        raise ValueError(f"{len(private)} {TOKEN}")

    monkeypatch.setattr("replay.tui.screens.review.footer_row", crash)
    monkeypatch.setattr("replay.cli.demo.run", lambda _: headless(review_screen(shop()), monkeypatch).show())
    assert main(["demo"]) == 2
    printed = "".join(capfd.readouterr())
    assert "ValueError: 10 [masked]" in printed
    assert "zebrazebra" not in printed
    assert not looked_at


@pytest.mark.parametrize("hint", ["enter done", "esc cancel"])
def test_a_double_click_on_a_dialogs_key_acts_once(screen, hint):
    screen.press("a", *"Hello").double_click(hint).press("4")
    assert "Finding 1 of 3" in screen.text
    assert [note.text for note in screen.review.notes] == ["Hello"] * (hint == "enter done")


def test_a_repeated_enter_in_the_palette_leaves_the_review_open(screen):
    screen.press("ctrl+p", *"reading order").until(lambda: screen.app.screen.query_one("CommandList").option_count)
    screen.press("down").press("enter", "enter", "enter").press()
    assert screen.app.is_running
    assert "file 1 of 2" in screen.text


def test_paging_in_the_palette_with_no_room_for_it(screen):
    screen.resize(60, 4).press("ctrl+p").until(lambda: screen.app.screen.query_one("CommandList").option_count)
    assert "1 Brief" in screen.press("pagedown", "pageup").press("escape").resize(160, 50).text


@pytest.mark.parametrize("secret", ["q7Zr2Lw9Xk4Vb8Nc3Md6", "tr0ub4dor", "Swordfish", "correct-horse-battery"])
def test_what_may_yet_prove_a_secret_is_not_drawn_while_the_log_loads(secret):
    story = Story(f"Use {secret} for src/app.py")
    for _ in range(100):
        story.run("ls")
    audit, go_on = audit_of(story.run(f"DB_PASSWORD={secret} ./deploy")), threading.Event()
    batches = audit.read()

    def read_slowly():
        yield next(batches)
        go_on.wait(60)
        yield from batches

    audit.read = read_slowly
    with reviewing(audit, loaded=False) as screen:
        assert f"Use {'░' * len(secret)} for src/app.py" in screen.until(lambda: screen.state.audit.timeline.steps).text
        go_on.set()
        assert "Use [masked] for src/app.py" in screen.until(lambda: screen.state.ready).text
