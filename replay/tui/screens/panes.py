"""The list and the detail, kept in step with a ReviewState."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Size

from replay.tui.drawing.blocks import Block, Place
from replay.tui.drawing.diffs import DiffLine
from replay.tui.drawing.page import Page, pointing_at
from replay.tui.state.review_state import File, ReviewState, Scope, Tab
from replay.tui.views.bars import detail_row, tabs_row
from replay.tui.views.changes import Changes
from replay.tui.views.files import file_list
from replay.tui.views.guided_diff import GuidedDiff, GuidedFile
from replay.tui.views.panes import detail_page, list_page
from replay.tui.widgets.bar import Bar
from replay.tui.widgets.pager import Pager
from replay.tui.widgets.painting import Box, Divider

_SIDE_BY_SIDE_FROM = 100
# The diff needs its own width beside the list of files.
_FILES_BESIDE_FROM = 120


class Pane(Pager, inherit_bindings=False):
    """The screen moves it, by the keys that the user has chosen."""


class Panes(Container):
    BLANK = True

    def __init__(
        self, state: ReviewState, moved: Callable[[], object], chosen: Callable[[object], Awaitable[None]]
    ) -> None:
        super().__init__()
        self._state, self._changes, self._moved = state, Changes(state), moved
        self.list = Pane(menu=True, moved=self._select, chosen=chosen, id="list")
        self.detail = Pane(moved=lambda _: moved(), chosen=chosen, id="detail")
        # What each pane shows, and how fresh it is. New content for the same page keeps its scroll position.
        self._listed: tuple[object, object] = (None, None)
        self._detailed: tuple[object, object] = (None, None)
        self._pointed_at: object = None
        # The brief and the guided diff are found again as they were left: the top item, and the cursor's.
        self._left_at: dict[object, tuple[Place, Place]] = {}
        # By revision, as each takes long to make for thousands of files.
        self._files: tuple[int, Sequence[Block]] = (-1, ())
        self._guided: tuple[int, GuidedDiff] | None = None

    def compose(self) -> ComposeResult:
        with Box(id="first"):
            yield Bar(partial(tabs_row, self._state), "card", id="tabs")
            yield self.list
            yield Divider()
        with Box(id="second"):
            yield Bar(partial(detail_row, self._state), "card", id="scopes")
            yield self.detail

    def lay_out(self, size: Size) -> None:
        state = self._state
        is_narrow = size.width < (_FILES_BESIDE_FROM if state.tab is Tab.CHANGES else _SIDE_BY_SIDE_FROM)
        alone = state.zoomed or state.presenting or not state.has_list or (is_narrow and state.tab is Tab.CHANGES)
        state.stacked, state.size = is_narrow and not alone, (size.width, size.height)
        classes = {
            "stacked": is_narrow or alone,
            "only-list": alone and state.has_list and not state.in_detail,
            "only-detail": alone and (state.in_detail or not state.has_list),
            "in-detail": state.in_detail,
            state.tab.lower(): True,
        }
        if (wanted := {name for name, holds in classes.items() if holds}) != self.classes:
            self.set_classes(wanted)

    def redraw(self) -> None:
        state = self._state
        searched = [state.reading.searched] if state.is_reading and state.reading.searched else []
        self.list.marked = self.detail.marked = state.query.words if state.tab is Tab.STEPS else searched
        if state.is_reading:
            self._redraw_guided_diff()
        self._redraw_list()
        if not state.is_reading:
            self._redraw_detail()

    def take_pointer(self, *, has_focus: bool) -> None:
        """Tells the state what the detail's cursor is on. In the guided diff, the list's cursor follows it."""
        state, target = self._state, self.detail.target
        state.pointed = target if has_focus else None
        if not has_focus or not state.ready or state.reading.must_move:
            return
        if state.is_reading and self._guided and self._detailed[0] == Tab.CHANGES:
            path = self._guided[1].path_at(self.detail.cursor)
            state.select(path and File(path), by_default=True)
        if path := state.path_in_view:
            state.reading.move_cursor(target if isinstance(target, DiffLine) else DiffLine(path))
        elif state.is_reading:
            state.reading.at = None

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
        page = self._list_page()
        if shown[0] != self._listed[0]:
            self.list.show(page.blocks)
        elif shown != self._listed:
            self.list.update(page.blocks)
        # A list that only grows stays where it was scrolled to.
        if page.place and (page.place != self.list.cursor or shown[0] != self._listed[0]):
            self.list.point_at(page.place)
        unlisted = not state.step or not state.outline.lists(state.step) if state.tab is Tab.STEPS else not page.place
        if unlisted and state.has_step and not state.outline.searching:
            state.select(self.list.target, by_default=True)
        self._listed, self._pointed_at = shown, state.subject

    def _list_page(self) -> Page:
        state = self._state
        if state.tab is not Tab.CHANGES or not state.ready:
            return list_page(state)
        if self._files[0] != state.revision:
            self._files = state.revision, file_list(state)
        return pointing_at(state.subject, self._files[1])

    def _redraw_guided_diff(self) -> None:
        state, reading = self._state, self._state.reading
        if not self._guided or self._guided[0] != state.revision:
            self._guided = state.revision, GuidedDiff(state)
        guided, shown = self._guided[1], (Tab.CHANGES, (state.revision, len(reading.selection)))
        if self._detailed[0] != Tab.CHANGES:
            self._turn_to(Tab.CHANGES, Page(guided.blocks))
        elif shown != self._detailed:
            self.detail.update(guided.blocks)
        self._detailed = shown
        if reading.must_move:
            self._move_within(guided.page_at(reading.at))

    def _redraw_detail(self) -> None:
        state = self._state
        subject = Tab.BRIEF if state.tab is Tab.BRIEF and state.ready else self._what_is_detailed()
        shown = (subject, self._freshness_of_detail())
        if shown != self._detailed:
            page, earlier = detail_page(state, self._changes), self._detailed[0]
            still_final = state.scope is Scope.FINAL and isinstance(earlier, tuple) and earlier[1] is Scope.FINAL
            if subject == earlier or (still_final and not page.place):
                self.detail.update(page.blocks)
            else:
                self._turn_to(subject, page)
            self._detailed = shown
        blocks = self.detail.viewport.blocks
        if state.path_in_view and state.reading.must_move and state.reading.at and isinstance(blocks[0], GuidedFile):
            self._move_within(Page(blocks, None, Place(0, blocks[0].index_of(state.reading.at))))

    def _freshness_of_detail(self) -> tuple[object, ...]:
        state = self._state
        selected = len(state.reading.selection) if state.path_in_view else 0
        answered = getattr(state.step, "answered", None)
        turns_loaded = 0 if state.ready else len(state.audit.timeline.turns)
        return state.revision, state.stacked, state.size, len(state.contexts), answered, selected, turns_loaded

    def _what_is_detailed(self) -> tuple[object, ...]:
        state = self._state
        is_folded = state.step in state.outline.folded or state.step in state.outline.folded_runs
        return (
            state.tab,
            state.scope,
            state.subject,
            state.step,
            state.query.text,
            state.finding,
            state.concern,
            is_folded,
        )

    def _turn_to(self, subject: object, page: Page) -> None:
        if isinstance(self._detailed[0], Tab):
            self._left_at[self._detailed[0]] = self.detail.viewport.top.place, self.detail.cursor
        top, cursor = self._left_at.get(subject, (page.place, None)) if isinstance(subject, Tab) else (page.place, None)
        self.detail.show(page.blocks, top, cursor)

    def _move_within(self, page: Page) -> None:
        self._state.reading.must_move = False
        if page.place:
            self.detail.show(page.blocks, page.place, page.cursor)
        elif page.cursor:
            self.detail.point_at(page.cursor)
