"""A model's concerns, in the brief and beside their steps. They are always marked as a model's."""

from collections.abc import Iterator

from replay.reports.brief.lines import NO_MARK, Line, Section, Tone, Words, capped, quiet, quoted, under
from replay.reports.concerns import Listed, concerns_in, summary_of
from replay.review.opinions import Opinion
from replay.session.steps import Step
from replay.text.wording import capitalised
from replay.tui.drawing.blocks import GAP, Block, Framed, One, paragraph
from replay.tui.drawing.spans import Row, Span, spread
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words

CONCERNS = "Concerns"
_MOST_CONCERNS = 3
_TEXT_LENGTH = 1000


def concerns(state: ReviewState) -> list[Section]:
    if not (opinion := state.review.opinions.shown):
        return []
    listed = concerns_in(state.review)
    lines = capped(CONCERNS, list(map(_lines, listed)), _MOST_CONCERNS, state.unfolded).lines
    problems = (Line(Words("?", Tone.DOUBT), [Words(problem)], rows=4) for problem in opinion.problems)
    return [Section(CONCERNS, [_summary(state, opinion), *lines, *problems])]


def _summary(state: ReviewState, opinion: Opinion) -> Line:
    source = quiet(f"A model's second opinion, from `{opinion.command}`: ")
    if state.consultation:
        done, total = state.consultation.progress
        return Line(NO_MARK, [source, Words(f"asking, {done} of {total} done")], rows=2)
    return Line(NO_MARK, [source, Words(summary_of(opinion), Tone.PLAIN if opinion.is_whole else Tone.DOUBT)], rows=2)


def _lines(listed: Listed) -> list[Line]:
    concern, where = listed.concern, f"step {listed.step.number}"
    said = Line(Words(words.CONCERN.text, Tone.STRONG), [Words(concern.message)], concern, rows=4)
    if not listed.is_open:
        said = Line(quiet("✎" if listed.note else "–"), [quiet(concern.message)], concern)
    aside = listed.status or (f"{where}, files changed later" if listed.later else where)
    # Always two lines, so that a decision moves nothing under the cursor.
    return under(said, [Line(NO_MARK, [quoted(concern.quote, Tone.QUIET)], aside=[quiet(aside)])])


def concern_cards(state: ReviewState, step: Step) -> list[Block]:
    """One that was taken up shows as its note."""
    listed = [each for each in state.marks.concerns.get(step, ()) if not each.note]
    return [block for each in listed for block in (*_card(state, each), GAP)]


def _card(state: ReviewState, listed: Listed) -> Iterator[Block]:
    concern, mask = listed.concern, state.mask

    def title(width: int) -> list[Row]:
        left = [
            words.CONCERN,
            Span(" A model's concern", "link strong"),
            Span(f"  {mask.line(concern.command)}", "muted"),
        ]
        return [spread(left, [Span(listed.status or "blocks nothing", "muted")], width)]

    blocks = [
        One(title, concern),
        paragraph(Span(mask.line(concern.message, _TEXT_LENGTH), "" if listed.is_open else "muted"), target=concern),
        paragraph(Span(f"“{mask.line(concern.quote, _TEXT_LENGTH)}”", "muted"), target=concern),
    ]
    if listed.hindsight:
        blocks.append(paragraph(Span(f"{capitalised(listed.hindsight)}.", "muted quiet"), target=concern))
    bar = "┃ " if concern == state.concern_in_hand else "┆ "
    return (Framed(block, Span(bar, "link" if listed.is_open else "faint")) for block in blocks)
