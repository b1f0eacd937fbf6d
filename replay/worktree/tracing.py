"""Traces each line of a diff to the step that wrote or removed it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from replay.session.steps import Action
from replay.worktree.changes import Change, FileHistory
from replay.worktree.diff import FileDiff, Line, changed_blocks, numbered, signed_lines, split_lines


class Trace(Struct):
    """The author of each changed line, or None where no action accounts for it."""

    authors: dict[Line, Action | None] = {}

    @property
    def unexplained(self) -> list[Line]:
        return [line for line, author in self.authors.items() if author is None]


def trace(diff: FileDiff, files: Mapping[str, FileHistory]) -> Trace:
    changes = _lineage(diff.path, files)
    by_position = _authors_by_position(changes, diff) if diff.after is not None else []
    # Git pairs renames by likeness, so its old file need not be the one that was moved here.
    related = [*_lineage(diff.old_path, files), *changes] if diff.old_path else changes
    by_text = {
        (line[:1], line[1:].strip()): change.action
        # A move or copy accounts only for lines that nothing else does.
        for change in sorted(related, key=lambda change: not (change.source or change.moved_to))
        if change.action
        for hunk in change.diff().hunks
        for line in hunk.lines
    }
    # What a file held is not always known, but whoever replaced or deleted it removed all of it.
    clearer = next((c.action for c in reversed(changes) if _hides_removals(c) and c.action), None)
    result = Trace()
    for run in _runs(diff):
        for line in run:
            author = by_text.get((line.sign, line.text.strip()), clearer if line.sign == "-" else None)
            if line.new and line.new <= len(by_position) and (writer := by_position[line.new - 1]):
                author = writer.action
            result.authors[line] = author
        _adopt_filler(run, result.authors)
    return result


def _lineage(path: str, files: Mapping[str, FileHistory], until: float = float("inf")) -> list[Change]:
    """A file's changes, with those that it had under an earlier name."""
    changes = [change for change in files[path].changes if change.step < until] if path in files else []
    if changes and changes[0].source:
        return _lineage(changes[0].source, files, changes[0].step) + changes
    return changes


def _hides_removals(change: Change) -> bool:
    return not change.fragments and not (change.before.known and change.after.known)


def _authors_by_position(changes: Sequence[Change], diff: FileDiff) -> list[Change | None]:
    """Carries each line's last change through every known version, to the diff's own last one."""
    if not changes:
        return []
    start = changes[0].before.text
    lines = _comparable((diff.before or "") if start is None else start)
    authors: list[Change | None] = [None] * len(lines)
    gap: list[Change] = []
    for change in changes:
        gap.append(change)
        if (text := change.after.text) is not None:
            lines, authors = _advance(lines, authors, _comparable(text), gap)
            gap = []
    return _advance(lines, authors, _comparable(diff.after or ""), gap)[1]


def _advance(
    old: list[str], authors: list[Change | None], new: list[str], causes: Sequence[Change]
) -> tuple[list[str], list[Change | None]]:
    """Several causes mean that the versions between them are not known, so their hunks have to tell them apart."""
    wrote = {line.strip(): change for change in causes for line in signed_lines(change.fragments, "+")}
    unspecific = [change for change in causes if not change.fragments]
    if len(causes) == 1 and causes[0].before.known:
        unspecific = list(causes)
    authors = list(authors)
    for block in reversed(changed_blocks(old, new)):
        written = [wrote.get(new[at], unspecific[-1] if unspecific else None) for at in block.new]
        authors[block.old.start : block.old.stop] = written
    return new, authors


def _comparable(text: str) -> list[str]:
    """Stripped, so that a line keeps its author through a formatter."""
    return [line.strip() for line in split_lines(text)]


def _runs(diff: FileDiff) -> Iterator[list[Line]]:
    for hunk in diff.hunks:
        run: list[Line] = []
        for line in numbered(hunk):
            if line.sign != " ":
                run.append(line)
            elif run:
                yield run
                run = []
        if run:
            yield run


def _adopt_filler(run: Sequence[Line], authors: dict[Line, Action | None]) -> None:
    """Two diffs of one change can disagree on which blank line or bracket is the new one."""
    neighbour = next(filter(None, (authors[line] for line in run)), None)
    for line in run:
        if authors[line] is None and not any(map(str.isalnum, line.text)):
            authors[line] = neighbour
