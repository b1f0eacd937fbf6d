"""The brief: what was asked, what came of it, and where to look."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from replay.parsers.patterns import regex
from replay.reports.brief.lines import Line, Section, Words, cleaned
from replay.reports.brief.sections import sections_of
from replay.tui.drawing.blocks import GAP, Block, Each, One, paragraph, remark
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span, clip, fill, spread, width_of, wrap_within
from replay.tui.state.review_state import ReviewState
from replay.tui.views import about
from replay.tui.views.concerns import concerns
from replay.tui.views.steps import step_row

_CODE = regex(r"`([^`]+)`")
_LABEL_WIDTH = 12
_MARK_WIDTH = 3
# Narrower than this, a section's title has a row of its own.
_LABELLED_FROM = 70
# Narrower than this, a line that would be cut to a few words gets another row.
_CRAMPED = 48
_TEXT_LENGTH = 2000
# As the stylesheet has it.
_WIDEST = 160
# The rows around the pane, less the gap that the last section can do without.
_BARS = 2


def brief_page(state: ReviewState) -> Page:
    if not state.ready:
        return _while_loading(state)
    first, *rest = sections_of(state.review, state.unfolded)
    sections = [
        *about.sign_offs(state),
        first,
        *concerns(state),
        *about.notes(state),
        *rest,
        about.audit_section(state),
    ]
    return Page([*section_blocks(sections, state.mask, spaced=_has_room(state, sections)), *about.details(state)])


def section_blocks(sections: Iterable[Section], mask: DisplayMask, *, spaced: bool = False) -> Iterator[Block]:
    for title, lines in sections:
        for at, line in enumerate(lines):
            yield One(partial(_labelled_rows, "" if at else title, line, mask), line.target)
        if spaced:
            yield GAP


def line_blocks(lines: Iterable[Line], mask: DisplayMask) -> list[Block]:
    return [One(partial(_rows, line, mask), line.target) for line in lines]


def _has_room(state: ReviewState, sections: list[Section]) -> bool:
    """Whether it fits on the screen with a gap after each section."""
    width, height = state.size
    blocks = list(islice(section_blocks(sections, state.mask, spaced=True), height))
    return sum(len(block.item(0, min(width, _WIDEST) - 2).rows) for block in blocks) <= height - _BARS


def _while_loading(state: ReviewState) -> Page:
    prompts = [turn.prompt for turn in list(state.audit.timeline.turns) if turn.prompt]
    meanwhile = remark(f"The brief comes when the log has loaded. {state.keys['steps']} shows the steps so far.")
    return Page([paragraph(Span("Loading…", "strong")), meanwhile, GAP, Each(prompts, partial(step_row, state))])


def _labelled_rows(title: str, line: Line, mask: DisplayMask, width: int) -> list[Row]:
    label = [Span(title, "link strong")]
    if width < _LABELLED_FROM:
        return [label, *_rows(line, mask, width)] if title else _rows(line, mask, width)
    rows = _rows(line, mask, width - _LABEL_WIDTH)
    return [[*fill([] if at else label, _LABEL_WIDTH), *row] for at, row in enumerate(rows)]


def _rows(line: Line, mask: DisplayMask, width: int) -> list[Row]:
    """The aside is at the right of the last row, and the words give way to it."""
    width -= _MARK_WIDTH
    words, aside = _spans(line.words, mask), clip(_spans(line.aside, mask), width - 1)
    beside = width - width_of(aside) - 2 if aside else width
    most = line.rows + 1 if aside and beside < _CRAMPED else line.rows
    rows = wrap_within(words, width, most)
    if width_of(rows[-1]) > beside and len(rows) < most:
        rows[-1:] = wrap_within(rows[-1], beside, 2)
    rows[-1] = spread(clip(rows[-1], beside), aside, width)
    mark = _spans([line.mark], mask)
    return [[*fill([] if at else mark, _MARK_WIDTH), *row] for at, row in enumerate(rows)]


def _spans(words: Iterable[Words], mask: DisplayMask) -> Row:
    """What a quotation has in backticks is set as code."""
    spans: Row = []
    for text, tone, is_code in cleaned(words, partial(mask.line, length=_TEXT_LENGTH)):
        pieces = [text] if is_code else _CODE.split(text)
        spans += (Span(piece, f"{tone} type" if at % 2 else tone) for at, piece in enumerate(pieces))
    return spans
