"""Search results, each of which opens its session at the step."""

from collections.abc import Callable, Iterator
from functools import partial

from textual.binding import Binding

from replay.history.search import Hit, Results
from replay.reports.history.search import PARTIAL, place_of
from replay.text.sanitising import one_line
from replay.text.wording import count_of
from replay.tui.commands.replies import Ask
from replay.tui.drawing.blocks import GAP, Block, One, paragraph, remark
from replay.tui.drawing.spans import Span, emphasise
from replay.tui.history.browsing import BrowsingScreen, Opening, session_rows
from replay.tui.widgets.bar import Hint


class SearchScreen(BrowsingScreen):
    BINDINGS = [Binding("/", "search", priority=True)]

    def __init__(self, words: str, results: Results, look_up: Callable[[str], Results]) -> None:
        super().__init__(_title(words, results), list(_page(results)), [Hint("/", "search", "search")])
        self._words, self._look_up = words, look_up

    async def action_search(self) -> None:
        await self.answer(Ask("Search past sessions", self._search, self._words, "words, or a question"))

    def _search(self, typed: str) -> None:
        if words := one_line(typed):
            self._words, results = words, self._look_up(words)
            self.replace_page(_title(words, results), list(_page(results)))


def _title(words: str, results: Results) -> str:
    return f"{count_of(len(results.matches), 'session')} for: {words}"


def _page(results: Results) -> Iterator[Block]:
    if results.partial or not results.matches:
        yield remark(PARTIAL if results.matches else "No session mentions that. / searches again.")
    for session, _, hits in results.matches:
        yield from (GAP, One(partial(session_rows, session)))
        yield from (_hit(hit, Opening(session, hit.source, hit.step_id)) for hit in hits)


def _hit(hit: Hit, opening: Opening) -> Block:
    text = emphasise([Span(hit.excerpt)], hit.marks, "medium strong")
    return paragraph(*text, lead=[Span(f"  {place_of(hit):19}", "link")], target=opening)
