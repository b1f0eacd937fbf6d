"""Statistics that drill down: from everything to a group, to a session, to its review."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from replay.audit.profile.figures import Figure
from replay.history.sessions import PastSession
from replay.history.stats.drift import drifts_in
from replay.history.stats.groups import GROUPINGS, Group, grouped
from replay.reports.history import stats_words as words
from replay.reports.history.sessions import short_id, sign_off_words
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Each, One, fact, heading, paragraph, remark
from replay.tui.drawing.spans import Row, Span, cells
from replay.tui.history.browsing import BrowsingScreen, Opening, session_rows
from replay.tui.views.about import profile_blocks

_ROWS_SHOWN = 6
_NAME_WIDTH = 23
_MARKS = {
    "worse": Span("! ", "bad strong"),
    "better": Span("+ ", "good strong"),
    "cause": Span("  "),
    "steady": Span("= ", "muted"),
    "unknown": Span("? ", "muted"),
}


class _Named(NamedTuple):
    name: str
    group: Group


class _WholeTable(NamedTuple):
    by: str
    groups: Sequence[Group]


class StatsScreen(BrowsingScreen):
    def __init__(self, sessions: Sequence[PastSession], trend: Figure) -> None:
        self._trend = trend
        super().__init__("Track record", list(self._overview(Group({}, sessions))))

    async def choose(self, target: object) -> None:
        match target:
            case _Named(name, group):
                await self.descend(name, list(_group_page(group)))
            case _WholeTable(by, groups):
                await self.descend(words.TITLES[by], [*self._groups(by, groups), GAP, remark(words.LEGEND)])
            case PastSession():
                await self.descend(short_id(target), list(_session_page(target)))
            case _:
                await super().choose(target)

    def _overview(self, everything: Group) -> Iterator[Block]:
        summary = Span(words.headline(everything), "strong")
        yield from (GAP, paragraph(summary, Span(" All figures ›", "link"), target=_Named("All sessions", everything)))
        yield from (GAP, heading("Drift"))
        for kind, line in words.drift_lines(drifts_in(everything.sessions)):
            yield paragraph(Span(line), lead=[_MARKS[kind]])
        for by in GROUPINGS:
            groups = grouped(everything.sessions, by)
            shown = groups[-_ROWS_SHOWN:] if by == "week" else groups[:_ROWS_SHOWN]
            yield from (GAP, heading(words.TITLES[by]))
            yield from self._groups(by, shown) if groups else [remark(words.NO_REVIEWS)]
            if len(groups) > len(shown):
                yield paragraph(Span(f"All {len(groups):,} ›", "link"), target=_WholeTable(by, groups))
        yield from (GAP, remark(words.LEGEND))

    def _groups(self, by: str, groups: Sequence[Group]) -> Iterator[Block]:
        table = words.group_table(groups, by, self._trend)
        # The name leads here, where a narrow screen would otherwise cut it off.
        rows = [[row[-1], *row[:-1]] for row in (table.headings, *table.rows)]
        named = [_Named(row[-1], group) for row, group in zip(table.rows, groups, strict=True)]
        return _table(words.Table(rows[0], rows[1:], [at + 1 for at in table.right]), named)


def _group_page(group: Group) -> Iterator[Block]:
    yield from (GAP, paragraph(Span(words.headline(group), "strong")))
    yield from (fact(label, Span(group.key[key])) for label, key in _SETUP.items() if group.key.get(key))
    yield from (fact("Findings", Span(words.findings_words(group))), GAP)
    yield from (*_table(words.figure_table(group)), GAP)
    yield heading(count_of(len(group.sessions), "session"), "the latest first")
    yield Each(group.sessions[::-1], session_rows)


_SETUP = {"Settings": "settings", "Told by": "instructions"}


def _session_page(session: PastSession) -> Iterator[Block]:
    instance, opening = session.instance, Opening(session, session.source)
    facts = {
        "Task": session.task,
        "Type": session.task_type + (" (set by the reviewer)" if session.type_corrected else " (inferred)"),
        "Agent": " ".join(filter(None, [instance.agent, instance.version, instance.model])),
        **{label: getattr(instance, key) for label, key in _SETUP.items()},
        "Review": sign_off_words(session),
    }
    yield GAP
    yield paragraph(Span(f"Open its {'record' if session.from_record else 'audit'} ›", "link strong"), target=opening)
    yield from (GAP, *(fact(label, Span(text)) for label, text in facts.items() if text))
    yield from (GAP, heading("Profile"), *profile_blocks(session.profile))


def _table(table: words.Table, targets: Sequence[object] = ()) -> Iterator[Block]:
    widths = [max(map(cells, column)) for column in zip(table.headings, *table.rows, strict=True)]

    def draw(row: Sequence[str], role: str, width: int) -> list[Row]:
        """Columns that do not fit are left to the row's own page. A long name has a line of its own."""
        ends = accumulate(each + 2 for each in widths[1:])
        fitting = [end for end in ends if end <= width - min(widths[0], _NAME_WIDTH)]
        room = min(widths[0], width - max(fitting, default=0))
        figures = "".join(
            "  " + (cell.rjust(widths[at]) if at in table.right else cell.ljust(widths[at]))
            for at, cell in enumerate(row[1 : 1 + len(fitting)], 1)
        ).rstrip()
        if cells(row[0]) > room:
            return [[Span(row[0], role)], [Span(" " * room + figures, role)]]
        return [[Span(row[0] + " " * (room - cells(row[0])) + figures, role)]]

    yield One(partial(draw, table.headings, "muted"))
    for at, row in enumerate(table.rows):
        yield One(partial(draw, row, ""), targets[at] if targets else None)
