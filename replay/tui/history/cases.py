"""The page that lists the cases behind a count."""

from collections.abc import Sequence
from functools import partial

from replay.audit.profile.figures import FIGURES
from replay.history.stats.cases import Case
from replay.history.stats.counts import Count
from replay.reports.history.cases import choice_words, group_words, title_of, value_words
from replay.reports.history.sessions import short_id
from replay.reports.plain import local_day
from replay.tui.drawing.blocks import GAP, Block, Each, heading
from replay.tui.drawing.spans import Row, Span, clip, joined, spread, wrap_within
from replay.tui.history.browsing import session_rows

_MESSAGE_ROWS = 2
_SEVERITY_WIDTH = 7
_VALUE_WIDTH = 7


def cases_page(count: Count) -> tuple[str, list[Block]]:
    """Returns its title and its blocks."""
    cases = count.cases()
    title = title_of(count, cases)
    return title, [GAP, heading(title, group_words(count)), Each(cases, partial(_case_rows, count))]


def _case_rows(count: Count, case: Case, width: int) -> list[Row]:
    if count.name in FIGURES:
        return _valued_rows(count, case, width)
    if not case.finding:
        return session_rows(case.session, width)
    session = case.session
    rule = "" if case.finding.rule == count.name else case.finding.rule
    return _finding_rows(case, width, rule, [short_id(session), local_day(session.started), session.task])


def own_finding_rows(case: Case, width: int) -> list[Row]:
    """For a session's own page, which need not name the session."""
    assert case.finding
    return _finding_rows(case, width, case.finding.rule, [])


def _valued_rows(count: Count, case: Case, width: int) -> list[Row]:
    value = Span(f"{value_words(count, case):{_VALUE_WIDTH}} ", "number strong")
    title, about = session_rows(case.session, width, lead=[value])
    step = [Span(f"step {case.step}", "link")] if case.step else []
    return [title, spread([Span(" " * (_VALUE_WIDTH - 1)), *about], step, width)]


def _finding_rows(case: Case, width: int, rule: str, about_session: Sequence[str]) -> list[Row]:
    assert case.finding
    severity, indent = case.finding.severity, Span(" " * _SEVERITY_WIDTH)
    first, *rest = wrap_within([Span(case.finding.message)], width - _SEVERITY_WIDTH, _MESSAGE_ROWS)
    about = [rule, choice_words(case), f"step {case.step}" if case.step else "", *about_session]
    return [
        [Span(severity.ljust(_SEVERITY_WIDTH), f"{severity} strong"), *first],
        *([indent, *row] for row in rest),
        clip([indent, *joined([Span(text, "muted")] for text in about if text)], width),
    ]
