"""The list and the detail, kept in step with a Desk."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container

from replay.tui.state.desk import Desk, Scope, Tab
from replay.tui.views.bars import detail_row, tabs_row
from replay.tui.views.changes import Changes
from replay.tui.views.panes import detail_page, list_page
from replay.tui.widgets.bar import Bar
from replay.tui.widgets.pager import Pager
from replay.tui.widgets.painting import Box, Divider

_SIDE_BY_SIDE_FROM = 100


class Panes(Container):
    BLANK = True

    def __init__(self, desk: Desk, moved: Callable[[], object], chosen: Callable[[object], Awaitable[None]]) -> None:
        super().__init__()
        self._desk, self._changes, self._moved = desk, Changes(desk), moved
        self.list = Pager(menu=True, moved=self._select, chosen=chosen, id="list")
        self.detail = Pager(moved=lambda _: moved(), chosen=chosen, id="detail")
        # What each pane shows, and how fresh it is. New content for the same page keeps its scroll position.
        self._listed: tuple[object, object] = (None, None)
        self._detailed: tuple[object, object] = (None, None)
        self._pointed_at: object = None

    def compose(self) -> ComposeResult:
        with Box(id="first"):
            yield Bar(partial(tabs_row, self._desk), "card", id="tabs")
            yield self.list
            yield Divider()
        with Box(id="second"):
            yield Bar(partial(detail_row, self._desk), "card", id="scopes")
            yield self.detail

    def lay_out(self, width: int) -> None:
        desk = self._desk
        alone = desk.zoomed or desk.presenting or not desk.has_list
        desk.stacked = width < _SIDE_BY_SIDE_FROM and not alone
        classes = {
            "stacked": width < _SIDE_BY_SIDE_FROM or desk.tab is Tab.LEDGER or alone,
            "only-list": alone and desk.has_list and not desk.in_detail,
            "only-detail": alone and (desk.in_detail or not desk.has_list),
            "ledger": desk.tab is Tab.LEDGER,
            "in-detail": desk.in_detail,
            "summary": desk.tab is Tab.SUMMARY and desk.scope is Scope.OWN,
            "tour": desk.tab is Tab.TOUR,
        }
        if (wanted := {name for name, holds in classes.items() if holds}) != self.classes:
            self.set_classes(wanted)

    def redraw(self) -> None:
        self.list.marked = self.detail.marked = self._desk.query.words
        self._redraw_list()
        self._redraw_detail()

    def _select(self, subject: object) -> None:
        self._desk.select(subject)
        self._desk.playing, self._pointed_at = False, subject
        self._moved()

    def _redraw_list(self) -> None:
        desk = self._desk
        rows = desk.outline.rows
        state = (desk.tab, (desk.revision, desk.stacked, id(rows), len(rows), desk.outline.searching))
        if state == self._listed and desk.subject == self._pointed_at:
            return
        page = list_page(desk, self._changes)
        if state[0] != self._listed[0]:
            self.list.show(page.blocks)
        elif state != self._listed:
            self.list.update(page.blocks)
        # A list that only grows stays where it was scrolled to.
        if page.place and (page.place != self.list.cursor or state[0] != self._listed[0]):
            self.list.point_at(page.place)
        unlisted = not desk.step or not desk.outline.lists(desk.step) if desk.tab is Tab.STEPS else not page.place
        if unlisted and desk.has_list and not desk.outline.searching:
            desk.select(self.list.target, by_default=True)
        self._listed, self._pointed_at = state, desk.subject

    def _redraw_detail(self) -> None:
        desk = self._desk
        subject = (desk.tab, desk.scope, desk.subject, desk.step, desk.query.text, desk.finding)
        state = (subject, (desk.revision, desk.stacked, len(desk.contexts), getattr(desk.step, "answered", None)))
        if state == self._detailed:
            return
        page, earlier = detail_page(desk, self._changes), self._detailed[0]
        still_final = desk.scope is Scope.FINAL and isinstance(earlier, tuple) and earlier[1] is Scope.FINAL
        if subject == earlier or (still_final and not page.place):
            self.detail.update(page.blocks)
        else:
            self.detail.show(page.blocks, page.place)
        self._detailed = state
