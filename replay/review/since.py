"""What has changed since the last sign-off, apart from what a rebase or a merge of the base brought in."""

from functools import cached_property

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.review.earlier import Earlier
from replay.review.records.files import entry_of
from replay.review.records.placement import carried_back
from replay.review.versions import text_of_blob
from replay.worktree.diff import Certainty, FileDiff
from replay.worktree.git import SUBMODULE_MODE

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
        return [*filter(self._earlier.is_new, self._audit.report.reading_order), *self._earlier.dropped]

    def diff(self, path: str) -> FileDiff:
        branch = self._audit.branch
        assert branch
        if path in branch.files:
            return self._since(branch.diff(path))
        now = branch.content(path)
        return self._since(FileDiff(path, Certainty.EXACT, now or "", now or "", deleted=now is None, note=_DROPPED))

    def _since(self, whole: FileDiff) -> FileDiff:
        """The reviewed change is made again on today's base, and the result is set against today's file."""
        if not (sides := self._reviewed_sides(whole)) or whole.before is None:
            return whole
        (old_base, reviewed), existed = sides
        if reviewed is None or (old_base is None and not whole.created):
            return replace(whole, note=_LOST)
        if old_base is not None and old_base != whole.before and existed and not whole.created:
            reviewed = carried_back(whole.before, old_base, reviewed)
        if reviewed is None:
            return replace(whole, note=_CLASHES)
        old_path = None if whole.path in self._reviewed else whole.old_path
        return replace(whole, before=reviewed, created=not existed, old_path=old_path)

    def _reviewed_sides(self, whole: FileDiff) -> tuple[tuple[str | None, str | None], bool] | None:
        """Returns the file before and after the reviewed change, and whether it existed after. None if not reviewed."""
        path = whole.path if whole.path in self._reviewed else whole.old_path or ""
        if not (stored := self._reviewed.get(path)):
            return None
        source = self._reviewed.get(stored.get("rename", {}).get("from", path), stored)
        before, after = entry_of(source["before"]), entry_of(stored["after"])
        if any(entry.mode == SUBMODULE_MODE for entry in (before, after) if entry):
            return None
        old, new = (text_of_blob(self._audit, path, entry.blob) if entry else "" for entry in (before, after))
        return (old, new), after is not None
