"""The list and the detail, kept in step with a ReviewState."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container

from replay.tui.state.review_state import ReviewState, Scope, Tab
from replay.tui.views.bars import detail_row, tabs_row
from replay.tui.views.changes import Changes
from replay.tui.views.panes import detail_page, list_page
from replay.tui.widgets.bar import Bar
from replay.tui.widgets.pager import Pager
from replay.tui.widgets.painting import Box, Divider

_SIDE_BY_SIDE_FROM = 100


class Panes(Container):
    BLANK = True

    def __init__(
        self, state: ReviewState, moved: Callable[[], object], chosen: Callable[[object], Awaitable[None]]
    ) -> None:
        super().__init__()
        self._state, self._changes, self._moved = state, Changes(state), moved
        self.list = Pager(menu=True, moved=self._select, chosen=chosen, id="list")
        self.detail = Pager(moved=lambda _: moved(), chosen=chosen, id="detail")
        # What each pane shows, and how fresh it is. New content for the same page keeps its scroll position.
        self._listed: tuple[object, object] = (None, None)
        self._detailed: tuple[object, object] = (None, None)
        self._pointed_at: object = None

    def compose(self) -> ComposeResult:
        with Box(id="first"):
            yield Bar(partial(tabs_row, self._state), "card", id="tabs")
            yield self.list
            yield Divider()
        with Box(id="second"):
            yield Bar(partial(detail_row, self._state), "card", id="scopes")
            yield self.detail

    def lay_out(self, width: int) -> None:
        state = self._state
        alone = state.zoomed or state.presenting or not state.has_list
        state.stacked = width < _SIDE_BY_SIDE_FROM and not alone
        classes = {
            "stacked": width < _SIDE_BY_SIDE_FROM or state.tab is Tab.LEDGER or alone,
            "only-list": alone and state.has_list and not state.in_detail,
            "only-detail": alone and (state.in_detail or not state.has_list),
            "ledger": state.tab is Tab.LEDGER,
            "in-detail": state.in_detail,
            "summary": state.tab is Tab.SUMMARY and state.scope is Scope.OWN,
            "tour": state.tab is Tab.TOUR,
        }
        if (wanted := {name for name, holds in classes.items() if holds}) != self.classes:
            self.set_classes(wanted)

    def redraw(self) -> None:
        self.list.marked = self.detail.marked = self._state.query.words
        self._redraw_list()
        self._redraw_detail()

    def _select(self, subject: object) -> None:
        self._state.select(subject)
        self._state.playing, self._pointed_at = False, subject
        self._moved()

    def _redraw_list(self) -> None:
        state = self._state
        rows = state.outline.rows
        shown = (state.tab, (state.revision, state.stacked, id(rows), len(rows), state.outline.searching))
        if shown == self._listed and state.subject == self._pointed_at:
            return
        page = list_page(state, self._changes)
        if shown[0] != self._listed[0]:
            self.list.show(page.blocks)
        elif shown != self._listed:
            self.list.update(page.blocks)
        # A list that only grows stays where it was scrolled to.
        if page.place and (page.place != self.list.cursor or shown[0] != self._listed[0]):
            self.list.point_at(page.place)
        unlisted = not state.step or not state.outline.lists(state.step) if state.tab is Tab.STEPS else not page.place
        if unlisted and state.has_list and not state.outline.searching:
            state.select(self.list.target, by_default=True)
        self._listed, self._pointed_at = shown, state.subject

    def _redraw_detail(self) -> None:
        state = self._state
        subject = (state.tab, state.scope, state.subject, state.step, state.query.text, state.finding)
        shown = (subject, (state.revision, state.stacked, len(state.contexts), getattr(state.step, "answered", None)))
        if shown == self._detailed:
            return
        page, earlier = detail_page(state, self._changes), self._detailed[0]
        still_final = state.scope is Scope.FINAL and isinstance(earlier, tuple) and earlier[1] is Scope.FINAL
        if subject == earlier or (still_final and not page.place):
            self.detail.update(page.blocks)
        else:
            self.detail.show(page.blocks, page.place)
        self._detailed = shown
