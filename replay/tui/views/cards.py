"""A finding or a note, set off from what is around it."""

from collections.abc import Iterable, Sequence
from functools import partial

from replay.review.remarks import Note
from replay.rules.finding import Confidence, Finding, Quote
from replay.tui.drawing.blocks import GAP, Block, Each, Framed, One, paragraph
from replay.tui.drawing.spans import Row, Span, clip, hang, joined, spread, width_of
from replay.tui.drawing.veil import Veil
from replay.tui.state.desk import Desk
from replay.tui.views import words

_MESSAGE_LENGTH = 1000
_RULE_WIDTH = 12


def finding_cards(desk: Desk, findings: Sequence[Finding], *, quotes: bool = False) -> list[Block]:
    """The one in hand, and a row for each other. A small pane leaves the advice to the finding's own page."""
    if not findings:
        return []
    first = desk.finding_in_hand if desk.finding_in_hand in findings else findings[0]
    assert first
    roomy = not desk.stacked
    others = Each([finding for finding in findings if finding is not first], partial(finding_row, desk))
    return [*finding_card(desk, first, advice=roomy, quotes=quotes and roomy), others, GAP]


def finding_row(desk: Desk, finding: Finding, width: int) -> list[Row]:
    role = finding.severity if finding.counts else "muted"
    lead = [words.flag([finding], desk.marks), Span(f" {finding.rule:<{_RULE_WIDTH}} ", role)]
    message = Span(desk.veil.line(finding.message), "muted" if desk.marks.decisions[finding] else "")
    return [clip([*lead, message], width)]


def finding_card(desk: Desk, finding: Finding, *, advice: bool = True, quotes: bool = False) -> list[Block]:
    veil = desk.veil
    blocks = [
        One(lambda width: [finding_title(desk, finding, width)], finding),
        paragraph(Span(veil.line(finding.message, _MESSAGE_LENGTH), "strong"), target=finding),
    ]
    blocks += [One(partial(_quote_row, desk, quote), quote.step) for quote in finding.quotes if quotes]
    if advice and finding.advice:
        blocks.append(paragraph(Span(veil.line(finding.advice, _MESSAGE_LENGTH), "muted"), target=finding))
    blocks += [paragraph(*row, target=finding) for row in _status(desk, finding)]
    blocks += [note_block(note, veil) for note in desk.review.notes_on(finding)]
    settled = desk.marks.decisions[finding] or not finding.counts
    return [Framed(block, Span("┃ ", "faint" if settled else finding.severity)) for block in blocks]


def finding_title(desk: Desk, finding: Finding, width: int) -> Row:
    role = finding.severity if finding.counts else "muted"
    left = [Span(f"{finding.severity.upper():<6}", f"{role} strong"), Span(f" {finding.rule}", role)]
    decision = desk.marks.decisions[finding]
    if decision:
        sign, colour, _ = words.CHOICES[decision.choice]
        state = Span(f"{sign} {decision.choice.label}", colour)
    elif finding.counts:
        if desk.review.needs_decision(finding):
            state = Span("undecided" if desk.record else "to decide", "muted")
        else:
            state = Span("" if desk.record else "optional", "muted")
    else:
        state = Span("suppressed" if finding.suppressed else finding.context.label if finding.context else "", "muted")
    noted = bool(desk.review.notes_on(finding))
    right = joined([[words.NEW] * desk.review.is_new(finding), [words.NOTE] * noted, [state]], " ")
    if step := finding.first_step:
        more = f" +{len(finding.steps) - 1}" * (len(finding.steps) > 1)
        where = Span(f"  step {step.number}{more}", "strong" if desk.presenting else "muted")
        left += [where] * (width_of([*left, where, *right]) < width)
    return spread(left, right, width)


def note_block(note: Note, veil: Veil) -> Block:
    return One(partial(note_rows, note, veil), note)


def note_rows(note: Note, veil: Veil, width: int) -> list[Row]:
    first, *rest = veil(note.text).expandtabs(4).split("\n")
    rows = hang([words.NOTE, Span(" ")], [Span(f"{veil.line(note.author)}: ", "note"), Span(first)], width)
    return rows + [row for line in rest for row in hang([Span("  ")], [Span(line)], width)]


def _quote_row(desk: Desk, quote: Quote, width: int) -> list[Row]:
    """One row: the finding's own page has it in full."""
    label = [Span(f"{desk.veil.line(quote.label)} ", "muted")] * bool(quote.label)
    source = [words.link(quote.step, " step")] if quote.step and quote.step is not desk.subject else []
    return [[*clip([*label, words.quoted(quote.text, desk.veil)], width - width_of(source)), *source]]


def _status(desk: Desk, finding: Finding) -> Iterable[Row]:
    veil = desk.veil
    remarks = [
        f"{finding.confidence.capitalize()} confidence." * (finding.confidence is not Confidence.HIGH),
        "Provisional: the turn is still running." * finding.provisional,
        finding.suppressed and f"Suppressed by policy: {veil.line(finding.suppressed)}",
    ]
    if any(remarks):
        yield [Span(" ".join(filter(None, remarks)), "muted quiet")]
    if decision := desk.marks.decisions[finding]:
        sign, role, _ = words.CHOICES[decision.choice]
        by = f"{sign} {decision.choice.label}, by {veil.line(decision.author)}"
        carried = " (from the last sign-off)" * bool(decision.carried_from and not desk.record)
        yield [Span(by + carried, role), Span(decision.reason and f": {veil.line(decision.reason, _MESSAGE_LENGTH)}")]
    elif earlier := desk.review.reopened(finding):
        before = f"Reopened by new evidence. Before: {earlier.choice.label}, by {veil.line(earlier.author)}"
        yield [Span(before, "medium"), Span(earlier.reason and f": {veil.line(earlier.reason, _MESSAGE_LENGTH)}")]
