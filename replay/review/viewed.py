"""How much of the diff the reviewer has marked as viewed."""

from typing import NamedTuple

from replay.review.record import Record
from replay.review.review import Review
from replay.review.since import DiffSince
from replay.review.stretches import stretches_of
from replay.text.wording import count_of
from replay.worktree.diff import FileDiff


class Viewed(NamedTuple):
    """The totals leave out folded files, which need no reading."""

    paths: tuple[str, ...] = ()
    total_files: int = 0
    lines: int = 0
    total_lines: int = 0
    folded_files: int = 0

    @property
    def summary(self) -> str:
        words = f"{len(self.paths)} of {count_of(self.total_files, 'file')}"
        if self.lines not in (0, self.total_lines):
            words += f" and {self.lines:,} of {count_of(self.total_lines, 'changed line')}"
        return f"{words}, with {count_of(self.folded_files, 'more file')} folded" if self.folded_files else words


def viewed_so_far(review: Review) -> Viewed:
    order, since = review.audit.report.reading_order, DiffSince(review.audit, review.earlier)
    diffs = [review.audit.diffs.final(path) for path, placement in order.items() if not placement.folded]
    read_before = _viewed_last_time(review)
    paths, lines = [], 0
    for diff in diffs:
        path = diff.path
        if is_viewed(review, diff) or (
            path in read_before and (not review.is_new(path) or is_viewed(review, since.diff(path)))
        ):
            paths.append(path)
            lines += diff.added + diff.removed
        elif marked := review.viewed_in(path):
            lines += sum(len(stretch.lines) for stretch in stretches_of(diff) if stretch.key in marked)
    total = sum(diff.added + diff.removed for diff in diffs)
    return Viewed(tuple(paths), len(diffs), lines, total, len(order) - len(diffs))


def is_viewed(review: Review, diff: FileDiff) -> bool:
    marked = review.viewed_in(diff.path)
    return bool(marked) and all(stretch.key in marked for stretch in stretches_of(diff))


def carry_over(review: Review, since: FileDiff) -> None:
    """Gives a file that was viewed last time the mark that its changes since then have."""
    if since.path in _viewed_last_time(review):
        keys = [stretch.key for stretch in stretches_of(review.audit.diffs.final(since.path))]
        review.mark_viewed(since.path, keys, viewed=is_viewed(review, since))


def recall_marks(review: Review) -> None:
    """On another machine, the reviewer's last record has the marks that the draft lacks."""
    for path in _viewed_last_time(review) & review.audit.report.reading_order.keys():
        if not review.is_new(path):
            review.marks_on_record[path] = [stretch.key for stretch in stretches_of(review.audit.diffs.final(path))]


def viewed_by(record: Record) -> Viewed | None:
    """None for a record that does not say."""
    stored = record.predicate.get("viewed")
    return Viewed(tuple(stored["paths"]), *(stored[name] for name in Viewed._fields[1:])) if stored else None


def _viewed_last_time(review: Review) -> set[str]:
    """Whoever viewed a file then, and its changes since, has viewed it all. Another reviewer's marks do not count."""
    record = review.latest
    viewed = viewed_by(record) if record and set(review.reviewers) <= set(record.reviewers) else None
    return set(viewed.paths) if viewed else set()
