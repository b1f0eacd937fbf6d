"""The session's one-way doors, and who chose each."""

from functools import partial

from replay.rules.decisions import Chooser, Decision
from replay.text.wording import capitalised
from replay.tui.drawing.blocks import GAP, Each, fact, paragraph, remark
from replay.tui.drawing.page import Page, pointing_at
from replay.tui.drawing.spans import Row, Span, hang, joined
from replay.tui.state.desk import Desk
from replay.tui.views import words
from replay.tui.views.cards import finding_cards
from replay.tui.views.changes import Changes
from replay.tui.views.files import steps_section

_NONE = "No choice that is costly to reverse was recognised: no new dependency, schema, service, public API or release."
_DIFFS_SHOWN = 12


def decisions_page(desk: Desk) -> Page:
    return pointing_at(desk.subject, [Each(desk.decisions, partial(_rows, desk)) if desk.decisions else remark(_NONE)])


def decision_page(desk: Desk, decision: Decision, changes: Changes) -> Page:
    veil, chosen_at = desk.veil, decision.chosen_at
    blocks = [paragraph(Span(_summary(desk, decision), "strong")), GAP, fact("Chosen by", _who(desk, decision))]
    if decision.quotation:
        source = [words.link(chosen_at, " step")] if chosen_at else []
        blocks.append(fact("", words.quoted(decision.quotation, veil), *source, target=chosen_at))
    blocks.append(
        fact("Reason", words.quoted(decision.reason, veil) if decision.reason else Span("none given", "muted"))
    )
    alternatives = [words.quoted(text, veil) for text in decision.alternatives] or [Span("none named", "muted")]
    blocks += [fact("" if index else "Options", span) for index, span in enumerate(alternatives)]
    blocks += [GAP, *finding_cards(desk, desk.findings_on(decision)), *steps_section(desk, list(decision.steps))]
    return Page(blocks + [block for step in decision.steps[:_DIFFS_SHOWN] for block in changes.of_step(step)])


def _rows(desk: Desk, decision: Decision, width: int) -> list[Row]:
    lead = [words.flag(desk.findings_on(decision), desk.marks), Span(" ")]
    about = joined([[Span(decision.kind, "muted")], [_who(desk, decision)]])
    return [*hang(lead, [Span(_summary(desk, decision))], width), *hang([Span("     ")], about, width)]


def _summary(desk: Desk, decision: Decision) -> str:
    return capitalised(desk.veil.line(decision.summary))


def _who(desk: Desk, decision: Decision) -> Span:
    role = "medium" if decision.chosen_by is Chooser.AGENT else "muted" if decision.undocumented else "good"
    return Span(desk.veil.line(decision.who), role)
