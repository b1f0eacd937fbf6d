"""Statistics that drill down: from a count to its cases, or from a group to a session, and on to its review."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from replay.audit.profile.figures import Figure
from replay.history.sessions import PastSession
from replay.history.stats.cases import FINDINGS, Case, cases_of
from replay.history.stats.counts import Count
from replay.history.stats.drift import drifts_in
from replay.history.stats.groups import GROUPINGS, Group, grouped
from replay.reports.history import stats_words as words
from replay.reports.history.sessions import short_id, sign_off_words
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Each, One, fact, heading, paragraph, remark
from replay.tui.drawing.spans import Row, Span, cells
from replay.tui.history.browsing import BrowsingScreen, Opening, session_rows
from replay.tui.history.cases import cases_page, own_finding_rows
from replay.tui.history.links import Links, link
from replay.tui.views.about import profile_blocks
from replay.tui.widgets.bar import Hint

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
    def __init__(self, subject: Sequence[PastSession] | Count, trend: Figure) -> None:
        """Opens on the overview of some sessions, or on the cases of one count."""
        self._trend = trend
        if isinstance(subject, Count):
            super().__init__(*cases_page(subject))
        else:
            super().__init__("Track record", list(self._overview(Group({}, subject))), [Hint("←/→", "pick a count")])

    async def choose(self, target: object) -> None:
        match target:
            case Count():
                await self.descend(*cases_page(target))
            case Case(session, source, finding, _, step_id) if finding or step_id:
                await super().choose(Opening(session, source, step_id, finding.id if finding else None))
            case Case(session):
                await self.choose(session)
            case _Named(name, group):
                await self.descend(name, list(_group_page(group)))
            case _WholeTable(by, groups):
                await self.descend(words.TITLES[by], [*self._groups(by, groups), GAP, remark(words.LEGEND)])
            case PastSession():
                await self.descend(short_id(target), list(_session_page(target)))
            case _:
                await super().choose(target)

    def _overview(self, everything: Group) -> Iterator[Block]:
        yield from (GAP, _linked(words.headline(everything), role="strong"))
        yield paragraph(Span("All figures ›", "link"), target=_Named("All sessions", everything))
        yield from (GAP, heading("Lasting changes"))
        for kind, line in words.drift_lines(drifts_in(everything.sessions)):
            yield _linked(line, lead=[_MARKS[kind]])
        yield from (GAP, heading("Findings"), _linked(words.findings_line(everything)))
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
        headings = [table.headings[-1], *table.headings[:-1]]
        rows = [[row[-1], *row[:-1]] for row in table.rows]
        named = [_Named(row[0].text, group) for row, group in zip(rows, groups, strict=True)]
        return _table(words.Table(headings, rows, [at + 1 for at in table.right]), named)


def _linked(line: words.Line, lead: Sequence[Span] = (), role: str = "") -> Block:
    """Returns a paragraph in which each count leads to its cases."""
    spans = [link(text, at, f"{role} link") if count else Span(text, role) for at, (text, count) in enumerate(line)]
    targets = [count for _, count in line]
    return paragraph(*spans, lead=lead, target=Links(targets) if any(targets) else None)


def _group_page(group: Group) -> Iterator[Block]:
    yield from (GAP, _linked(words.headline(group), role="strong"))
    yield from (fact(label, Span(group.key[key])) for label, key in _SETUP.items() if group.key.get(key))
    yield _linked(words.findings_line(group), lead=[Span("Findings  ", "muted")])
    yield _linked(words.reviews_line(group), lead=[Span("Reviews   ", "muted")])
    yield from (GAP, *_table(words.figure_table(group)), GAP)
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
    yield from (GAP, heading("Figures"), *profile_blocks(session.profile))
    if findings := cases_of(FINDINGS, [session]):
        yield from (GAP, heading(count_of(len(findings), "finding")), Each(findings, own_finding_rows))


def _table(table: words.Table, named: Sequence[_Named] = ()) -> Iterator[Block]:
    """With `named`, the first cell of each row leads to its group."""
    header = [Span(text, "muted") for text in table.headings]
    rows = [[link(text, at) if count else Span(text) for at, (text, count) in enumerate(row)] for row in table.rows]
    widths = [max(cells(cell.text) for cell in column) for column in zip(header, *rows, strict=True)]

    def draw(row: Row, width: int) -> list[Row]:
        """Columns that do not fit are left to the row's own page. A long name has a line of its own."""
        ends = accumulate(each + 2 for each in widths[1:])
        fitting = [end for end in ends if end <= width - min(widths[0], _NAME_WIDTH)]
        room = min(widths[0], width - max(fitting, default=0))
        figures: Row = []
        for at, cell in enumerate(row[1 : 1 + len(fitting)], 1):
            padding = Span(" " * (widths[at] - cells(cell.text)))
            figures += [Span("  "), padding, cell] if at in table.right else [Span("  "), cell, padding]
        name = row[0]
        if cells(name.text) > room:
            return [[name], [Span(" " * room), *figures]]
        return [[name, Span(" " * (room - cells(name.text))), *figures]]

    yield One(partial(draw, header))
    for at, (row, line) in enumerate(zip(rows, table.rows, strict=True)):
        targets: list[object] = [count for _, count in line]
        # On a screen too narrow for a row's count, its name leads there.
        targets[0] = named[at] if named else next(filter(None, targets), None)
        if named:
            row[0] = link(row[0].text, 0, "")
        yield One(partial(draw, row), Links(targets) if targets[0] else None)
