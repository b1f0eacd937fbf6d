"""The live pane. It runs commands and keeps time; what it shows is decided by the Post and the views."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message

from replay.live.watch import Watch
from replay.parsers.errors import ReplayError
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.text.masking import Masker
from replay.text.sanitising import visible
from replay.themes.switching import Themes
from replay.tui.app import ReplayApp, review_screen
from replay.tui.commands.replies import Reply, explain
from replay.tui.drawing.blocks import Place
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span
from replay.tui.live import views
from replay.tui.live.brief import brief_blocks
from replay.tui.live.commands import COMMANDS
from replay.tui.live.post import Post
from replay.tui.screens.answering import AnsweringScreen
from replay.tui.state.review_state import ReviewState
from replay.tui.views.steps import steps_page
from replay.tui.widgets.bar import Bar, MessageBar
from replay.tui.widgets.pager import EDGES, Pager

_BY_KEY = {key: command for command in COMMANDS for key in command.keys.split()}
# Redrawing the elapsed time is most of what an idle pane costs.
_CLOCK_SECONDS = 5
# The header, the steps' title, what is running, and the footer.
_BARS = 4
_FEWEST_STEPS = 3
_FEWEST_DETAIL_ROWS = 5


class LiveScreen(AnsweringScreen[None]):
    AUTO_FOCUS = "#steps"
    BINDINGS = [Binding(key, f"command({key!r})", priority=True) for key in _BY_KEY]

    class Changed(Message):
        """From the watch's threads."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, LiveScreen.Changed)

    def __init__(self, post: Post, reviewers: tuple[str, ...] = (), key: Path | None = None) -> None:
        super().__init__(DisplayMask(Masker().mask))
        self.post, self._reviewers, self._key = post, reviewers, key
        # Lines to print once the screen has closed.
        self.parting: list[str] = []
        self._pinned = Pager(menu=True, moved=self._hold, chosen=self._open, id="pinned")
        self._steps = Pager(menu=True, moved=self._select, id="steps")
        self._brief = Pager(moved=self._pause_on, id="brief")
        self._detail = Pager(id="detail")
        self._pinned.can_focus = self._brief.can_focus = self._detail.can_focus = False
        self._now = Bar(partial(views.now_row, post), id="now")
        self._detailed: tuple[object, object] = (None, None)

    def compose(self) -> ComposeResult:
        post = self.post
        yield Bar(partial(views.header_row, post), "band")
        yield Bar(partial(views.pinned_title, post), id="pinned-title")
        yield self._pinned
        yield self._brief
        yield Bar(partial(views.steps_title, post), id="steps-title")
        yield self._steps
        yield Bar(partial(views.detail_title, post), id="detail-title")
        yield self._detail
        yield self._now
        yield MessageBar(self._footer, "card")

    def on_mount(self) -> None:
        self._bars, self._themes = list(self.query(Bar)), Themes(self.app)
        self.set_interval(_CLOCK_SECONDS, self._now.redraw)
        self.post.watch.start(lambda: self.post_message(self.Changed()))
        self.redraw()

    def on_resize(self) -> None:
        self._draw()

    def on_unmount(self) -> None:
        self.post.watch.stop()

    def on_live_screen_changed(self) -> None:
        watch = self.post.watch
        if watch.error:
            raise watch.error
        try:
            if self.post.update():
                self.app.bell()
                self.status = Span("")  # "Nothing left" is no longer true
        except ReplayError as error:
            self.status = Span(self.mask.line(explain(error)), "bad")
        self._draw()
        self.call_after_refresh(watch.drawn.set)

    def redraw(self) -> None:
        self.post.revise()
        self._draw()

    async def action_command(self, key: str) -> None:
        run = _BY_KEY[key].run
        await (self.run_action(run) if isinstance(run, str) else self.attempt(partial(run, self.post)))

    def action_scroll_detail(self, direction: int) -> None:
        self._detail.scroll_rows(direction * max(1, self._detail.size.height // 2))

    async def action_next_theme(self) -> None:
        await self.answer(f"Theme: {self._themes.next()}.")

    def action_leave(self) -> None:
        self.dismiss()

    async def action_audit(self) -> None:
        await self.attempt(self._open_audit)

    def _open_audit(self) -> Reply:
        post = self.post
        if not (post.watch.follower and post.state):
            return "There is nothing to audit yet."
        at = post.state.step.id if post.paused_at is not None and post.state.step else None
        screen = review_screen(post.watch.follower.audit_to_sign(), reviewers=self._reviewers, key=self._key, at=at)

        def back(_: None) -> None:
            self.parting += screen.state.parting
            if post.state:
                post.state.review.refresh()
            self.status = Span(self.mask.line(explain(screen.failure)) if screen.failure else "", "bad")
            self.redraw()

        screen.gives_way = True
        self.app.push_screen(screen, back)
        return None

    def _draw(self) -> None:
        post, state = self.post, self.post.state
        modes = {"waiting": not state, "following": state and post.paused_at is None, "unpinned": not post.pinned}
        for name, holds in modes.items():
            self.set_class(bool(holds), name)
        if state:
            self.mask.hide = state.audit.mask
            page = steps_page(state)
            self._steps.update(page.blocks)
            if page.place and page.place != self._steps.cursor:
                self._steps.point_at(page.place)
            pinned_rows = views.pinned_height(post, self.size.height // 4)
            self._pinned.styles.height = pinned_rows
            self._draw_brief(state, self.size.height - _BARS - (pinned_rows + 1 if pinned_rows else 0))
            self._pinned.update(views.pinned_blocks(post))
            self._pinned.point_at(Place(0, post.pinned.index(post.in_hand) if post.in_hand else 0))
            self.set_focus(self._steps, scroll_visible=False)
        self._draw_detail()
        for bar in self._bars:
            bar.redraw()

    def _draw_brief(self, state: ReviewState, rows: int) -> None:
        """`rows` is for the brief and the steps. What a short session leaves of them shows its latest edit."""
        steps = len(state.audit.timeline.steps)
        for_steps = min(steps, max(_FEWEST_STEPS, rows // 4))
        blocks = brief_blocks(self.post.brief, state.mask, self.size.width - EDGES, rows - for_steps)
        self._brief.styles.height = min(len(blocks), max(0, rows - 1))
        self._brief.update(blocks)
        is_roomy = self.post.paused_at is None and rows - len(blocks) - steps >= _FEWEST_DETAIL_ROWS
        self._steps.styles.height = steps if is_roomy else "1fr"
        self.set_class(is_roomy, "roomy")

    def _draw_detail(self) -> None:
        post, step = self.post, self.post.step_in_detail
        if self.has_class("following") and not self.has_class("roomy"):
            return
        subject = (step.id if step else None, post.paused_at is None)
        shown = (post.state, post.state.revision, getattr(step, "answered", None)) if post.state else object()
        if (subject, shown) != self._detailed:
            (self._detail.update if subject == self._detailed[0] else self._detail.show)(views.detail_blocks(post))
            self._detailed = subject, shown

    def _select(self, step: object) -> None:
        if isinstance(step, Step):
            self.post.select(step)
            self.status = Span("")
            self._draw()

    def _pause_on(self, step: object) -> None:
        if isinstance(step, Step):
            self.post.pause_on(step)
            self._draw()

    def _hold(self, finding: object) -> None:
        if isinstance(finding, Finding):
            self.post.in_hand = finding

    async def _open(self, finding: object) -> None:
        if isinstance(finding, Finding):
            await self.attempt(partial(self.post.open, finding))

    def _footer(self, width: int) -> Row:
        return [Span(" "), self.status] if self.status.text else views.footer_row(self.post, width)


def follow(watch: Watch, *, reviewers: tuple[str, ...], key: Path | None, bell: str | None) -> None:
    screen = LiveScreen(Post(watch, reviewers, bell), reviewers, key)
    try:
        ReplayApp(screen).show()
    finally:
        watch.stop()
    for line in screen.parting:
        print(visible(line))
