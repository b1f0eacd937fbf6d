"""The list of files in reading order, and the page of a file that is not in the diff."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from replay.audit.brief.brief import Chapter
from replay.review.stretches import stretches_of
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Each, One, fact, heading, remark
from replay.tui.drawing.diffs import line_counts
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span, clip, clip_start, joined, spread, when, width_of
from replay.tui.state.review_state import File, ReviewState
from replay.tui.views import words
from replay.tui.views.action_facts import standing_facts
from replay.tui.views.cards import finding_cards
from replay.tui.views.changes import Changes
from replay.tui.views.notes import note_card
from replay.tui.views.steps import step_row

_FOLDED, _UNEXPLAINED = "Generated or mechanical", "In no log"


def file_list(state: ReviewState) -> list[Block]:
    reading = state.reading
    blocks: list[Block] = []
    for group, paths in groupby(reading.comparison.paths, partial(_group_of, state)):
        files = Each([File(path) for path in paths], partial(_file_row, state))
        blocks += [*_group_heading(state, group, len(files)), files, GAP]
    for title, others in state.other_files.items() if reading.comparison is reading.whole else ():
        if others:
            blocks += [heading(title, str(len(others))), Each(others, partial(_other_row, state)), GAP]
    return blocks or [remark("No file was read or changed.")]


def file_page(state: ReviewState, file: File, changes: Changes) -> Page:
    blocks = finding_cards(state, state.findings_on(file))
    blocks += [block for note in state.review.notes_in(file.path) for block in (*note_card(state, note), GAP)]
    for row in state.audit.report.ledger.rows:
        if row.is_file and row.subject == file.path:
            did, shipped = (Span(state.mask.line(text)) for text in (row.did, row.shipped))
            blocks += [*standing_facts(state, row.grounds), fact("Did", did), fact("Shipped", shipped), GAP]
    history = state.audit.worktree.files.get(file.path)
    touching = {*history.reads, *(change.action for change in history.changes if change.action)} if history else set()
    steps = Each(sorted(touching, key=lambda step: step.number), partial(step_row, state))
    return Page([*blocks, *changes.of_file(file.path), heading("Steps"), steps])


def viewed_sign(state: ReviewState, path: str) -> Span:
    reading = state.reading
    if reading.is_viewed(path):
        return Span("✓", "good strong")
    marked = state.review.viewed_in(path)
    is_begun = marked and any(stretch.key in marked for stretch in stretches_of(reading.source(path)))
    return Span("◐", "good") if is_begun else Span("▸" if reading.is_folded(path) else "○", "muted")


def _group_of(state: ReviewState, path: str) -> Chapter | str:
    """In another diff than the whole change, a file's chapter may not be the one that wrote what is shown."""
    reading = state.reading
    if reading.comparison is not reading.whole:
        return reading.comparison.title
    if reading.order[path].folded:
        return _FOLDED
    return reading.order[path].chapter or (_UNEXPLAINED if state.audit.has_log else reading.whole.title)


def _group_heading(state: ReviewState, group: Chapter | str, count: int) -> Iterator[Block]:
    if isinstance(group, str):
        yield heading(state.mask.line(group), str(count))
        return
    request = f"“{state.mask.line(group.request.text)}”" if group.request else "(no prompt)"
    yield One(lambda width: [clip([Span(f"{group.number} ", "link strong"), Span(request, "muted")], width)])


def _file_row(state: ReviewState, file: File, width: int) -> list[Row]:
    path, reading = file.path, state.reading
    is_noted = any(note.is_open for note in state.review.notes_in(path))
    is_new = reading.comparison is reading.whole and state.review.is_new(path)
    right = [*joined([when(is_new, words.NEW), when(is_noted, words.NOTE)], " "), *line_counts(reading.source(path))]
    return [_named(state, file, viewed_sign(state, path), right, width)]


def _other_row(state: ReviewState, file: File, width: int) -> list[Row]:
    history = state.audit.worktree.files[file.path]
    edits = sum(bool(change.action) for change in history.changes)
    count = count_of(edits, "edit") if edits else count_of(len(history.reads), "read")
    return [_named(state, file, Span(" "), [Span(count, "muted")], width)]


def _named(state: ReviewState, file: File, sign: Span, right: Row, width: int) -> Row:
    name = clip_start(state.mask.line(file.path), width - width_of(right) - 5)
    folder, slash, base = name.rpartition("/")
    flag = words.flag(state.findings_on(file), state.marks)
    return spread([sign, Span(" "), flag, Span(f"{folder}{slash}", "muted"), Span(base)], right, width)
