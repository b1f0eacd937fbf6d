"""A record before it is written."""

from collections.abc import Iterator

from replay.reports.contents import Contents
from replay.review.record import Record
from replay.review.signoff import Preview
from replay.review.viewed import viewed_by
from replay.text.striking import STRUCK
from replay.text.wording import count_of, listing
from replay.tui.drawing.blocks import GAP, Block, fact, heading, paragraph, remark
from replay.tui.drawing.code import Text
from replay.tui.drawing.spans import Span
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.brief import section_blocks

_ABOUT_WORDS = "Every sentence, command and path in the record, once. r shows it whole, with its ids and digests."


def preview_blocks(state: ReviewState, previewed: Preview, *, as_written: bool) -> list[Block]:
    record, mask = previewed.record, state.mask
    signature = f"with {previewed.key}" if previewed.key else "none. K chooses a key"
    remaining = [text for text in state.review.struck if holds(record, text)]
    warnings = [
        *previewed.warnings,
        *(f"“{text}” is still there, in a name that identifies something." for text in remaining),
    ]
    blocks = [fact("Verdict", Span(record.verdict.label, f"{words.VERDICT_ROLES[record.verdict]} strong"))]
    facts = {
        "By": listing(record.reviewers, 8),
        "Viewed": viewed.summary if (viewed := viewed_by(record)) else "",
        "Signature": signature,
        "Task type": state.review.task_type,
        "File": record.path,
        "Removed": count_of(len(state.review.struck), "passage") if state.review.struck else "",
    }
    blocks += [fact(label, Span(mask.line(text))) for label, text in facts.items() if text]
    blocks += [*(paragraph(Span(mask.line(warning), "medium")) for warning in warnings), GAP]
    if as_written:
        return [*blocks, Text(record.text, mask, "record.json")]
    brief = Contents(state.review, public=True).brief()
    blocks += [*section_blocks(brief, mask), GAP, remark(_ABOUT_WORDS), GAP]
    for section, texts in _words_by_section(record).items():
        blocks += [heading(section.replace("_", " ").capitalize()), Text("\n".join(texts), mask), GAP]
    return blocks


def holds(record: Record, text: str) -> bool:
    wanted = _plain(text)
    return wanted in _plain(record.text) or any(wanted in _plain(each) for each in _strings(record.statement))


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _words_by_section(record: Record) -> dict[str, list[str]]:
    """Single words are ids, digests and the record's own vocabulary, apart from a reviewer's message."""
    sections: dict[str, list[str]] = {}
    seen: set[str] = set()
    for name, value in record.predicate.items():
        for text in _strings(value) if name != "written_by" else ():
            if text and text not in seen and (name == "message" or STRUCK in text or not set(text).isdisjoint(" /.")):
                seen.add(text)
                sections.setdefault(name, []).append(text)
    return sections


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
