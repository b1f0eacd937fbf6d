"""A screen that runs commands, and shows what they reply."""

import signal
from collections.abc import Callable
from typing import TypeVar

from textual.app import SuspendNotSupported
from textual.screen import Screen

from replay.parsers.errors import ReplayError
from replay.tui.commands.replies import Ask, Copy, Handover, Reply, Sheet, explain
from replay.tui.drawing.blocks import paragraph
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Span, cells
from replay.tui.screens.sheet import SheetDialog

T = TypeVar("T")


class AnsweringScreen(Screen[T]):
    """Keys have priority and dialogs are awaited, so a key is dealt with before the next is read."""

    def __init__(self, mask: DisplayMask) -> None:
        super().__init__()
        self.mask = mask
        # Shows in the last row until the next key.
        self.status = Span("")

    def redraw(self) -> None:
        """Called after every command."""

    async def attempt(self, command: Callable[[], Reply]) -> None:
        try:
            reply = command()
        except (ReplayError, OSError) as error:
            await self._fail(error)
        else:
            await self.answer(reply)

    async def answer(self, reply: Reply) -> None:
        self.status = Span(self.mask.line(reply) if isinstance(reply, str) else "", "strong")
        if isinstance(reply, Copy):
            self.app.copy_to_clipboard(reply.text)
            self.status = Span(f"Copied {reply.what}, if your terminal allows it (OSC 52).", "strong")
        self.redraw()
        if isinstance(reply, Ask):
            from replay.tui.screens.prompt import PromptDialog

            await self.app.push_screen(PromptDialog(reply, self.mask, self.answer))
        elif isinstance(reply, Sheet):
            await self.app.push_screen(SheetDialog(reply, self.mask, self.attempt))
        elif isinstance(reply, Handover):
            await self.attempt(lambda: self._hand_over(reply))

    def _hand_over(self, handover: Handover) -> Reply:
        # Ctrl-C at a prompt stops the program that asks, and not the review.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            with self.app.suspend():
                print(handover.announcement, flush=True)
                try:
                    return handover.run()
                except (ReplayError, OSError) as error:
                    # One that left this block would leave the screen suspended.
                    failure = error
        except SuspendNotSupported:
            return handover.run()
        finally:
            signal.signal(signal.SIGINT, usual)
        raise failure

    async def _fail(self, error: Exception) -> None:
        text = self.mask.line(explain(error), 1000)
        if cells(text) < self.size.width:
            self.status = Span(text, "bad")
            self.redraw()
        else:
            await self.answer(Sheet("That did not work", [paragraph(Span(text))]))
