"""What has changed since the last sign-off, apart from what a rebase or a merge of the base brought in."""

from functools import cached_property

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.review.earlier import Earlier
from replay.review.records.files import entry_of
from replay.review.records.placement import carried_back
from replay.review.versions import later_name, text_of_blob
from replay.worktree.branch import Branch
from replay.worktree.diff import Certainty, FileDiff
from replay.worktree.git import SUBMODULE_MODE, Entry

_LOST = "the reviewed version is not to be had, so this is the whole change"
_CLASHES = "the base has changed the reviewed lines, so this is the whole change"
_DROPPED = "no longer in the diff"


class DiffSince:
    def __init__(self, audit: Audit, earlier: Earlier) -> None:
        self._audit, self._earlier = audit, earlier
        self._reviewed = earlier.latest.files if earlier.latest else {}

    @cached_property
    def paths(self) -> list[str]:
        """In reading order, and then those that have left the diff."""
        dropped = (path for path in self._earlier.dropped if path not in self._former_names.values())
        return [*filter(self._earlier.is_new, self._audit.report.reading_order), *dropped]

    def diff(self, path: str) -> FileDiff:
        branch = self._audit.branch
        assert branch
        if path in branch.files:
            return self._since(branch.diff(path), branch.files[path].new)
        entry, text = branch.repository.tree(branch.base).get(path) if branch.base else None, branch.content(path) or ""
        return self._since(FileDiff(path, Certainty.EXACT, text, text, deleted=not entry, note=_DROPPED), entry)

    def _since(self, whole: FileDiff, now: Entry | None) -> FileDiff:
        """The reviewed change is made again on today's base, and the result is set against today's file."""
        path = whole.path if whole.path in self._reviewed else self._former_names.get(whole.path, "")
        if not (stored := self._reviewed.get(path)) or whole.before is None:
            return whole
        source = self._reviewed.get(stored.get("rename", {}).get("from", path), stored)
        before, after = entry_of(source["before"]), entry_of(stored["after"])
        if any(entry.mode == SUBMODULE_MODE for entry in (before, after) if entry):
            return whole
        old_base, reviewed = (text_of_blob(self._audit, path, entry.blob) if entry else "" for entry in (before, after))
        is_on_base = bool(before and after and now and not whole.created)
        if reviewed is None or (old_base is None and is_on_base):
            return replace(whole, note=_LOST)
        if is_on_base and old_base != whole.before:
            reviewed = carried_back(whole.before, old_base or "", reviewed)
        if reviewed is None:
            return replace(whole, note=_CLASHES)
        note = _DROPPED if whole.note == _DROPPED else ""
        if after and now and after.mode != now.mode:
            note = f"mode {after.mode} to {now.mode}"
        return replace(
            whole, before=reviewed, created=not after, old_path=None if path == whole.path else path, note=note
        )

    @cached_property
    def _former_names(self) -> dict[str, str]:
        """Of the files that the branch or its base has renamed since, by today's names."""
        branch, record = self._audit.branch, self._earlier.latest
        if not (branch and record):
            return {}
        gone = {path: stored["after"]["blob"] for path, stored in self._reviewed.items() if stored["after"]}
        gone = {path: blob for path, blob in gone.items() if path not in branch.files}
        head = gone and record.predicate["head"] and branch.repository.commit(record.predicate["head"])
        moved = Branch(branch.repository, head, branch.head).files.values() if head else ()
        names = {later_name(self._audit, path, blob): path for path, blob in gone.items()}
        names |= {file.path: file.old_path for file in moved if file.old_path and file.old_path in gone}
        return {new: old for new, old in names.items() if new and new in branch.files and new not in self._reviewed}
