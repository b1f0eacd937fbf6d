"""A dialog with a page to read, or a menu."""

from collections.abc import Awaitable, Callable
from string import ascii_letters

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen

from replay.tui.commands.replies import Option, Reply, Sheet
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span
from replay.tui.widgets.bar import Bar, Hint, MessageBar, hints
from replay.tui.widgets.pager import Pager


class SheetDialog(ModalScreen[None]):
    BINDINGS = [
        Binding("escape,q", "close", priority=True),
        *(Binding(key, f"option({key!r})", priority=True) for key in ascii_letters + "!"),
    ]

    def __init__(
        self, sheet: Sheet, mask: DisplayMask, attempt: Callable[[Callable[[], Reply]], Awaitable[None]]
    ) -> None:
        super().__init__(classes="menu" if sheet.is_menu else "")
        self._sheet, self._mask, self._attempt = sheet, mask, attempt
        self._pager = Pager(menu=sheet.is_menu, chosen=self._choose)
        self._pager.show(sheet.blocks, sheet.top)
        if sheet.cursor:
            self._pager.point_at(sheet.cursor)
        self._options = {option.key: option for option in sheet.options}

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield MessageBar(lambda _: [Span(f" {self._mask.line(self._sheet.title)}", "strong")], id="title")
            yield self._pager
            yield Bar(self._keys, id="keys")

    def on_mount(self) -> None:
        self.set_focus(self._pager)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "option" or parameters[0] in self._options

    def action_close(self) -> None:
        self.app.pop_screen()

    async def action_option(self, key: str) -> None:
        await self._choose(self._options[key])

    async def _choose(self, target: object) -> None:
        if isinstance(target, Option):
            sheet, pager = self._sheet, self._pager
            sheet.top, sheet.cursor, sheet.pointed = pager.viewport.top.place, pager.cursor, pager.target
            self.app.pop_screen()
            await self._attempt(target.then)

    def _keys(self, width: int) -> Row:
        sheet = self._sheet
        own = [Hint(option.key, option.label, f"option({option.key!r})") for option in sheet.options]
        wanted = [Hint("enter", "choose")] if sheet.is_menu else own
        return hints(wanted, width, [Hint("esc", "close", "close")])
