"""The last row: the keys that matter most where the reviewer is."""

from collections.abc import Iterator

from replay.tui.drawing.diffs import DiffLine
from replay.tui.drawing.spans import Row, Span, width_of
from replay.tui.state.desk import Desk, Scope, Stop, Tab
from replay.tui.widgets.bar import Hint, hints

_ROOMY = 70


def footer_row(desk: Desk, status: Span, width: int) -> Row:
    state = [Span(" "), status, Span(" ")] * bool(status.text)
    if desk.playing:
        state.append(Span(f" ▶ {desk.speed:g}/s ", "link badge"))
    if desk.query:
        found = f"{len(desk.outline.rows)}{'…' * desk.outline.searching}"
        state.append(Span(f" {found} for “{desk.veil.line(desk.query.text, width // 3)}” ", "medium badge", _key("/")))
    if desk.ready and len(desk.review.reviewers) > 1:
        state.append(Span(f" {desk.veil.line(desk.review.author, 16)} ", "note badge", _key("w")))
    room = width - width_of(state)
    return [*state, *hints(_wanted(desk, room), room, [_hint("?", "help")] * (not status.text))]


def _wanted(desk: Desk, width: int) -> Iterator[Hint]:
    """The most pressing first."""
    if desk.playing:
        yield from (_hint("space", "pause"), Hint("+/-", "speed"))
    if desk.tab is Tab.TOUR:
        yield from (_hint("space", "next"), *[_hint("S", "sign off")] * (desk.subject is Stop.VERDICT))
    if desk.query and not desk.in_detail:
        yield Hint("esc", "show all", _key("escape"))
    if isinstance(desk.pointed, DiffLine) and desk.pointed.author:
        yield Hint("enter", f"step {desk.pointed.author.number}")
    if (finding := desk.finding_in_hand) and not desk.marks.decisions[finding] and not desk.record:
        spelled_out = [_hint("y", "accept"), _hint("x", "dismiss"), _hint("f", "fix")]
        yield from spelled_out if width >= _ROOMY else [Hint("y/x/f", "decide")]
    if desk.tab is Tab.TOUR:
        yield from (*_note(desk), Hint("←", "back", _key("left")), _hint("1", "steps"))
    else:
        yield from _usual(desk)


def _usual(desk: Desk) -> Iterator[Hint]:
    decided, needed = desk.marks.decided, desk.marks.needed
    sign = [_hint("S", "sign off")] * (desk.ready and not desk.record and not desk.up_to_date)
    yield from sign * (decided == needed)
    yield from [_hint("m", "copy Markdown"), _hint("E", "export")] * desk.up_to_date
    yield from [_hint("n", "next finding")] * bool(desk.marks.findings)
    yield from [_hint("A", "draft ADR")] * (desk.tab is Tab.DECISIONS and bool(desk.subject))
    yield from [_hint("t", "tour")] * desk.presenting
    yield from [_hint("tab", "list" if desk.in_detail else "detail")] * desk.has_list
    yield from (_hint("d", "diff"), *_note(desk), *sign * (decided != needed))
    yield from [_hint("s", "side by side")] * (desk.scope is not Scope.OWN)
    yield from [_hint("space", "play")] * (not desk.playing)
    yield from (_hint("/", "search"), _hint("o", "filter"), _hint("q", "quit"))


def _note(desk: Desk) -> list[Hint]:
    """Only where it opens the dialog: elsewhere, the note that is typed next would be taken as commands."""
    on_line = isinstance(desk.pointed, DiffLine) and desk.pointed.line
    return [_hint("a", "note")] * bool((on_line or desk.note_subject) and not desk.record)


def _hint(key: str, label: str) -> Hint:
    return Hint(key, label, _key(key))


def _key(key: str) -> str:
    return f"command({key!r})"
