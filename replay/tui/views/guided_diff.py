"""The diff in reading order, with what the logs know of each part."""

from collections.abc import Iterator
from functools import partial

from replay.audit.brief.brief import Chapter
from replay.reports.brief.chapters import chapter_lines, is_new
from replay.review.remarks import Note
from replay.text.wording import listing
from replay.tui.drawing.blocks import GAP, Block, Each, Later, One, Place, Stack, heading, paragraph, remark
from replay.tui.drawing.diffs import DiffBlock, DiffLine, Margins, file_heading
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span, hang
from replay.tui.state.review_state import ReviewState
from replay.tui.views.brief import line_blocks
from replay.tui.views.cards import finding_row
from replay.tui.views.changes import notes_under
from replay.tui.views.files import viewed_sign
from replay.tui.views.hunk_headings import HunkHeadings
from replay.tui.views.notes import note_card
from replay.worktree.diff import Line, numbered

_MOST_NEW_CHAPTERS = 6


class GuidedFile(Stack):
    def __init__(self, state: ReviewState, path: str) -> None:
        reading = state.reading
        self._body = None if reading.is_folded(path) else _diff_block(state, path)
        findings = Each(state.marks.by_path.get(path, []), partial(finding_row, state))
        notes = (block for note in _notes_out_of_sight(state, path) for block in note_card(state, note))
        super().__init__([One(partial(_heading, state, path), DiffLine(path)), findings, *notes, self._body or GAP])

    def index_of(self, place: DiffLine) -> int:
        """Returns the item of that line, or else of that hunk, or else of the file."""
        if not self._body or (place.line is None and place.hunk is None):
            return 0
        found = self._body.index_of(partial(_is_at, place.line)) if place.line else None
        if found is None and place.hunk is None:
            return 0
        return self.start_of(self._body) + (self._body.start_of(place.hunk or 0) if found is None else found)


class GuidedDiff:
    """A block to open with, and then one for each file, which is not made until it comes into view."""

    def __init__(self, state: ReviewState) -> None:
        self._state, self._paths = state, state.reading.comparison.paths
        self._files: dict[str, GuidedFile] = {}
        self.blocks = [Stack(list(_opening(state))), *(Later(partial(self._file, path)) for path in self._paths)]

    def path_at(self, place: Place) -> str | None:
        return self._paths[place.block - 1] if 0 < place.block <= len(self._paths) else None

    def page_at(self, place: DiffLine | None) -> Page:
        """A file or a hunk goes to the top. A line is only to be brought into view."""
        if not place or place.path not in self._state.reading.places:
            return Page(self.blocks, Place())
        block = 1 + self._state.reading.places[place.path]
        cursor = Place(block, self._file(place.path).index_of(place))
        if place.line:
            return Page(self.blocks, None, cursor)
        return Page(self.blocks, cursor if place.hunk else Place(block), cursor)

    def _file(self, path: str) -> GuidedFile:
        if path not in self._files:
            self._files[path] = GuidedFile(self._state, path)
        return self._files[path]


def _opening(state: ReviewState) -> Iterator[Block]:
    reading, review = state.reading, state.review
    if not reading.comparison.paths:
        yield remark("This diff is empty.")
    if reading.comparison is not reading.since or not (record := review.latest):
        return
    when = f"{record.verdict.label.capitalize()} by {listing(record.reviewers)} on {record.time[:10]}"
    message = Span(f": “{state.mask.line(record.message)}”" if record.message else ".", "quiet")
    yield from (paragraph(Span(state.mask.line(when), "strong"), message), GAP)
    if chapters := [chapter for chapter in state.audit.report.brief.chapters if is_new(review, chapter)]:
        yield from _new_chapters(state, chapters)
    # One that has just been resolved stays, so that this can be taken back.
    settled = {key for key, note in review.earlier.notes.items() if not note.is_open}
    if notes := [note for note in review.notes if note.is_open or note.id not in settled]:
        yield heading("Notes", f"{sum(note.is_open for note in notes)} open")
        for note in sorted(notes, key=lambda note: not note.blocking):
            yield from (*note_card(state, note), GAP)


def _new_chapters(state: ReviewState, chapters: list[Chapter]) -> Iterator[Block]:
    """Those that changed the diff, or if none did, the last."""
    shown = [chapter for chapter in chapters if chapter.paths][-_MOST_NEW_CHAPTERS:] or chapters[-1:]
    yield heading("Asked since", f"{len(shown)} of {len(chapters)} new requests" if shown != chapters else "")
    rows = 1 if len(shown) > 1 else 2
    lines = (line for chapter in shown for line in chapter_lines(chapter, rows, state.audit.report.brief))
    yield from (*line_blocks(lines, state.mask), GAP)


def _heading(state: ReviewState, path: str, width: int) -> list[Row]:
    reading = state.reading
    rows = file_heading(reading.shown(path), state.mask, width, [Span(" "), viewed_sign(state, path)])
    if grounds := state.unasked_files.get(path):
        rows += hang([Span(" ")], [Span(f"undeclared: {state.mask.line(grounds.reason)}", "medium")], width)
    if reading.is_folded(path) and (why := reading.why_skipped(path)):
        rows += hang([Span("   ")], [Span(state.mask.line(why), "muted quiet")], width)
    return rows


def _diff_block(state: ReviewState, path: str) -> DiffBlock:
    reading = state.reading
    margins = Margins(
        partial(reading.trace, path),
        len(str(len(state.audit.timeline.steps))),
        partial(notes_under, state),
        reading.final_sides(path),
        HunkHeadings(state, path).rows,
        partial(reading.is_selected, path),
    )
    return DiffBlock(reading.shown(path), state.mask, split=state.split, margins=margins)


def _notes_out_of_sight(state: ReviewState, path: str) -> list[Note]:
    """Returns those that no line on show has under it. The diff since a sign-off opens with the open ones."""
    reading, notes = state.reading, state.review.notes_in(path)
    if not notes or reading.comparison is not reading.whole:
        return []
    hunks = () if reading.is_folded(path) else reading.shown(path).hunks
    shown = {(line.sign == "-", line.new or line.old) for hunk in hunks for line in numbered(hunk)}
    return [note for note in notes if note.outdated or (note.removed, note.lines[-1]) not in shown]


def _is_at(wanted: Line, line: Line, _author: object) -> bool:
    return line.new == wanted.new if wanted.new else line.old == wanted.old
