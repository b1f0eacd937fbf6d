"""The stops of the guided tour that have no page elsewhere."""

from functools import partial

from replay.audit.brief.brief import Chapter
from replay.reports.brief.chapters import chapter_lines
from replay.reports.brief.lines import NO_MARK, Line, Section, Words
from replay.reports.brief.sections import TO_DECIDE, to_decide
from replay.review.viewed import viewed_so_far
from replay.session.steps import Speech
from replay.tui.drawing.blocks import GAP, Block, Each, heading
from replay.tui.drawing.markdown import markdown_blocks
from replay.tui.drawing.page import Page
from replay.tui.state.review_state import ReviewState
from replay.tui.views import about
from replay.tui.views.brief import line_blocks, section_blocks
from replay.tui.views.cards import finding_row
from replay.tui.views.concerns import concerns

_ROWS_A_LINE = 6


def chapter_page(state: ReviewState, chapter: Chapter) -> Page:
    """The closing message shows in full, in place of its start."""
    closing = chapter.outcome.step if chapter.outcome and not state.record else None
    lines = [
        line
        for line in chapter_lines(chapter, _ROWS_A_LINE, state.audit.report.brief)
        if not closing or line.target is not closing
    ]
    blocks = line_blocks(lines, state.mask)
    if isinstance(closing, Speech):
        blocks += [GAP, heading("The agent said"), *markdown_blocks(closing.text, state.mask)]
    return Page(blocks)


def verdict_page(state: ReviewState) -> Page:
    viewed = Section("Viewed", [Line(NO_MARK, [Words(viewed_so_far(state.review).summary)], rows=2)])
    undecided = to_decide(state.review, [TO_DECIDE])
    sections = [*about.sign_offs(state), undecided, *concerns(state), viewed, *about.notes(state)]
    blocks: list[Block] = list(section_blocks(sections, state.mask, spaced=True))
    if state.marks.findings:
        blocks += [heading("Findings"), Each(state.marks.findings, partial(finding_row, state))]
    return Page(blocks)
