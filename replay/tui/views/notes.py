"""A note with its replies, and with what became of its lines."""

from functools import partial
from textwrap import dedent

from msgspec.structs import replace

from replay.reports.entries import place_of
from replay.review.lines import rewording_of
from replay.review.remarks import Note
from replay.text.wording import count_of
from replay.tui.drawing.blocks import Block, Framed, One, paragraph
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span, fill, hang, joined, under, width_of, wrap
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words

_MOST_LINES = 8


def note_block(note: Note, mask: DisplayMask) -> Block:
    return One(partial(note_rows, note, mask), note)


def note_rows(note: Note, mask: DisplayMask, width: int) -> list[Row]:
    tags = []
    if note.end_line and not note.outdated:
        tags.append([Span(f"lines {note.line}–{note.end_line}", "muted")])
    if note.concern:
        tags.append([Span(f"from a model's concern ({mask.line(note.concern.command, 40)})", "muted")])
    if not note.is_open:
        tags.append([Span(f"resolved by {mask.line(note.resolved_by)}", "good")])
    elif note.blocking:
        tags.append([Span("blocking", "bad strong")])
    sign = words.NOTE if note.is_open else Span("✓", "good")
    rows = _said([sign, Span(" ")], joined([[Span(mask.line(note.author), "note")], *tags]), mask(note.text), width)
    if note.reworded_concern:
        lead = [Span("  "), words.CONCERN, Span(" ")]
        rows += _said(lead, [Span("the model", "note")], mask(note.reworded_concern), width)
    for reply in note.replies:
        rows += _said([Span("  ↳ ", "faint")], [Span(mask.line(reply.author), "note")], mask(reply.text), width)
    return rows if note.is_open else [under(row, "muted") for row in rows]


def note_card(state: ReviewState, note: Note) -> list[Block]:
    """For a note that is shown away from its lines. If they have changed, it shows how, and asks if that settles it."""
    mask, keys = state.mask, state.keys
    place = Span(mask.line(place_of(state.review, replace(note, outdated=False))), "link")
    fate = Span("  these lines have changed" if note.outdated else "  unchanged", "medium")
    is_asked = bool(note.path) and note.is_open and (note.outdated or state.reading.comparison is state.reading.since)
    blocks = [paragraph(place, *([fate] if is_asked else []), target=note), note_block(note, mask)]
    if is_asked:
        blocks.append(One(partial(_lines, state, note), note))
    if is_asked and note.outdated:
        question = f"Is it settled? {keys['accept']} resolves the note, and {keys['reply']} replies."
        blocks.append(paragraph(Span(question, "strong"), target=note))
    role = "faint" if not note.is_open else "bad" if note.blocking else "note"
    return [Framed(block, Span("┃ ", role)) for block in blocks]


def _said(lead: Row, who: Row, text: str, width: int) -> list[Row]:
    first, *rest = text.expandtabs(4).split("\n")
    indent = [Span(" " * width_of(lead))]
    rows = hang(lead, [*who, Span(": ", "note"), Span(first)], width)
    return rows + [row for line in rest for row in hang(indent, [Span(line)], width)]


def _lines(state: ReviewState, note: Note, width: int) -> list[Row]:
    if not note.outdated:
        return _side(state.mask, "now", note.excerpt.split("\n"), "", width)
    before, after, _ = rewording_of(state.audit, note)
    rows = _side(state.mask, "before", before, "removed", width)
    if not after:
        fate = (
            "not known, as the reviewed version is not to be had"
            if after is None
            else "nothing in this file took their place"
        )
        return [*rows, *hang([Span("after   ", "muted")], [Span(fate, "muted quiet")], width)]
    return rows + _side(state.mask, "after", after, "added", width)


def _side(mask: DisplayMask, label: str, lines: list[str], tint: str, width: int) -> list[Row]:
    shown = dedent(mask("\n".join(line.rstrip("\r\n") for line in lines)).expandtabs(4)).split("\n")
    rows = [fill(row, width - 8, tint) for line in shown[:_MOST_LINES] for row in wrap([Span(line[:1000])], width - 8)]
    if hidden := len(shown[_MOST_LINES:]):
        rows.append([Span(f"and {count_of(hidden, 'more line')}", "muted quiet")])
    return [[Span(("" if at else label).ljust(8), "muted"), *row] for at, row in enumerate(rows)]
