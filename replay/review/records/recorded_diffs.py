"""The diff that a record was made on, fetched from git again."""

from functools import cached_property

from msgspec.structs import replace

from replay.audit.target import Target
from replay.parsers.file_ops import Hunk
from replay.review.record import Record
from replay.review.records.files import FileChange, changes_in, changes_of, entry_of
from replay.review.records.rebuilding import action_at
from replay.session.spool import decode
from replay.session.steps import Action, Step
from replay.session.timeline import Timeline
from replay.worktree.branch import Branch, ShippedFile
from replay.worktree.changes import Change
from replay.worktree.diff import Certainty, FileDiff, Line, numbered
from replay.worktree.tracing import Trace
from replay.worktree.views import Diffs
from replay.worktree.worktree import Worktree

REBASED_NOTE = "the reviewed lines, on a later base"


class RecordedBranch(Branch):
    """By blob ids, which outlast the commits that they were reviewed in."""

    def __init__(self, target: Target, record: Record) -> None:
        super().__init__(target.repository, record.predicate["base"], record.predicate["head"])
        self._target, self._record = target, record

    @cached_property
    def files(self) -> dict[str, ShippedFile]:
        reviewed, files = self._record.files, {}
        for path, stored in reviewed.items():
            rename = stored.get("rename", {})
            old_path = rename["from"] if rename.get("to") == path and rename["from"] in reviewed else None
            if old_path or not rename:
                old = entry_of(reviewed[old_path or path]["before"])
                files[path] = ShippedFile(path, old, entry_of(stored["after"]), old_path, not old and "stray" in stored)
        return files

    def content(self, path: str) -> str | None:
        entry = self.files[path].new if path in self.files else None
        data = self.repository.blob(entry.blob) if entry and entry.blob else None
        return None if data is None else decode(data)

    def shown(self, file: ShippedFile) -> list[FileChange]:
        """What `diff` shows for one of `files`: its reviewed blobs, else the same change elsewhere, else nothing."""
        return changes_of(*found) if (found := self._find(file)) else []

    def _diff(self, file: ShippedFile) -> FileDiff:
        branch, found = self._find(file) or (self, file)
        if branch is self:
            return super()._diff(file)
        is_rebased = found.new != file.new and not self._record.files[file.path].get("secret")
        return replace(branch.diff(found.path), note=REBASED_NOTE) if is_rebased else branch.diff(found.path)

    def _find(self, file: ShippedFile) -> tuple[Branch, ShippedFile] | None:
        if super()._diff(file).certainty is Certainty.EXACT:
            return self, file
        for changes in self._later_forms:
            change = changes.get(file.path)
            if change and change.compare(self._record).holds and file.path in change.branch.files:
                return change.branch, change.branch.files[file.path]
        return None

    @cached_property
    def _later_forms(self) -> list[dict[str, FileChange]]:
        """Where a rebased or uncommitted change may be now: on this branch, or in the merge that brought the record."""
        target, repository = self._target, self.repository
        branches = [target.whole_diff()]
        search = ("rev-list", "-1", "--first-parent", target.commit or "HEAD", "--", self._record.path)
        if merge := repository.ask(*search):
            branches.append(Branch(repository, repository.commit(f"{merge}^"), merge))
        return list(map(changes_in, branches))


class RecordedDiffs(Diffs):
    """A record holds no content, so a step's diff is those lines of the final one that it wrote."""

    def __init__(self, worktree: Worktree, branch: Branch | None, timeline: Timeline, record: Record) -> None:
        super().__init__(worktree, timeline, branch)
        self._runs = {
            file["path"]: [
                (sign, run["first"], run["last"], action_at(timeline, run["step"]))
                for sign, side in (("+", "added"), ("-", "removed"))
                for run in file[side]
            ]
            for file in record.predicate["files"]
        }
        self._recorded_traces: dict[str, Trace] = {}
        self._has_log = record.has_log

    def of_step(self, step: Step) -> list[FileDiff]:
        return [self._part(diff, step.number, step.number) for diff in super().of_step(step)]

    def across(self, changes: list[Change]) -> FileDiff:
        return self._part(super().across(changes), changes[0].step, changes[-1].step)

    def trace(self, path: str) -> Trace:
        if not self._has_log:
            return Trace(self.final(path), {})
        if path not in self._recorded_traces:
            diff = self.final(path)
            # The record's line numbers are those of the blobs that it names.
            runs = () if diff.note == REBASED_NOTE else self._runs.get(path, ())
            lines = [line for hunk in diff.hunks for line in numbered(hunk) if line.sign != " "]
            end = max((line.new or line.old or 0 for line in lines), default=0)
            authors = {
                (sign, n): action for sign, first, last, action in runs for n in range(first, min(last, end) + 1)
            }
            by_line = {line: authors.get((line.sign, line.new or line.old or 0)) for line in lines}
            self._recorded_traces[path] = Trace(diff, by_line)
        return self._recorded_traces[path]

    def _part(self, diff: FileDiff, first: int, last: int) -> FileDiff:
        shipped = self.trace(diff.path).authors if self._branch and diff.path in self._branch.files else {}
        hunks = _hunks([line for line, author in shipped.items() if _is_between(author, first, last)])
        note = "only the lines that were shipped" if hunks else "the record does not hold this change"
        certainty = Certainty.PARTIAL if hunks else Certainty.UNKNOWN
        return FileDiff(diff.path, certainty, fragments=hunks, created=diff.created, deleted=diff.deleted, note=note)


def _is_between(author: Action | None, first: int, last: int) -> bool:
    return author is not None and first <= author.number <= last


def _hunks(lines: list[Line]) -> tuple[Hunk, ...]:
    runs: list[list[Line]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        if last and last.sign == line.sign and (last.new or last.old or 0) + 1 == (line.new or line.old):
            runs[-1].append(line)
        else:
            runs.append([line])
    return tuple(Hunk(tuple(line.sign + line.text for line in run), run[0].old, run[0].new) for run in runs)
