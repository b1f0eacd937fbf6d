"""The last row: the keys that matter most where the reviewer is."""

from collections.abc import Iterator

from replay.reports.brief.lines import More
from replay.tui.drawing.diffs import DiffLine
from replay.tui.drawing.spans import Row, Span, when, width_of
from replay.tui.state.lines import notes_under_cursor
from replay.tui.state.review_state import ReviewState, Scope, Stop, Tab
from replay.tui.widgets.bar import Hint, hints

# The name of a command, and a word or two for it.
_Offer = tuple[str, str]


def footer_row(state: ReviewState, status: Span, width: int) -> Row:
    badges = [*when(status.text, Span(" "), status, Span(" ")), *_badges(state, width)]
    room = width - width_of(badges)
    wanted = (_hint(state, *offer) for offer in _wanted(state))
    return [*badges, *hints(wanted, room, [] if status.text else [_hint(state, "help", "help")])]


def _badges(state: ReviewState, width: int) -> Iterator[Span]:
    if state.playing:
        yield Span(f" ▶ {state.speed:g}/s ", "link badge")
    if state.consultation:
        done, total = state.consultation.progress
        yield Span(f" ◇ asking {done}/{total} ", "link badge", _action("second-opinion"))
    if state.is_reading and state.reading.searched:
        yield Span(f" “{state.mask.line(state.reading.searched, width // 3)}” ", "medium badge", _action("search"))
    elif state.query and state.tab is Tab.STEPS:
        found = f"{len(state.outline.rows)}{'…' if state.outline.searching else ''}"
        text = state.mask.line(state.query.text, width // 3)
        yield Span(
            f" {found} steps " if state.is_replaying else f" {found} for “{text}” ", "medium badge", _action("search")
        )
    if state.ready and len(state.review.reviewers) > 1:
        yield Span(f" {state.mask.line(state.review.author, 16)} ", "note badge", _action("hand-over"))


def _wanted(state: ReviewState) -> Iterator[_Offer]:
    """The most pressing first."""
    if state.playing:
        yield from (("play", "pause"), ("more", "faster"), ("less", "slower"))
    if state.tab is Tab.TOUR:
        yield ("sign-off", "sign off") if state.subject is Stop.VERDICT else ("play", "next")
    if state.ready and state.reading.anchor:
        yield from (("note", "note"), ("blocking-note", "blocking note"), ("escape", "cancel"))
        return
    if state.consultation:
        yield "second-opinion", "stop asking"
    yield from _on_what_is_in_hand(state)
    if state.tab is Tab.TOUR:
        yield from _in_the_tour(state)
    elif state.tab is Tab.BRIEF:
        yield from _in_the_brief(state)
    elif state.is_reading:
        yield from _in_the_diff(state)
    else:
        yield from _in_a_list(state)


def _on_what_is_in_hand(state: ReviewState) -> Iterator[_Offer]:
    if any(note.is_open for note in notes_under_cursor(state)):
        yield from (("accept", "resolve"), ("reply", "reply"))
    elif concern := state.concern_in_hand:
        yield from (("accept", "take up"), ("blocking-note", "block"))
        yield ("undo", "undo") if state.review.opinions.is_dismissed(concern) else ("dismiss", "dismiss")
    elif (finding := state.finding_in_hand) and not state.marks.decisions[finding] and not state.record:
        yield from (("accept", "accept"), ("dismiss", "dismiss"), ("fix", "fix"))


def _in_the_tour(state: ReviewState) -> Iterator[_Offer]:
    if state.path_in_view:
        yield "file-viewed", "viewed"
    yield from (*_note(state), ("previous-step", "back"), ("brief", "brief"))


def _in_the_brief(state: ReviewState) -> Iterator[_Offer]:
    if state.pointed is not None:
        yield "open", "unfold or fold" if isinstance(state.pointed, More) else "open"
    if state.ready and state.shipped:
        yield "changes", "read the diff"
    yield from (*_signing(state), *_next_finding(state), *_note(state), ("tour", "tour"), ("quit", "quit"))


def _in_the_diff(state: ReviewState) -> Iterator[_Offer]:
    reading, path = state.reading, state.path_in_view
    done, total = reading.progress
    if reading.searched:
        yield from (("next-finding", "next match"), ("escape", "end the search"))
    if done == total:
        yield from _signing(state)
    if path and reading.is_folded(path):
        yield "fold", "unfold"
    yield from (("viewed", "viewed"), ("next-hunk", "next hunk"), *_note(state))
    if path and state.audit.has_log:
        yield "play", "replay"
    yield "other-pane", "files" if state.in_detail else "diff"
    yield from (("diff", "which diff"), ("search", "search"), ("more", "context"), ("select-lines", "range"))
    if done != total:
        yield from _signing(state)


def _in_a_list(state: ReviewState) -> Iterator[_Offer]:
    if state.can_go_back:
        yield "back", "back"
    if state.query and state.tab is Tab.STEPS and not (state.in_detail or state.is_replaying):
        yield "escape", "show all"
    if isinstance(state.pointed, DiffLine) and state.pointed.author:
        yield "open", f"step {state.pointed.author.number}"
    if state.step and state.tab is Tab.STEPS and state.outline.folded_run(state.step):
        yield "fold", "unfold"
    yield from (*_next_finding(state), ("other-pane", "list" if state.in_detail else "detail"), ("diff", "diff"))
    yield from (*_note(state), *_signing(state))
    if state.scope is not Scope.OWN:
        yield "side-by-side", "side by side"
    if not state.playing:
        yield "play", "play"
    yield from (("search", "search"), ("filter", "filter"), ("quit", "quit"))


def _signing(state: ReviewState) -> Iterator[_Offer]:
    if state.up_to_date:
        yield from (("copy-markdown", "copy Markdown"), ("export", "export"))
    elif state.ready and not state.record:
        yield "sign-off", "sign off"


def _next_finding(state: ReviewState) -> Iterator[_Offer]:
    if state.marks.findings:
        yield "next-finding", "next finding"


def _note(state: ReviewState) -> Iterator[_Offer]:
    """Only where it opens the dialog: elsewhere, the note that is typed next would be taken as commands."""
    is_on_code = isinstance(state.pointed, DiffLine) and (state.pointed.line or state.pointed.hunk is not None)
    if (is_on_code or state.note_subject) and not state.record:
        yield "note", "note"


def _hint(state: ReviewState, command: str, label: str) -> Hint:
    return Hint(state.keys[command], label, _action(command))


def _action(command: str) -> str:
    return f"command({command!r})"
