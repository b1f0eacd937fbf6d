"""A screen of pages that lead to other pages, and in the end to the review of a session."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding

from replay.history.naming import open_past
from replay.history.sessions import PastSession
from replay.reports.history.sessions import about
from replay.review.remarks import Verdict
from replay.text.sanitising import visible
from replay.tui.app import ReplayApp, review_screen
from replay.tui.drawing.blocks import Block
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span, joined, spread
from replay.tui.history.links import LinkPager
from replay.tui.screens.answering import AnsweringScreen
from replay.tui.screens.review import ReviewScreen
from replay.tui.views.words import VERDICT_ROLES
from replay.tui.widgets.bar import Bar, Hint, MessageBar, hints


class Opening(NamedTuple):
    """Choosing it opens a review."""

    session: PastSession
    # A log or a record.
    source: str
    step_id: str | None = None
    finding_id: str | None = None


class _Level(NamedTuple):
    title: str
    pager: LinkPager


class BrowsingScreen(AnsweringScreen[None]):
    """Each page keeps a pager of its own, so going back finds it as it was left."""

    BINDINGS = [
        Binding("escape,backspace", "back", priority=True),
        Binding("left,h", "left", priority=True),
        Binding("q", "dismiss", priority=True),
    ]

    def __init__(self, title: str, blocks: Sequence[Block], keys: Sequence[Hint] = ()) -> None:
        # The index holds nothing that is not masked.
        super().__init__(DisplayMask(str))
        self._levels = [self._level(title, blocks)]
        self._keys = [Hint("enter", "open"), Hint("j/k", "move"), *keys, Hint("esc", "back", "back")]
        self._bars = Bar(self._header, "band"), MessageBar(self._footer, "card")
        self._reviews: list[ReviewScreen] = []

    def compose(self) -> ComposeResult:
        yield from (self._bars[0], self._levels[0].pager, self._bars[1])

    def show(self) -> None:
        ReplayApp(self).show()
        for line in (line for review in self._reviews for line in review.state.parting):
            print(visible(line))

    def redraw(self) -> None:
        for bar in self._bars:
            bar.redraw()

    async def choose(self, target: object) -> None:
        assert isinstance(target, Opening)
        await self.attempt(partial(self._review, target))

    async def descend(self, title: str, blocks: Sequence[Block]) -> None:
        self._levels[-1].pager.display = False
        self._levels.append(self._level(title, blocks))
        await self.mount(self._levels[-1].pager, before=self._bars[1])
        await self._arrive()

    def replace_page(self, title: str, blocks: Sequence[Block]) -> None:
        self._levels[-1] = self._levels[-1]._replace(title=title)
        self._levels[-1].pager.show(blocks)

    async def action_left(self) -> None:
        """Past the first link it goes back a page. One press too many must not quit."""
        if not self._levels[-1].pager.move_along(-1) and len(self._levels) > 1:
            await self.action_back()

    async def action_back(self) -> None:
        if len(self._levels) == 1:
            self.dismiss()
            return
        await self._levels.pop().pager.remove()
        await self._arrive()

    async def _arrive(self) -> None:
        self._levels[-1].pager.display = True
        self.set_focus(self._levels[-1].pager)
        await self.answer(None)

    def _level(self, title: str, blocks: Sequence[Block]) -> _Level:
        return _Level(title, LinkPager(blocks, chosen=self.choose, moved=self._clear_status))

    def _clear_status(self, target: object) -> None:
        self.status = Span("")
        self.redraw()

    def _review(self, opening: Opening) -> None:
        audit = open_past(opening.session, opening.source)
        self._reviews.append(review_screen(audit, at=opening.step_id, at_finding=opening.finding_id))
        self.app.push_screen(self._reviews[-1])

    def _header(self, width: int) -> Row:
        return [Span(" "), *joined(([Span(level.title, "strong")] for level in self._levels), " › ")]

    def _footer(self, width: int) -> Row:
        return (
            [Span(" "), self.status] if self.status.text else hints(self._keys, width, [Hint("q", "quit", "dismiss")])
        )


def session_rows(session: PastSession, width: int, lead: Sequence[Span] = ()) -> list[Row]:
    last = session.sign_off
    verdict = [Span(last.label, VERDICT_ROLES[Verdict(last.verdict)])] if last else []
    title = spread([*lead, Span(session.task or "(no prompt)", "strong")], verdict, width)
    return [title, [Span(f"  {about(session._replace(sign_offs=()))}", "muted")]]
