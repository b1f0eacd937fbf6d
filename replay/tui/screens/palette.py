"""Textual's command palette, made safe for a repeated key and a tiny terminal."""

from textual import events
from textual.command import CommandList, CommandPalette
from textual.message import Message
from textual.widgets import Input, OptionList


class Palette(CommandPalette):
    async def _on_message(self, message: Message) -> None:
        # A second Enter that was already queued would close the screen beneath.
        is_choice = isinstance(message, Input.Submitted | OptionList.OptionSelected | events.Click)
        if self.app.screen is self or not is_choice:
            await super()._on_message(message)

    def _action_command_list(self, action: str) -> None:
        # Paging fails in a list that has no room for a row.
        if not action.startswith("page_") or self.query_one(CommandList).scrollable_content_region.height:
            super()._action_command_list(action)
