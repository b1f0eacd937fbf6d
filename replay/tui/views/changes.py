"""The three diffs: a step's own, the whole tree so far, and the final one."""

from collections.abc import Callable
from functools import partial

from replay.review.remarks import Note
from replay.session.steps import Action, Step
from replay.tui.drawing.blocks import Block, Place, paragraph, remark
from replay.tui.drawing.diffs import DiffBlock, Margins
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span
from replay.tui.state.desk import Desk, File
from replay.tui.views.cards import note_rows
from replay.worktree.diff import Certainty, FileDiff, Line

_KEPT_DIFFS = 2000


class Changes:
    """Keeps the diffs that it has laid out, as most of them are the same at the next step."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._blocks: dict[tuple[str, str, int], DiffBlock] = {}
        self._style: object = None

    def of_step(self, step: Step) -> list[Block]:
        desk = self._desk
        # A command can change one file twice, and two changes that are not known say the same.
        diffs = {(d.path, d.note) if d.certainty is Certainty.UNKNOWN else d: d for d in desk.audit.diffs.of_step(step)}
        return [DiffBlock(d.path, partial(_itself, d), desk.veil, split=desk.split) for d in diffs.values()]

    def so_far(self, path: str, number: int) -> DiffBlock:
        diffs = self._desk.audit.diffs
        key = ("so far", path, len(diffs.changes_so_far(path, number)))
        return self._kept(key, lambda: diffs.so_far(path, number))

    def final(self, path: str) -> DiffBlock:
        audit = self._desk.audit
        digits = len(str(len(audit.timeline.steps)))
        margins = Margins(partial(audit.diffs.trace, path), digits, partial(self._notes, path))
        return self._kept(("final", path, 0), partial(audit.diffs.final, path), margins)

    def of_file(self, path: str) -> list[Block]:
        """As shipped, or else as the session left it."""
        audit = self._desk.audit
        if path in audit.diffs.final_paths():
            return [self.final(path)]
        history = audit.worktree.files.get(path)
        return [self.so_far(path, history.changes[-1].step)] if history and history.changes else []

    def so_far_page(self, step: Step) -> Page:
        """Opens on the file that was changed last."""
        diffs = self._desk.audit.diffs
        paths = diffs.paths_so_far(step.number)
        if not paths:
            return Page([remark(f"Nothing has changed by step {step.number}.")])
        latest = max(paths, key=lambda path: diffs.changes_so_far(path, step.number)[-1].step)
        return Page([self.so_far(path, step.number) for path in paths], Place(paths.index(latest)))

    def final_page(self) -> Page:
        """Opens on what the selected step or file has to do with it."""
        desk = self._desk
        if not desk.ready:
            return Page([remark("The final diff shows once the log has loaded.")])
        paths = desk.audit.diffs.final_paths()
        if not paths:
            return Page([remark("The diff under review is empty.")])
        blocks = [self.final(path) for path in paths]
        legend = [Span("←12", "link"), Span(" the step that wrote the line, ", "muted"), Span("?", "bad strong")]
        page: list[Block] = [paragraph(*legend, Span(" none did", "muted")), *blocks]
        if isinstance(desk.subject, File) and desk.subject.path in paths:
            return Page(page, Place(1 + paths.index(desk.subject.path)))
        step = desk.step
        changed = desk.audit.worktree.changes_by(step) if isinstance(step, Action) else ()
        if path := next((change.path for change in changed if change.path in paths), None):
            index = paths.index(path)
            first = blocks[index].index_of(lambda _, author: author is step)
            return Page(page, Place(1 + index, first - 3 if first > 12 else 0))
        return Page(page)

    def _kept(
        self, key: tuple[str, str, int], load: Callable[[], FileDiff], margins: Margins | None = None
    ) -> DiffBlock:
        desk = self._desk
        style = (desk.ready, desk.split, desk.veil.lifted, desk.veil.anonymous)
        if style != self._style or len(self._blocks) > _KEPT_DIFFS + 2 * len(desk.audit.worktree.files):
            self._blocks, self._style = {}, style
        if key not in self._blocks:
            self._blocks[key] = DiffBlock(key[1], load, desk.veil, split=desk.split, margins=margins)
        return self._blocks[key]

    def _notes(self, path: str, line: Line, width: int) -> list[Row]:
        here = (note for note in self._desk.review.notes_in(path) if is_on(note, line))
        return [[Span("    "), *row] for note in here for row in note_rows(note, self._desk.veil, width - 4)]


def _itself(diff: FileDiff) -> FileDiff:
    return diff


def is_on(note: Note, line: Line) -> bool:
    return not note.outdated and note.removed == (line.sign == "-") and note.line == (line.new or line.old)
