"""The session's one-way doors, and who chose each."""

from functools import partial

from replay.standing.choices.chosen_door import Chooser, ChosenDoor
from replay.text.wording import capitalised
from replay.tui.drawing.blocks import GAP, Each, fact, paragraph, remark
from replay.tui.drawing.page import Page, pointing_at
from replay.tui.drawing.spans import Row, Span, hang, joined
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.cards import finding_cards
from replay.tui.views.changes import Changes
from replay.tui.views.files import steps_section

_NONE = "No choice that is costly to reverse was recognised: no new dependency, schema, service, public API or release."
_DIFFS_SHOWN = 12


def decisions_page(state: ReviewState) -> Page:
    return pointing_at(
        state.subject,
        [Each(state.audit.report.doors, partial(_rows, state)) if state.audit.report.doors else remark(_NONE)],
    )


def decision_page(state: ReviewState, decision: ChosenDoor, changes: Changes) -> Page:
    mask, chosen_at = state.mask, decision.chosen_at
    blocks = [paragraph(Span(_summary(state, decision), "strong")), GAP, fact("Chosen by", _who(state, decision))]
    if decision.quotation:
        source = [words.link(chosen_at, " step")] if chosen_at else []
        blocks.append(fact("", words.quoted(decision.quotation, mask), *source, target=chosen_at))
    blocks.append(
        fact("Reason", words.quoted(decision.reason, mask) if decision.reason else Span("none given", "muted"))
    )
    alternatives = [words.quoted(text, mask) for text in decision.alternatives] or [Span("none named", "muted")]
    blocks += [fact("" if index else "Options", span) for index, span in enumerate(alternatives)]
    blocks += [GAP, *finding_cards(state, state.findings_on(decision)), *steps_section(state, list(decision.steps))]
    return Page(blocks + [block for step in decision.steps[:_DIFFS_SHOWN] for block in changes.of_step(step)])


def _rows(state: ReviewState, decision: ChosenDoor, width: int) -> list[Row]:
    lead = [words.flag(state.findings_on(decision), state.marks), Span(" ")]
    about = joined([[Span(decision.kind, "muted")], [_who(state, decision)]])
    return [*hang(lead, [Span(_summary(state, decision))], width), *hang([Span("     ")], about, width)]


def _summary(state: ReviewState, decision: ChosenDoor) -> str:
    return capitalised(state.mask.line(decision.summary))


def _who(state: ReviewState, decision: ChosenDoor) -> Span:
    role = "medium" if decision.chosen_by is Chooser.AGENT else "muted" if decision.undocumented else "good"
    return Span(state.mask.line(decision.who), role)
