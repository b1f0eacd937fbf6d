"""The diffs beside the steps: a step's own, a turn's, the whole tree so far, and the final one."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from replay.session.steps import Action, Step, Turn
from replay.tui.drawing.blocks import Block, Later, Place, paragraph, remark
from replay.tui.drawing.diffs import DiffBlock, DiffLine, Margins
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span
from replay.tui.state.lines import notes_ending_on
from replay.tui.state.review_state import ReviewState
from replay.tui.views.notes import note_rows
from replay.worktree.changes import Change
from replay.worktree.diff import Certainty, FileDiff

_KEPT_DIFFS = 16
# A line further down than this is scrolled to, though the file's heading then goes out of view.
_FAR = 12
_LEGEND = paragraph(
    Span("←12", "link"),
    Span(" the step that wrote the line, ", "muted"),
    Span("?", "bad strong"),
    Span(" none did, ", "muted"),
    Span("·", "strong"),
    Span(" only re-spaced", "muted"),
)


class Changes:
    """Keeps the diffs that it has laid out, as most of them are the same at the next step."""

    def __init__(self, state: ReviewState) -> None:
        self._state = state
        self._notes = partial(notes_under, state)
        self._blocks: dict[object, list[DiffBlock]] = {}

    def of_step(self, step: Step) -> list[DiffBlock]:
        def make() -> list[DiffBlock]:
            # A command can change one file twice, and two changes that are not known say the same.
            diffs = self._state.audit.diffs.of_step(step)
            distinct = {(d.path, d.note) if d.certainty is Certainty.UNKNOWN else d: d for d in diffs}
            return [self._block(diff) for diff in distinct.values()]

        return self._kept(step, make)

    def so_far(self, path: str, number: int) -> DiffBlock:
        diffs = self._state.audit.diffs
        key = (path, len(diffs.changes_so_far(path, number)))
        return self._kept(key, lambda: [self._block(diffs.so_far(path, number))])[0]

    def final(self, path: str) -> DiffBlock:
        audit = self._state.audit
        margins = Margins(partial(audit.diffs.trace, path), len(str(len(audit.timeline.steps))), self._notes, "-+")
        return self._kept(path, lambda: [self._block(audit.diffs.final(path), margins)])[0]

    def of_file(self, path: str) -> list[Block]:
        """As shipped, or else as the session left it."""
        if path in self._state.shipped:
            return [Later(partial(self.final, path))]
        history = self._state.audit.worktree.files.get(path)
        return [Later(partial(self.so_far, path, history.changes[-1].step))] if history and history.changes else []

    def of_turn(self, turn: Turn) -> list[Block]:
        """Returns what each file that it changed came to, from its first step to its last."""
        by_path: dict[str, list[Change]] = defaultdict(list)
        for action in turn.actions:
            for change in self._state.audit.worktree.changes_by(action):
                by_path[change.path].append(change)
        return [Later(partial(self._across, changes)) for changes in by_path.values()]

    def so_far_page(self, step: Step) -> Page:
        """Opens on the file that was changed last."""
        audit = self._state.audit
        paths = audit.diffs.paths_so_far(step.number)
        if not paths:
            return Page([remark(f"Nothing has changed by step {step.number}.")])
        earlier = (audit.timeline.step(number) for number in range(step.number, 0, -1))
        changes = (change for each in earlier if isinstance(each, Action) for change in audit.worktree.changes_by(each))
        latest = next((paths.index(change.path) for change in changes if change.path in paths), 0)
        return Page([Later(partial(self.so_far, path, step.number)) for path in paths], Place(latest))

    def final_page(self) -> Page:
        """Opens on what the selected step has to do with it."""
        state = self._state
        if not state.ready:
            return Page([remark("The final diff shows once the log has loaded.")])
        if not state.shipped:
            return Page([remark("The diff under review is empty.")])
        blocks = [_LEGEND, *(Later(partial(self.final, path)) for path in state.shipped)]
        step = state.step
        changed = state.audit.worktree.changes_by(step) if isinstance(step, Action) else ()
        if path := next((change.path for change in changed if change.path in state.shipped), None):
            first = self.final(path).index_of(lambda _, author: author is step) or 0
            return Page(blocks, Place(1 + state.shipped[path], first - 3 if first > _FAR else 0))
        return Page(blocks)

    def _across(self, changes: list[Change]) -> DiffBlock:
        return self._block(self._state.audit.diffs.across(changes))

    def _block(self, diff: FileDiff, margins: Margins | None = None) -> DiffBlock:
        return DiffBlock(diff, self._state.mask, split=self._state.split, margins=margins or Margins(notes=self._notes))

    def _kept(self, subject: object, make: Callable[[], list[DiffBlock]]) -> list[DiffBlock]:
        state = self._state
        if not state.ready:
            return make()
        key = (subject, state.split, state.mask.lifted, state.mask.anonymous)
        if key not in self._blocks:
            if len(self._blocks) > _KEPT_DIFFS:
                del self._blocks[next(iter(self._blocks))]
            self._blocks[key] = make()
        return self._blocks[key]


def notes_under(state: ReviewState, line: DiffLine, width: int) -> list[Row]:
    notes = notes_ending_on(state, line)
    return [[Span("    "), *row] for note in notes for row in note_rows(note, state.mask, width - 4)]
