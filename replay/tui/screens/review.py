"""The review screen. It runs commands and keeps time; what it shows is decided by the ReviewState and the views."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from textual import events
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingsMap
from textual.message import Message
from textual.timer import Timer

from replay.parsers.errors import ReplayError
from replay.session.steps import Step
from replay.themes.switching import Themes
from replay.tui.commands import moving
from replay.tui.commands.following import follow
from replay.tui.commands.keymap import COMMANDS, Command
from replay.tui.commands.replies import explain
from replay.tui.drawing.spans import Row, Span, spread, width_of
from replay.tui.screens.answering import AnsweringScreen
from replay.tui.screens.panes import Panes
from replay.tui.state import opening
from replay.tui.state.keys import key_label
from replay.tui.state.loading import Loader
from replay.tui.state.review_state import ReviewState, Scope, Tab
from replay.tui.views.bars import Header, position_row
from replay.tui.views.footer import footer_row
from replay.tui.views.scrubber import Scrubber
from replay.tui.widgets.bar import Bar, MessageBar
from replay.tui.widgets.pager import Pager

_PROGRESS_SECONDS = 0.1
_REST_SECONDS = 0.15
_KEYS_SHOWN = 3


class ReviewScreen(AnsweringScreen[None]):
    """Loads the state's audit. `at` and `at_finding` are the ids of what to open on. Quitting dismisses it."""

    AUTO_FOCUS = None
    BLANK = True

    class Progressed(Message):
        """From the loader's thread."""

    def __init__(self, state: ReviewState, at: str | None = None, at_finding: str | None = None) -> None:
        super().__init__(state.mask)
        self.state, self._at, self._at_finding = state, at, at_finding
        keys = ((name, "comma" if key == "," else key) for name, own in state.keys.by_command.items() for key in own)
        self._bindings = BindingsMap(Binding(key, f"command({name!r})", priority=True) for name, key in keys)
        self._loader = Loader(
            state.audit, partial(opening.prepare, state), lambda: self.post_message(self.Progressed())
        )
        self._panes = Panes(state, self._moved, self._chosen)
        self._header, self._scrubber = Header(state), Scrubber(state)
        self._position_bar = Bar(self._position, id="position", drag=True)
        self._bars: list[Bar] = []
        self._alarms: dict[str, Timer] = {}
        self._saved: Step | None = None
        self._pressed: list[str] = []
        # Set by a screen beneath. A log that cannot be loaded then closes this one only, and leaves its `failure`.
        self.gives_way = False
        self.failure: ReplayError | None = None

    def compose(self) -> ComposeResult:
        yield Bar(self._header.row, "band", id="header")
        yield self._panes
        yield self._position_bar
        yield MessageBar(self._footer, "card", id="footer")

    def on_mount(self) -> None:
        self._bars = list(self.query(Bar))
        self._themes = Themes(self.app)
        self._loader.start()
        self.redraw()

    def on_unmount(self) -> None:
        self._loader.stop()
        if self.state.consultation:
            self.state.consultation.cancel()

    def on_resize(self) -> None:
        self.redraw()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        """A click moves the focus before the state knows."""
        if self.state.has_list and self.state.in_detail != (in_detail := self.focused is self._panes.detail):
            self.state.in_detail = in_detail
            self.redraw()

    def on_review_screen_progressed(self) -> None:
        if self._loader.error and self.gives_way and isinstance(self._loader.error, ReplayError):
            self.failure = self._loader.error
            self.pop_until_active()
            self.dismiss()
            return
        if self._loader.error:
            raise self._loader.error
        if not self._loader.done:
            self._after("progress", _PROGRESS_SECONDS, self.on_review_screen_progressed)
        elif not self.state.ready:
            opening.begin(self.state, self.state.audit.timeline.by_id.get(self._at or ""), self._at_finding)
            self._saved = self.state.step
            if self.state.asking:
                self.call_after_refresh(self.action_command, "second-opinion")
        self.redraw()
        self._panes.list.call_after_refresh(self._loader.drawn.set)

    def redraw(self) -> None:
        state, panes = self.state, self._panes
        self._themes.present(state.presenting)
        panes.lay_out(self.app.size)
        self._position_bar.display = not state.ready or state.has_step
        state.pointed = None
        panes.redraw()
        self.set_focus(self._pane, scroll_visible=False)
        self._take_pointer()
        # The list of files follows the cursor in the diff, which only now is known.
        if state.is_on_code:
            panes.redraw()
        for bar in self._bars:
            bar.redraw()
        self._after("rest", _REST_SECONDS, self._rest)
        if state.outline.searching:
            self._after("search", 0.001, self._search_on)
        if state.consultation and "opinion" not in self._alarms:
            self._after("opinion", _PROGRESS_SECONDS, partial(self._hear, state.consultation.progress))
        if state.playing and "play" not in self._alarms:
            self._after("play", 1 / state.speed, self._play_on)

    def palette(self) -> Iterator[SystemCommand]:
        for name, command in COMMANDS.items():
            if name != "escape" and not str(command.run).startswith("in_pane"):
                title = f"{command.title}  ({self.state.keys[name]})"
                yield SystemCommand(title, "", partial(self._run, command))

    def key_shown(self, key: str) -> None:
        """For those who watch a shared screen."""
        if self.state.presenting:
            self._pressed = [*self._pressed, key_label(key)][-_KEYS_SHOWN:]
            self._bars[-1].redraw()

    async def action_command(self, name: str) -> None:
        await self._run(COMMANDS[name])

    async def action_in_pane(self, action: str) -> None:
        await self._pane.run_action(action)

    async def action_tab(self, tab: str) -> None:
        await self.attempt(partial(self.state.open_tab, Tab(tab)))

    async def action_scope(self, scope: str) -> None:
        self.state.scope = Scope(scope)
        await self.answer(None)

    async def action_go_to(self, number: int) -> None:
        await self.attempt(partial(self.state.show_step, self.state.audit.timeline.step(number)))

    def action_scroll_detail(self, direction: int) -> None:
        self._panes.detail.scroll_rows(direction * max(1, self._panes.detail.size.height // 3))

    async def action_next_theme(self) -> None:
        await self.answer(f"Theme: {self._themes.next()}.")

    async def action_leave(self) -> None:
        await self.attempt(self._save_position)
        self.dismiss()

    @property
    def _pane(self) -> Pager:
        """The one that the keys move."""
        return self._panes.detail if self.state.in_detail or not self.state.has_list else self._panes.list

    def _take_pointer(self) -> None:
        self._panes.take_pointer(has_focus=self._pane is self._panes.detail)

    async def _run(self, command: Command) -> None:
        self._take_pointer()
        if isinstance(command.run, str):
            await self.run_action(command.run)
        elif command.early or self.state.ready:
            await self.attempt(partial(command.run, self.state))
        else:
            await self.answer("That has to wait until the log has loaded.")

    def _moved(self) -> None:
        self.status = Span("")
        self.redraw()

    async def _chosen(self, target: object) -> None:
        if self.focused is self._panes.list:
            self.state.in_detail = True
            await self.answer(None)
        elif self.state.ready or isinstance(target, Step):
            await self.attempt(partial(follow, self.state, target))

    def _after(self, name: str, seconds: float, callback: Callable[[], object]) -> None:
        """Replaces any timer of that name."""
        if name in self._alarms:
            self._alarms[name].stop()
        self._alarms[name] = self.set_timer(seconds, callback)

    async def _play_on(self) -> None:
        del self._alarms["play"]
        self.state.playing = self.state.playing and self.is_active
        if self.state.playing:
            await self.attempt(partial(moving.play_on, self.state))

    async def _hear(self, progress: tuple[int, int]) -> None:
        """Takes in a second opinion's answers. `progress` is as it was last drawn."""
        from replay.tui.commands.consulting import catch_up

        consultation = self.state.consultation
        # Under a dialog the brief must hold still, as the dialog may be about the line at the cursor.
        if consultation and (not self.is_active or (consultation.is_running and consultation.progress == progress)):
            self._after("opinion", _PROGRESS_SECONDS, partial(self._hear, progress))
            return
        del self._alarms["opinion"]
        if consultation:
            await self.attempt(partial(catch_up, self.state))

    def _search_on(self) -> None:
        self.state.outline.search_on()
        self.redraw()

    def _rest(self) -> None:
        """What is too slow for every key."""
        if self.state.ready and self.state.step and self.state.has_step:
            self.run_worker(self._settle(self.state.step), exclusive=True)

    async def _settle(self, step: Step) -> None:
        try:
            self._save_position()
            await asyncio.to_thread(self.state.look_into, step)
            self._panes.redraw()
        except ReplayError as error:
            self.status = Span(self.mask.line(explain(error)), "bad")
            self._bars[-1].redraw()

    def _save_position(self) -> None:
        if self.state.ready and self.state.step and self.state.step is not self._saved:
            self._saved = self.state.step
            self.state.review.save_position(self.state.step)

    def _position(self, width: int) -> Row:
        loading = None if self.state.ready else self.state.audit.progress if self._loader.reading else 1.0
        return position_row(self.state, self._scrubber, loading, width)

    def _footer(self, width: int) -> Row:
        pressed = self._pressed if self.state.presenting else []
        keys = [span for key in pressed for span in (Span(f" {key} ", "badge"), Span(" "))]
        room = width - sum(len(span.text) for span in keys) - bool(keys)
        row = footer_row(self.state, self.status, room)
        return spread(row, keys, width) if width_of(row) <= room else row
