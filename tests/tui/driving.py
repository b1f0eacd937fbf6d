"""Drives the screen as a reviewer does: keys in, text out."""

import asyncio
from contextlib import contextmanager

from textual import events
from textual.keys import _character_to_key

from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.tui.app import ReplayApp, review_screen


def audit_of(story, repo=None):
    return open_audit(Request((str(story.save()),), repo and repo.path))


class Driver:
    """Each call returns once the screen has caught up."""

    def __init__(self, app, run):
        self.app, self._run = app, run
        self.pilot = None

    def press(self, *keys):
        """Without a pause between them, as from a fast typist."""

        async def send():
            for key in keys:
                character = key if len(key) == 1 else " " if key == "space" else None
                self.app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))
            await self.pilot.pause()
            await self.pilot.pause()

        self._run(send())
        return self

    def answer(self, text):
        return self.press(*text, "enter")

    def go_to(self, number):
        return self.press("g").answer(str(number))

    def click(self, text):
        """On the first place that shows `text`."""
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        self._run(self.pilot.click(offset=(line.index(text), y)))
        return self.press()

    def double_click(self, text):
        """Both clicks arrive before the first is dealt with, as over a slow link."""
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)

        async def send():
            widget, region = self.app.screen.get_widget_at(x := line.index(text), y)
            for _ in range(2):
                click = events.Click(widget, x - region.x, y - region.y, 0, 0, 1, False, False, False)
                widget.post_message(click.stop())

        self._run(send())
        return self.press()

    def resize(self, width, height):
        self._run(self.pilot.resize_terminal(width, height))
        return self.press()

    def until(self, condition):
        async def wait():
            async with asyncio.timeout(60):
                while self.app.is_running and not condition():
                    await asyncio.sleep(0.01)

        self._run(wait())
        return self.press() if self.app.is_running else self

    @property
    def strips(self):
        async def draw():
            return self.app.screen._compositor.render_strips()

        return self._run(draw())

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.strips]

    @property
    def text(self):
        """With runs of spaces as one, so that a test does not depend on the columns."""
        return "\n".join(" ".join(line.split()) for line in self.lines)

    @property
    def cursor_line(self):
        return next(" ".join(line.split()) for line in reversed(self.lines) if "▌" in line)


@contextmanager
def showing(screen, size=(160, 50)):
    app = ReplayApp(screen)
    with asyncio.Runner() as runner:
        driver = Driver(app, runner.run)
        running = app.run_test(size=size)
        driver.pilot = runner.run(running.__aenter__())
        try:
            yield driver
        finally:
            runner.run(running.__aexit__(None, None, None))


@contextmanager
def reviewing(audit, size=(160, 50), *, loaded=True, **options):
    screen = review_screen(audit, **options)
    with showing(screen, size) as driver:
        driver.state, driver.review = screen.state, screen.state.review
        yield driver.until(lambda: screen.state.ready) if loaded else driver
