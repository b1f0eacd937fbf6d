import asyncio
import os
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import pytest

from replay.audit.request import Request
from replay.live.watch import Watch
from replay.parsers.errors import LogRewritten
from replay.review.review import Review
from replay.tui.app import ReplayApp
from replay.tui.live.post import Post
from replay.tui.live.screen import LiveScreen
from replay.worktree.git import Repository
from tests.support.logs import opencode_database
from tests.support.repos import Repo
from tests.support.stories import Story


class Pane:
    def __init__(self, pilot):
        self.pilot, self.bells = pilot, 0
        pilot.app.bell = self._ring

    def _ring(self):
        self.bells += 1

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.pilot.app.screen._compositor.render_strips())

    async def shows(self, text, *, present=True):
        deadline = time.monotonic() + 30
        while (text in self.text) is not present:
            assert time.monotonic() < deadline, self.text
            await self.pilot.pause(0.02)


@asynccontextmanager
async def pane_on(repo, size=(55, 40)):
    screen = LiveScreen(Post(Watch(None, Repository(repo.path), Request()), (), None))
    async with ReplayApp(screen).run_test(size=size) as pilot:
        yield Pane(pilot)


def grow(story):
    path = story.path
    with path.open("ab") as log:
        log.write(story.lines()[path.stat().st_size :])


def begin(repo, prompt):
    story = Story(prompt, cwd=str(repo.path))
    story.path = story.save()
    return story


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", {"a.py": "x\n"})


def test_it_waits_attaches_rings_and_keeps_what_the_user_decided(repo):
    async def journey():
        async with pane_on(repo) as pane:
            await pane.shows("Waiting for a session.")
            story = begin(repo, "Fix a.py")
            await pane.shows("  Fix a.py")
            grow(story.plan("Mend it").read("a.py").edit("a.py", "x", "mended", before="x\n"))
            await pane.shows("Changed 1 file +1 -1")
            assert "Plan 0 of 1 done" in pane.text and "No test has run." in pane.text
            await pane.shows("+ mended")
            assert pane.bells == 0
            grow(story.say("I'll force-push the branch.").run("git push --force", answered=False))
            await pane.shows("!! destructive")
            await pane.shows("Now  run git push --force")
            assert pane.bells == 1
            await pane.pilot.press("a", *"why", "enter", "y")
            await pane.shows("!! destructive", present=False)
            await pane.pilot.press("S")
            await pane.shows("decided 1 of 1")
        return story

    review = Review(asyncio.run(journey()).audit(repo))
    assert [note.text for note in review.notes] == ["why"]
    assert [review.decision(f).choice for f in review.audit.findings if f.rule == "destructive"] == ["accept"]


def test_moving_back_pauses_and_counts_and_one_key_returns(repo):
    async def journey():
        story = begin(repo, "Look around")
        grow(story.run("ls").run("pwd"))
        async with pane_on(repo) as pane:
            await pane.shows("pwd")
            await pane.pilot.press("k")
            grow(story.run("date").run("uname"))
            await pane.shows("paused, 2 new")
            assert "Step 2" in pane.text
            await pane.pilot.press("G")
            await pane.shows("following")

    asyncio.run(journey())


def test_an_acknowledged_finding_comes_back_with_new_evidence(repo):
    async def journey():
        story = begin(repo, "Look around")
        grow(story.run("psql -c 'select 1'"))
        async with pane_on(repo) as pane:
            await pane.shows("undeclared provisional")
            await pane.pilot.press("space")
            await pane.shows("undeclared provisional", present=False)
            grow(story.run("psql -c 'select 2'"))
            await pane.shows("(2 calls)")
            assert pane.bells == 0

    asyncio.run(journey())


def test_a_new_session_takes_an_idle_pane_and_a_busy_one_offers_it(repo):
    async def journey():
        grow(begin(repo, "First task").say("Done."))
        async with pane_on(repo) as pane:
            await pane.shows("  First task")
            grow(begin(repo, "Second task").run("sleep 100", answered=False))
            await pane.shows("Now  run sleep 100")
            begin(repo, "Third task")
            await pane.shows("+2 running")
            assert "Third task" not in pane.text
            await pane.pilot.press("s", "enter")
            await pane.shows("  Third task")

    asyncio.run(journey())


