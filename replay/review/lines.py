"""Pins a note to lines of the final diff, and finds those lines again after the file has changed."""

from typing import NamedTuple

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.parsers.errors import ReplayError
from replay.review.records.account import Account
from replay.review.remarks import Note
from replay.review.versions import later_name, text_of_blob
from replay.worktree.diff import changed_blocks, numbered, split_lines

# Of a longer range, a note quotes only this many lines.
_MOST_QUOTED = 30


class Rewording(NamedTuple):
    """What became of an outdated note's lines. Unmasked."""

    before: list[str]
    # None if it is not known what took their place.
    after: list[str] | None
    # Where that is in the file now.
    line: int | None


def pinned(audit: Audit, note: Note, path: str, numbers: range, *, removed: bool) -> Note:
    if path not in audit.diffs.final_paths():
        raise ReplayError(f"{path} is not in the diff under review. Give its path from the top of the repository.")
    lines = _lines(audit, path, removed)
    if (missing := next((number for number in numbers if number not in lines), None)) is not None:
        side = "before" if removed else "after"
        raise ReplayError(f"{path} has no line {missing} {side} the change. Check the number.")
    excerpt = "\n".join(audit.masker.quote(lines[number]) for number in numbers[:_MOST_QUOTED])
    return _at(replace(note, path=path, blob=_blob(audit, path, removed), removed=removed, excerpt=excerpt), numbers)


def followed(audit: Audit, note: Note) -> Note:
    """Returns the note on the same lines, wherever they are now. If they have changed, it is marked as outdated."""
    assert note.path and note.line
    path = note.path if note.path in audit.diffs.final_paths() else later_name(audit, note.path, note.blob)
    if not path:
        return replace(note, outdated=True)
    earlier, blob = text_of_blob(audit, note.path, note.blob), _blob(audit, path, note.removed)
    note = replace(note, path=path)
    if blob and blob == note.blob:
        return replace(note, outdated=False)
    lines = _lines(audit, path, note.removed)
    start = _by_excerpt(audit, note, lines) if earlier is None else _by_diff(note, split_lines(earlier), lines)
    if start is None:
        return replace(note, outdated=True)
    return _at(replace(note, blob=blob, outdated=False), range(start, start + len(note.lines)))


def rewording_of(audit: Audit, note: Note) -> Rewording:
    assert note.path
    earlier = text_of_blob(audit, note.path, note.blob)
    if earlier is None or not audit.branch:
        return Rewording(note.excerpt.split("\n") if note.excerpt else [], None, None)
    old = split_lines(earlier)
    if note.removed and note.path in audit.branch.files:
        new = split_lines(audit.diffs.final(note.path).before or "")
    else:
        new = split_lines(audit.branch.content(note.path) or "")
    # Lines that were only indented anew would widen it to all of their block.
    _, after = _widened(note.lines, *([line.strip() for line in side] for side in (old, new)))
    before = old[note.lines.start - 1 : note.lines.stop - 1]
    return Rewording(before, new[after.start : after.stop], min(after.start + 1, len(new)))


def _at(note: Note, numbers: range) -> Note:
    return replace(note, line=numbers[0], end_line=numbers[-1] if len(numbers) > 1 else None)


def _by_diff(note: Note, old: list[str], lines: dict[int, str]) -> int | None:
    """Lines that were moved count as the same only if nothing else reads like them."""
    new, noted = list(lines.values()), old[note.lines.start - 1 : note.lines.stop - 1]
    before, after = _widened(note.lines, old, new)
    if old[before.start : before.stop] == new[after.start : after.stop]:
        return after.start + 1
    places, earlier_places = (
        [at for at in range(len(text)) if text[at : at + len(noted)] == noted] for text in (new, old)
    )
    return places[0] + 1 if len(places) == len(earlier_places) == 1 else None


def _widened(numbers: range, old: list[str], new: list[str]) -> tuple[range, range]:
    """Returns those lines with every change that touches them, before and after. The ranges are 0-based."""
    start, stop = numbers.start - 1, numbers.stop - 1
    shift = growth = 0
    for block in changed_blocks(old, new):
        if block.old.stop <= start:
            shift += len(block.new) - len(block.old)
        elif block.old.start < stop:
            start, stop = min(start, block.old.start), max(stop, block.old.stop)
            growth += len(block.new) - len(block.old)
    return range(start, stop), range(start + shift, stop + shift + growth)


def _by_excerpt(audit: Audit, note: Note, lines: dict[int, str]) -> int | None:
    """Returns the nearest place that reads the same."""
    # A record hides more of a line than a draft does.
    clean = Account(audit).clean
    excerpt, origin = [clean(line) for line in note.excerpt.split("\n")], note.lines.start

    def reads_the_same(start: int) -> bool:
        if start + len(note.lines) - 1 not in lines:
            return False
        return all(clean(audit.masker.quote(lines.get(at, ""))) == line for at, line in enumerate(excerpt, start))

    return next(filter(reads_the_same, sorted(lines, key=lambda number: abs(number - origin))), None)


def _blob(audit: Audit, path: str, removed: bool) -> str | None:
    if not audit.branch:
        return None
    file = audit.branch.files[path]
    entry = file.old if removed else file.new
    return entry.blob if entry else None


def _lines(audit: Audit, path: str, removed: bool) -> dict[int, str]:
    diff = audit.diffs.final(path)
    if (text := diff.before if removed else diff.after) is not None:
        return dict(enumerate(split_lines(text), 1))
    shown = ((line.old if removed else line.new, line.text) for hunk in diff.hunks for line in numbered(hunk))
    return {number: text for number, text in shown if number}
