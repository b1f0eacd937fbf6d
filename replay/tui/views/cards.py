"""A finding, set off from what is around it."""

from collections.abc import Iterable, Sequence
from functools import partial

from replay.facts.quote import Quote
from replay.policy.severity import Confidence
from replay.rules.finding import Finding
from replay.tui.drawing.blocks import GAP, Block, Each, Framed, One, paragraph
from replay.tui.drawing.spans import Row, Span, clip, joined, spread, when, width_of
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.notes import note_block

_MESSAGE_LENGTH = 1000
_RULE_WIDTH = 12


def finding_cards(state: ReviewState, findings: Sequence[Finding], *, quotes: bool = False) -> list[Block]:
    """The one in hand, and a row for each other. A small pane leaves the advice to the finding's own page."""
    if not findings:
        return []
    first = state.finding_in_hand if state.finding_in_hand in findings else findings[0]
    assert first
    roomy = not state.stacked
    others = Each([finding for finding in findings if finding is not first], partial(finding_row, state))
    return [*finding_card(state, first, advice=roomy, quotes=quotes and roomy), others, GAP]


def finding_row(state: ReviewState, finding: Finding, width: int) -> list[Row]:
    role = finding.severity if finding.counts else "muted"
    lead = [words.flag([finding], state.marks), Span(f" {finding.rule:<{_RULE_WIDTH}} ", role)]
    message = Span(state.mask.line(finding.message), "muted" if state.marks.decisions[finding] else "")
    return [clip([*lead, message], width)]


def finding_card(state: ReviewState, finding: Finding, *, advice: bool = True, quotes: bool = False) -> list[Block]:
    mask = state.mask
    blocks = [
        One(lambda width: [finding_title(state, finding, width)], finding),
        paragraph(Span(mask.line(finding.message, _MESSAGE_LENGTH), "strong"), target=finding),
    ]
    blocks += [One(partial(_quote_row, state, quote), quote.step) for quote in finding.quotes if quotes]
    if advice and finding.advice:
        blocks.append(paragraph(Span(mask.line(finding.advice, _MESSAGE_LENGTH), "muted"), target=finding))
    blocks += [paragraph(*row, target=finding) for row in _status(state, finding)]
    blocks += [note_block(note, mask) for note in state.review.notes_on(finding)]
    settled = state.marks.decisions[finding] or not finding.counts
    return [Framed(block, Span("┃ ", "faint" if settled else finding.severity)) for block in blocks]


def finding_title(state: ReviewState, finding: Finding, width: int) -> Row:
    role = finding.severity if finding.counts else "muted"
    left = [Span(f"{finding.severity.upper():<6}", f"{role} strong"), Span(f" {finding.rule}", role)]
    decision = state.marks.decisions[finding]
    if decision:
        sign, colour, _ = words.CHOICES[decision.choice]
        label = Span(f"{sign} {decision.choice.label}", colour)
    elif finding.counts:
        if state.review.needs_decision(finding):
            label = Span("undecided" if state.record else "to decide", "muted")
        else:
            label = Span("" if state.record else "optional", "muted")
    else:
        label = Span("suppressed" if finding.suppressed else finding.context.label if finding.context else "", "muted")
    noted = bool(state.review.notes_on(finding))
    right = joined([when(state.review.is_new(finding), words.NEW), when(noted, words.NOTE), [label]], " ")
    if step := finding.first_step:
        more = f" +{len(finding.steps) - 1}" if len(finding.steps) > 1 else ""
        where = Span(f"  step {step.number}{more}", "strong" if state.presenting else "muted")
        left += when(width_of([*left, where, *right]) < width, where)
    return spread(left, right, width)


def _quote_row(state: ReviewState, quote: Quote, width: int) -> list[Row]:
    """One row: the finding's own page has it in full."""
    label = when(quote.label, Span(f"{state.mask.line(quote.label)} ", "muted"))
    source = [words.link(quote.step, " step")] if quote.step and quote.step is not state.subject else []
    return [[*clip([*label, words.quoted(quote.text, state.mask)], width - width_of(source)), *source]]


def _status(state: ReviewState, finding: Finding) -> Iterable[Row]:
    mask = state.mask
    remarks = [
        "" if finding.confidence is Confidence.HIGH else f"{finding.confidence.capitalize()} confidence.",
        "Provisional: the turn is still running." if finding.provisional else "",
        finding.suppressed and f"Suppressed by policy: {mask.line(finding.suppressed)}",
    ]
    if any(remarks):
        yield [Span(" ".join(filter(None, remarks)), "muted quiet")]
    if decision := state.marks.decisions[finding]:
        sign, role, _ = words.CHOICES[decision.choice]
        by = f"{sign} {decision.choice.label}, by {mask.line(decision.author)}"
        carried = " (from the last sign-off)" if decision.carried_from and not state.record else ""
        yield [Span(by + carried, role), Span(decision.reason and f": {mask.line(decision.reason, _MESSAGE_LENGTH)}")]
    elif earlier := state.review.reopened(finding):
        before = f"Reopened by new evidence. Before: {earlier.choice.label}, by {mask.line(earlier.author)}"
        yield [Span(before, "medium"), Span(earlier.reason and f": {mask.line(earlier.reason, _MESSAGE_LENGTH)}")]
