"""The list of findings, and one finding with its whole chain of evidence."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from replay.facts.quote import Quote
from replay.reports.contents import Contents
from replay.rules.finding import Finding
from replay.session.steps import Speech, Step
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Each, heading, paragraph, remark
from replay.tui.drawing.page import Page, pointing_at
from replay.tui.drawing.spans import Row, Span, hang, when, wrap_within
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.cards import finding_card, finding_row, finding_title
from replay.tui.views.changes import Changes
from replay.tui.views.step_detail import what_it_did
from replay.tui.views.steps import step_row

_SHOWN_IN_FULL = 12


def findings_page(state: ReviewState) -> Page:
    counted = [finding for finding in state.marks.findings if finding.counts]
    others = [finding for finding in state.audit.findings if not finding.counts]
    row = partial(finding_row if state.stacked else _finding_rows, state)
    blocks: list[Block] = [Each(counted, row)] if counted else [paragraph(Span("✓ No findings.", "good"))]
    if notices := state.audit.report.notices:
        blocks += [GAP, remark(f"The brief has {count_of(len(notices), 'notice')} of what could not be checked.")]
    if others and state.uncounted:
        blocks += [GAP, heading("Not counted"), Each(others, row)]
    elif others:
        blocks += [
            GAP,
            remark(f"Not counted: {Contents(state.review).not_counted}. {state.keys['uncounted']} lists them."),
        ]
    return pointing_at(state.subject, blocks)


def finding_page(state: ReviewState, finding: Finding, changes: Changes) -> Page:
    blocks = [*finding_card(state, finding), GAP, *_chain(state, finding)]
    if len(finding.steps) == 1:
        blocks += what_it_did(state, finding.steps[0], changes)
    else:
        for action in finding.steps[:_SHOWN_IN_FULL]:
            if diffs := changes.of_step(action):
                blocks += [heading(f"Step {action.number}"), *diffs]
    if not finding.steps:
        blocks += [block for path in finding.paths for block in changes.of_file(path)]
    return Page(blocks)


def _finding_rows(state: ReviewState, finding: Finding, width: int) -> list[Row]:
    message = Span(state.mask.line(finding.message), "muted" if state.marks.decisions[finding] else "")
    return [finding_title(state, finding, width), *wrap_within([message], width, 2), []]


def _chain(state: ReviewState, finding: Finding) -> Iterator[Block]:
    """In the order that it happened, each quotation under the step that it is from."""
    quotes: dict[Step | None, list[Quote]] = defaultdict(list)
    for quote in finding.quotes:
        quotes[quote.step].append(quote)
    steps = sorted({*finding.steps, *finding.related, *filter(None, quotes)}, key=lambda step: step.number)

    def link(step: Step, width: int) -> list[Row]:
        # A message's own first words would only repeat what is quoted from it.
        rows = step_row(state, step, width, brief=bool(quotes[step]) and isinstance(step, Speech))
        return rows + [row for quote in quotes[step] for row in _quote(state, quote, width)]

    if steps or quotes:
        yield heading("Evidence")
        yield Each(quotes[None], partial(_quote, state))
        yield from (Each(steps, link), GAP)


def _quote(state: ReviewState, quote: Quote, width: int) -> list[Row]:
    label = when(quote.label, Span(f"{state.mask.line(quote.label)} ", "muted"))
    lead = [Span("      └ " if quote.step else "", "faint")]
    return hang(lead, [*label, words.quoted(quote.text, state.mask)], width)
