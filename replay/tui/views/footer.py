"""The last row: the keys that matter most where the reviewer is."""

from collections.abc import Iterator

from replay.tui.drawing.diffs import DiffLine
from replay.tui.drawing.spans import Row, Span, width_of
from replay.tui.state.review_state import ReviewState, Scope, Stop, Tab
from replay.tui.widgets.bar import Hint, hints

_ROOMY = 70


def footer_row(state: ReviewState, status: Span, width: int) -> Row:
    badges = [Span(" "), status, Span(" ")] * bool(status.text)
    if state.playing:
        badges.append(Span(f" ▶ {state.speed:g}/s ", "link badge"))
    if state.query:
        found = f"{len(state.outline.rows)}{'…' * state.outline.searching}"
        badges.append(
            Span(f" {found} for “{state.mask.line(state.query.text, width // 3)}” ", "medium badge", _key("/"))
        )
    if state.ready and len(state.review.reviewers) > 1:
        badges.append(Span(f" {state.mask.line(state.review.author, 16)} ", "note badge", _key("w")))
    room = width - width_of(badges)
    return [*badges, *hints(_wanted(state, room), room, [_hint("?", "help")] * (not status.text))]


def _wanted(state: ReviewState, width: int) -> Iterator[Hint]:
    """The most pressing first."""
    if state.playing:
        yield from (_hint("space", "pause"), Hint("+/-", "speed"))
    if state.tab is Tab.TOUR:
        yield from (_hint("space", "next"), *[_hint("S", "sign off")] * (state.subject is Stop.VERDICT))
    if state.query and not state.in_detail:
        yield Hint("esc", "show all", _key("escape"))
    if isinstance(state.pointed, DiffLine) and state.pointed.author:
        yield Hint("enter", f"step {state.pointed.author.number}")
    if (finding := state.finding_in_hand) and not state.marks.decisions[finding] and not state.record:
        spelled_out = [_hint("y", "accept"), _hint("x", "dismiss"), _hint("f", "fix")]
        yield from spelled_out if width >= _ROOMY else [Hint("y/x/f", "decide")]
    if state.tab is Tab.TOUR:
        yield from (*_note(state), Hint("←", "back", _key("left")), _hint("1", "steps"))
    else:
        yield from _usual(state)


def _usual(state: ReviewState) -> Iterator[Hint]:
    decided, needed = state.marks.decided, state.marks.needed
    sign = [_hint("S", "sign off")] * (state.ready and not state.record and not state.up_to_date)
    yield from sign * (decided == needed)
    yield from [_hint("m", "copy Markdown"), _hint("E", "export")] * state.up_to_date
    yield from [_hint("n", "next finding")] * bool(state.marks.findings)
    yield from [_hint("A", "draft ADR")] * (state.tab is Tab.DECISIONS and bool(state.subject))
    yield from [_hint("t", "tour")] * state.presenting
    yield from [_hint("tab", "list" if state.in_detail else "detail")] * state.has_list
    yield from (_hint("d", "diff"), *_note(state), *sign * (decided != needed))
    yield from [_hint("s", "side by side")] * (state.scope is not Scope.OWN)
    yield from [_hint("space", "play")] * (not state.playing)
    yield from (_hint("/", "search"), _hint("o", "filter"), _hint("q", "quit"))


def _note(state: ReviewState) -> list[Hint]:
    """Only where it opens the dialog: elsewhere, the note that is typed next would be taken as commands."""
    on_line = isinstance(state.pointed, DiffLine) and state.pointed.line
    return [_hint("a", "note")] * bool((on_line or state.note_subject) and not state.record)


def _hint(key: str, label: str) -> Hint:
    return Hint(key, label, _key(key))


def _key(key: str) -> str:
    return f"command({key!r})"
