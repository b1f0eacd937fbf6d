"""Choosing one of a repository's sessions."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from replay.reports.session_list import SessionRow
from replay.text.wording import count_of
from replay.tui.commands.replies import Ask
from replay.tui.drawing.blocks import Each, remark
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span, joined, spread
from replay.tui.screens.answering import AnsweringScreen
from replay.tui.views.words import VERDICT_ROLES
from replay.tui.widgets.bar import Bar, Hint, hints
from replay.tui.widgets.pager import Pager

_KEYS = [Hint("enter", "review"), Hint("j/k", "move"), Hint("/", "search", "search"), Hint("q", "quit", "dismiss")]


class PickerScreen(AnsweringScreen[SessionRow | None]):
    BINDINGS = [
        Binding("escape", "escape", priority=True),
        Binding("q", "dismiss", priority=True),
        Binding("/", "search", priority=True),
    ]

    def __init__(self, rows: Sequence[SessionRow]) -> None:
        super().__init__(DisplayMask(str))
        self._rows = rows
        self._typed = ""
        self._pager = Pager([Each(rows, _session_rows)], menu=True, chosen=self._choose)

    def compose(self) -> ComposeResult:
        count = [Span(f"{count_of(len(self._rows), 'session')} ", "muted")]
        yield Bar(lambda width: spread([Span(" Choose a session to review", "strong")], count, width), "band")
        yield self._pager
        yield Bar(partial(hints, _KEYS), "card")

    async def action_search(self) -> None:
        await self.answer(Ask("Search the sessions", self._search, self._typed, "task, branch, agent or id"))

    def action_escape(self) -> None:
        if self._typed:
            self._search("")
        else:
            self.dismiss(None)

    def _search(self, typed: str) -> None:
        self._typed = typed.strip()
        words = self._pager.marked = typed.lower().split()
        rows = [row for row in self._rows if all(word in " ".join(row[:6]).lower() for word in words)]
        self._pager.show([Each(rows, _session_rows) if rows else remark("No session matches. Esc shows them all.")])

    async def _choose(self, row: object) -> None:
        assert isinstance(row, SessionRow)
        self.dismiss(row)


def _session_rows(row: SessionRow, width: int) -> list[Row]:
    verdict = [Span(row.sign_off, VERDICT_ROLES[row.verdict])] if row.verdict else []
    about = joined([Span(text, "muted")] for text in (row.time, row.agent, row.branch, row.id) if text)
    return [spread([Span(row.task or "(no prompt)", "strong")], verdict, width), [Span("  "), *about]]
