"""Where the reviewer is in the diff, and how they have chosen to see it."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from replay.audit.origins import Origin, Origins
from replay.review.review import Review
from replay.review.since import DiffSince
from replay.review.stretches import Stretch, shown_by, stretches_of
from replay.review.viewed import is_viewed
from replay.tui.drawing.diffs import DiffLine
from replay.worktree.diff import CONTEXT_LINES, FileDiff, Line, numbered
from replay.worktree.formatting import has_words
from replay.worktree.tracing import Trace

# As many lines of context as any file has.
WHOLE_FILE = sys.maxsize // 4
_KEPT_FILES = 16


class Comparison(NamedTuple):
    """A diff to read: the whole change, what is new since the last sign-off, or one commit."""

    # Unmasked.
    title: str
    paths: Sequence[str]
    diff: Callable[[str], FileDiff]


class Reading:
    """Make it once the audit has loaded."""

    def __init__(self, review: Review) -> None:
        self._review, self._audit = review, review.audit
        self.order = review.audit.report.reading_order
        self.origins = Origins(review.audit)
        self.whole = Comparison("The whole change", list(self.order), review.audit.diffs.final)
        self.context, self.ignores_space = CONTEXT_LINES, False
        # In lower case.
        self.searched = ""
        self._in_final = lru_cache(_KEPT_FILES)(self._find_in_final)
        self.compare(self.whole)

    @cached_property
    def since(self) -> Comparison | None:
        """None if there is no earlier sign-off, or no file has changed since."""
        since = DiffSince(self._audit, self._review.earlier)
        return Comparison("Since the last sign-off", since.paths, since.diff) if since.paths else None

    def compare(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.places = {path: place for place, path in enumerate(comparison.paths)}
        # The cursor, and where it is to be moved when the diff is next drawn. None is the top.
        self.at: DiffLine | None = None
        self.must_move = True
        # Where a range of lines begins, while one is being selected.
        self.anchor: DiffLine | None = None
        self.selection: dict[Line, None] = {}
        # Files that the reviewer has folded, or unfolded.
        self.is_open: dict[str, bool] = {}
        self._sources: dict[str, FileDiff] = {}
        self._shown: dict[tuple[str, int, bool], FileDiff] = {}
        self.count_viewed()

    def go_to(self, place: DiffLine | None) -> None:
        self.at, self.must_move = place, True
        if (
            place
            and place.path in self.places
            and (place.line or place.hunk is not None)
            and self.is_folded(place.path)
        ):
            self.is_open[place.path] = True

    def cut_anew(self, context: int, *, ignores_space: bool) -> None:
        """The hunks will be others, so the cursor holds on to a line."""
        if (at := self.at) and at.hunk is not None and at.path in self.places:
            lines = list(numbered(self.shown(at.path).hunks[at.hunk]))
            changed = (line for line in (*lines[max(0, at.offset) :], *reversed(lines)) if line.sign != " ")
            self.go_to(DiffLine(at.path, at.line if at.line and context >= self.context else next(changed)))
        self.context, self.ignores_space, self.anchor = context, ignores_space, None

    # Files

    def source(self, path: str) -> FileDiff:
        if path not in self._sources:
            self._sources[path] = self.comparison.diff(path)
        return self._sources[path]

    def shown(self, path: str) -> FileDiff:
        """Returns its diff with the context and the spacing that were chosen."""
        if (self.context, self.ignores_space) == (CONTEXT_LINES, False):
            return self.source(path)
        if (key := (path, self.context, self.ignores_space)) not in self._shown:
            self._shown[key] = replace(self.source(path), context=self.context, ignores_space=self.ignores_space)
        return self._shown[key]

    def why_skipped(self, path: str) -> str:
        """Returns why it need not be read, if that is so. A part of a mechanical change may not be mechanical."""
        folded = self.order[path].folded if path in self.order else ""
        return folded if self.comparison is self.whole or folded in ("generated", "lockfile") else ""

    def is_folded(self, path: str) -> bool:
        if path in self.is_open:
            return not self.is_open[path]
        return bool(self.why_skipped(path)) or self.is_viewed(path)

    def paths_from(self, path: str | None, direction: int) -> Iterator[str]:
        """Yields those after `path`, or before it."""
        paths = self.comparison.paths
        start = self.places[path] + direction if path in self.places else 0 if direction > 0 else -1
        return (paths[place] for place in range(start, len(paths) if direction > 0 else -1, direction))

    # What was viewed

    def is_viewed(self, path: str) -> bool:
        return bool(self._review.viewed_in(path)) and is_viewed(self._review, self.source(path))

    def stretches_in(self, path: str, hunk: int) -> list[Stretch]:
        return shown_by(self.shown(path).hunks[hunk], stretches_of(self.source(path)))

    def is_hunk_viewed(self, path: str, hunk: int) -> bool:
        marked = self._review.viewed_in(path)
        return bool(marked) and all(stretch.key in marked for stretch in self.stretches_in(path, hunk))

    def count_viewed(self) -> None:
        """Sets `progress`: how many files are viewed, of those that should be read."""
        paths = [path for path in self.comparison.paths if not self.why_skipped(path)]
        self.progress = sum(map(self.is_viewed, paths)), len(paths)

    # Lines, as the final diff has them

    def final_sides(self, path: str) -> str:
        """Returns "-" if its old line numbers are the final diff's, "+" if its new ones are, or both."""
        if path not in self.order:
            return ""
        source, final = self.source(path), self.whole.diff(path)
        sides = {"-": source.before == final.before, "+": source.after == final.after}
        return "".join(sign for sign, is_same in sides.items() if is_same)

    def _find_in_final(self, shown: FileDiff) -> dict[Line, Line]:
        """Returns the changed lines on show that the final diff has too: by number, or else by text that is unique."""
        if (path := shown.path) not in self.order:
            return {}
        final, sides = self._audit.diffs.trace(path).authors, self.final_sides(path)
        by_text: dict[tuple[str, str], Line | None] = {}
        for line in final:
            by_text[line[:2]] = line if has_words(line.text) and line[:2] not in by_text else None
        changed = (line for hunk in shown.hunks for line in numbered(hunk) if line.sign != " ")
        found = {line: line if line.sign in sides else by_text.get(line[:2]) for line in changed}
        return {line: same for line, same in found.items() if same and same in final}

    def origin_of(self, path: str, hunk: int) -> Origin:
        lines = (line for line in numbered(self.shown(path).hunks[hunk]) if line.sign != " ")
        in_final = self._in_final(self.shown(path))
        return self.origins.of(path, [in_final[line] for line in lines if line in in_final])

    def trace(self, path: str) -> Trace:
        shown = self.shown(path)
        if path not in self.order:
            return Trace(shown, {})
        trace = self._audit.diffs.trace(path)
        return trace if self.comparison is self.whole else trace.carried_to(shown, self._in_final(shown))

    def is_selected(self, path: str, line: Line) -> bool:
        return self.anchor is not None and self.anchor.path == path and line in self.selection

    def move_cursor(self, place: DiffLine) -> None:
        self.at = place
        self.selection = self._between_anchor_and_cursor() if self.anchor else {}

    def _between_anchor_and_cursor(self) -> dict[Line, None]:
        ends = [end for end in (self.anchor, self.at) if end and end.hunk is not None]
        if len(ends) < 2 or ends[0].path != ends[1].path:
            return {}
        first, last = sorted((end.hunk or 0, end.offset) for end in ends)
        hunks = self.shown(ends[0].path).hunks
        places = (
            (number, each) for number in range(first[0], last[0] + 1) for each in enumerate(numbered(hunks[number]))
        )
        return dict.fromkeys(line for number, (index, line) in places if first <= (number, index) <= last)
