"""What was read and written, file by file."""

from functools import partial

from replay.session.steps import Step
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Each, heading, remark
from replay.tui.drawing.diffs import line_counts
from replay.tui.drawing.page import Page, pointing_at
from replay.tui.drawing.spans import Row, Span, clip_start, joined, spread, width_of
from replay.tui.state.review_state import File, ReviewState
from replay.tui.views import words
from replay.tui.views.cards import finding_cards, note_block
from replay.tui.views.changes import Changes
from replay.tui.views.steps import step_row


def files_page(state: ReviewState, changes: Changes) -> Page:
    blocks: list[Block] = []
    for title, files in state.files.items():
        if files:
            blocks += [heading(title, str(len(files))), Each(files, partial(_file_row, state, changes)), GAP]
    return pointing_at(state.subject, blocks or [remark("No file was read or changed.")])


def file_page(state: ReviewState, file: File, changes: Changes) -> Page:
    blocks = finding_cards(state, state.findings_on(file))
    if outdated := [note_block(note, state.mask) for note in state.review.notes_in(file.path) if note.outdated]:
        blocks += [heading("Notes on lines that have gone"), *outdated, GAP]
    blocks += changes.of_file(file.path)
    history = state.audit.worktree.files.get(file.path)
    touching = {*history.reads, *(change.action for change in history.changes if change.action)} if history else set()
    return Page(blocks + steps_section(state, sorted(touching, key=lambda step: step.number)))


def steps_section(state: ReviewState, steps: list[Step]) -> list[Block]:
    if not steps:
        return [remark("No action in the log touches it.")]
    return [heading("Steps"), Each(steps, partial(step_row, state)), GAP]


def _file_row(state: ReviewState, changes: Changes, file: File, width: int) -> list[Row]:
    audit, path = state.audit, file.path
    history = audit.worktree.files.get(path)
    reads = len(history.reads) if history else 0
    edits = sum(bool(change.action) for change in history.changes) if history else 0
    counts = [count_of(number, noun) for number, noun in ((reads, "read"), (edits, "edit")) if number]
    remarks = [[words.NOTE] * bool(state.review.notes_in(path)), [Span(", ".join(counts), "muted")] * bool(counts)]
    if path in state.shipped:
        lines = line_counts(changes.final(path).diff)
        remarks = [[words.NEW] * state.review.is_new(path), *remarks[: 1 + (width > 56)]]
        remarks.append([Span(" " * (9 - width_of(lines))), *lines])
    right = joined(remarks, " ")
    name = clip_start(state.mask.line(path), width - width_of(right) - 4)
    folder, slash, base = name.rpartition("/")
    left = [words.flag(state.findings_on(file), state.marks), Span(f" {folder}{slash}", "muted"), Span(base)]
    return [spread(left, right, width)]