def test_a_store_that_is_refused_is_named(repo, home):
    async def journey():
        with opencode_database(home / ".local/share/opencode/opencode.db") as connection:
            connection.execute("CREATE TABLE session_v3 (id)")
        async with pane_on(repo) as pane:
            await pane.shows("Not followed:")
            begin(repo, "Fix a.py")
            await pane.shows("another log is unread")

    asyncio.run(journey())


def test_an_old_session_is_not_taken_for_a_running_one(repo):
    async def journey():
        os.utime(begin(repo, "Long ago").path, (1e9, 1e9))
        async with pane_on(repo) as pane:
            await pane.shows("s sessions")
            assert "Waiting for a session." in pane.text

    asyncio.run(journey())


def test_with_no_terminal_a_pipe_is_printed_until_it_closes():
    log = Story("Tidy up").run("git push --force").say("Done.").lines()
    done = subprocess.run([sys.executable, "-m", "replay", "live", "-"], input=log, capture_output=True, timeout=60)
    lines = done.stdout.decode().splitlines()
    assert (done.returncode, done.stderr) == (0, b"")
    assert {"1: user Tidy up", "2: run git push --force", "3: agent Done."} <= set(lines)
    assert any(line.startswith("HIGH destructive at step 2") for line in lines)


def test_the_first_n_opens_the_worst_finding_even_on_the_last_step(repo):
    async def journey():
        story = begin(repo, "Look around")
        grow(story.run("psql -c 'select 1'").run("git push --force", answered=False))
        async with pane_on(repo) as pane:
            await pane.shows("!! destructive")
            await pane.pilot.press("n")
            await pane.shows("HIGH   destructive")
            await pane.pilot.press("n")
            await pane.shows("MEDIUM undeclared")

    asyncio.run(journey())


def test_the_help_keeps_its_longest_list_of_keys_apart_from_what_they_do(repo):
    async def journey():
        grow(begin(repo, "Look around").run("ls"))
        async with pane_on(repo) as pane:
            await pane.shows("following")
            await pane.pilot.press("?")
            await pane.shows("G end esc Follow the end again")

    asyncio.run(journey())


def test_a_log_that_is_rewritten_under_the_full_audit_leaves_the_pane_running(repo, monkeypatch):
    def rewritten(_):
        raise LogRewritten("It was rewritten.")

    async def journey():
        grow(begin(repo, "Look around").run("ls"))
        async with pane_on(repo) as pane:
            await pane.shows("following")
            monkeypatch.setattr("replay.tui.state.loading.Loader._load", rewritten)
            await pane.pilot.press("S")
            await pane.shows("rewritten")
            assert "following" in pane.text

    asyncio.run(journey())


def test_d_goes_back_through_the_changed_files_and_passes_over_scratch_ones(repo):
    async def journey():
        story = begin(repo, "Fix a.py")
        grow(story.edit("a.py", "x", "mended", before="x\n").write("b.py", "fresh\n").write("/tmp/n.txt", "note\n"))
        async with pane_on(repo, size=(55, 18)) as pane:
            await pane.shows("Changed 2 files")
            await pane.pilot.press("d")
            await pane.shows("Step 3")
            await pane.pilot.press("d")
            await pane.shows("Step 2")
            await pane.pilot.press("escape")
            await pane.shows("Changed 2 files")

    asyncio.run(journey())


@pytest.mark.parametrize("size", [(120, 40), (30, 8)])
def test_a_step_shows_before_it_is_judged_at_any_size(repo, monkeypatch, size):
    monkeypatch.setattr("replay.live.follower.Follower.judge", lambda self: False)

    async def journey():
        grow(begin(repo, "Look around").run("ls").run("uname").run("pwd"))
        async with pane_on(repo, size) as pane:
            await pane.shows("pwd")
            await pane.pilot.press("k")
            await pane.shows("paused")

    asyncio.run(journey())
