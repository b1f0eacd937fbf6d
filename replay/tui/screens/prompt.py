"""A dialog that asks for text."""

import asyncio
from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import TextArea

from replay.parsers.errors import ReplayError
from replay.text.sanitising import visible
from replay.tui.commands.editor import edit_text
from replay.tui.commands.replies import Ask, Reply, explain
from replay.tui.drawing.blocks import paragraph
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span
from replay.tui.widgets.bar import Bar, Hint, MessageBar, hints
from replay.tui.widgets.pager import Pager


class _Field(TextArea):
    def watch_has_focus(self, _has_focus: bool) -> None:
        """It looks the same either way, and restyling it would hold up the answer."""


class PromptDialog(ModalScreen[None]):
    """If the text is refused, or cannot be saved, the dialog stays open and says why."""

    BINDINGS = [
        Binding("enter", "submit", priority=True),
        Binding("ctrl+j,shift+enter", "new_line", priority=True),
        Binding("ctrl+g", "editor", priority=True),
        Binding("escape", "cancel", priority=True),
    ]

    def __init__(self, ask: Ask, mask: DisplayMask, answer: Callable[[Reply], Awaitable[None]]) -> None:
        super().__init__()
        self._ask, self._mask, self._answer = ask, mask, answer
        self._area = _Field(visible(ask.text), compact=True, highlight_cursor_line=False, placeholder=ask.hint)
        self._area.cursor_blink = False
        self._problem = Pager(id="problem")
        self._problem.can_focus = self._problem.display = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield MessageBar(lambda _: [Span(f" {self._mask.line(self._ask.title)}", "strong")], id="title")
            yield self._area
            yield self._problem
            yield Bar(self._keys, id="keys")

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)
        self.set_focus(self._area)
        if self._ask.problem:
            self._complain(self._ask.problem)

    async def action_submit(self) -> None:
        await self._catch_up()
        try:
            reply = self._ask.then(self._area.text)
        except ReplayError as error:
            self._complain(explain(error))
        else:
            self.app.pop_screen()
            await self._answer(reply)

    async def action_new_line(self) -> None:
        await self._catch_up()
        if self._ask.long:
            self._area.insert("\n")

    async def action_editor(self) -> None:
        await self._catch_up()
        if self._ask.long:
            self.app.pop_screen()
            await self._answer(edit_text(self._ask._replace(text=self._area.text, problem="")))

    async def action_cancel(self) -> None:
        self.app.pop_screen()
        await self._answer(self._ask.back_to)

    def _complain(self, problem: str) -> None:
        self._problem.show([paragraph(Span(self._mask.line(problem, 1000), "bad"))])
        self._problem.display = True
        self._problem.refresh(layout=True)

    async def _catch_up(self) -> None:
        """Keys that were typed just before may still be in the text area's queue."""
        done = asyncio.Event()
        self._area.call_later(done.set)
        await done.wait()

    def _keys(self, width: int) -> Row:
        wanted = [Hint("enter", "done", "submit")]
        if self._ask.long:
            wanted += [Hint("ctrl+j", "new line"), Hint("ctrl+g", "editor", "editor")]
        if self._ask.text:
            wanted.append(Hint("ctrl+u", "clear"))
        return hints(wanted, width, [Hint("esc", "cancel", "cancel")])
