"""Describes each reviewed file, so that the same change is known again after a rebase and no other passes for it."""

import hashlib
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from replay.parsers.events import Json
from replay.review.record import Record
from replay.session.spool import decode, encode
from replay.text.secrets import is_credential_file
from replay.worktree.branch import Branch, ShippedFile
from replay.worktree.diff import hunks_between
from replay.worktree.git import SUBMODULE_MODE, Entry, GitError

# As far as git looks for a NUL byte.
_BINARY_PROBE = 8000


class Match(StrEnum):
    """How a file compares with what a record holds, from best to worst."""

    IDENTICAL = "identical"
    REBASED = "rebased"
    CHANGED = "changed"
    NOT_COVERED = "not-covered"

    @property
    def holds(self) -> bool:
        return self in (Match.IDENTICAL, Match.REBASED)


class FileChange(Struct, frozen=True, eq=False, dict=True):
    """One path of a diff. A rename is two, since git only sees one once both ends are staged."""

    branch: Branch
    file: ShippedFile
    # The rename that it is one end of.
    rename: "FileChange | None" = None

    @property
    def secret(self) -> bool:
        """A hash of a short secret can be reversed by guessing, so a record holds none of this file."""
        whole = (self.rename or self).file
        return any(map(is_credential_file, filter(None, (whole.path, whole.old_path))))

    def subject(self, *, stray: bool) -> Json:
        file = self.file
        annotations: Json = {"kind": "file", "before": self._side(file.old), "after": self._side(file.new)}
        if self.secret:
            # in-toto wants some digest, and the path's gives nothing away.
            digest = {"pathSha256": _sha256([encode(file.path)])}
            annotations["secret"] = True
        else:
            entry = file.new or file.old
            assert entry
            digest = {"gitCommit" if entry.mode == SUBMODULE_MODE else "gitBlob": entry.blob}
            annotations |= {"content": self._content_digest, "change": self._change_digest}
            if self.rename:
                whole = self.rename.file
                annotations["rename"] = {"from": whole.old_path, "to": whole.path, "change": self.rename._change_digest}
        return {"name": file.path, "digest": digest, "annotations": annotations | ({"stray": True} if stray else {})}

    def compare(self, record: Record) -> Match:
        reviewed = record.files.get(self.file.path)
        if reviewed is None:
            return Match.NOT_COVERED
        if reviewed.get("secret"):
            return self._compare_through_git(record.predicate["head"])
        before, after = entry_of(reviewed["before"]), entry_of(reviewed["after"])
        if (before, after) == (self.file.old, self.file.new):
            return Match.IDENTICAL
        if self._is_same_rename(record.files):
            return Match.REBASED
        if not self._has_modes(before, after):
            return Match.CHANGED
        if self._content_digest == reviewed.get("content"):
            return Match.IDENTICAL
        return Match.REBASED if self._is_on_new_base(before, reviewed.get("change")) else Match.CHANGED

    def _is_on_new_base(self, before: Entry | None, change: object) -> bool:
        """On the same base nothing excuses a difference, not even a line that moved to a place that reads the same."""
        old = self.file.old
        return bool(old and before and old.blob != before.blob) and self._change_digest == change

    def _is_same_rename(self, files: dict[str, Json]) -> bool:
        if not self.rename:
            return False
        whole = self.rename.file
        source, target = files.get(whole.old_path or "", {}), files.get(whole.path, {})
        reviewed = target.get("rename", {})
        before, after = entry_of(source.get("before")), entry_of(target.get("after"))
        return (
            reviewed.get("from") == whole.old_path
            and self.rename._has_modes(before, after)
            and self.rename._is_on_new_base(before, reviewed["change"])
        )

    def _has_modes(self, before: Entry | None, after: Entry | None) -> bool:
        """The same change of mode, or in both cases none."""
        was, now = ([entry and entry.mode for entry in pair] for pair in ((before, after), self._entries))
        return was == now or (was[0] == was[1] and now[0] == now[1])

    def _compare_through_git(self, reviewed_head: str | None) -> Match:
        commit = reviewed_head and self.branch.repository.commit(reviewed_head)
        same = commit and self.branch.repository.tree(commit).get(self.file.path) == self.file.new
        return Match.IDENTICAL if same else Match.CHANGED

    def _side(self, entry: Entry | None) -> Json | None:
        return entry and {"mode": entry.mode, "blob": None if self.secret else entry.blob}

    @property
    def _entries(self) -> tuple[Entry | None, Entry | None]:
        return self.file.old, self.file.new

    @cached_property
    def _content_digest(self) -> str:
        return _sha256(self._sides())

    @cached_property
    def _change_digest(self) -> str:
        """Of the changed lines and one line around them, without their numbers."""
        before, after = self._sides()
        if _is_binary(before) or _is_binary(after):
            return self._content_digest
        return _sha256(
            encode(line) for hunk in hunks_between(decode(before), decode(after), 1) for line in ("@", *hunk.lines)
        )

    def _sides(self) -> list[bytes]:
        old, new = self._entries
        sides = [self._stored(old), self._stored(new)]
        if new and new.mode != SUBMODULE_MODE and sides[1] is None and not self.branch.head:
            sides[1] = self.branch.data(self.file.path)
        if None in sides:
            raise GitError(f"This partial clone lacks the content of {self.file.path}. Clone without --filter.")
        return [side if _is_binary(side) else side.replace(b"\r\n", b"\n") for side in sides if side is not None]

    def _stored(self, entry: Entry | None) -> bytes | None:
        if entry is None:
            return b""
        return entry.blob.encode() if entry.mode == SUBMODULE_MODE else self.branch.repository.blob(entry.blob)


def changes_of(branch: Branch, file: ShippedFile) -> list[FileChange]:
    rename = FileChange(branch, file) if file.old_path else None
    return [FileChange(branch, part, rename) for part in file.unpaired]


def changes_in(branch: Branch) -> dict[str, FileChange]:
    changes = {change.file.path: change for file in branch.files.values() for change in changes_of(branch, file)}
    return dict(sorted(changes.items()))


def dropped_from(branch: Branch, record: Record) -> list[str]:
    """Reviewed changes that have left the diff, other than by arriving on the base."""
    present = {part.path for file in branch.files.values() for part in file.unpaired}
    gone = (path for path, reviewed in record.files.items() if path not in present and not reviewed.get("stray"))
    return [path for path in gone if not _is_on_base(branch, path, record.files[path])]


def _is_on_base(branch: Branch, path: str, reviewed: Json) -> bool:
    if not branch.base:
        return False
    before, after, now = (
        entry_of(reviewed["before"]),
        entry_of(reviewed["after"]),
        branch.repository.tree(branch.base).get(path),
    )
    if now == after:
        return True
    if not (after and after.blob and now) or now == before:
        return False
    # It arrived, and the base has moved on since.
    search = ("log", "-1", "--format=%H", f"--find-object={after.blob}", branch.base, "--", f":(literal){path}")
    return (before is None or before.blob != after.blob) and bool(branch.repository.ask(*search))


def entry_of(side: Json | None) -> Entry | None:
    return Entry(side["mode"], side["blob"] or "") if side else None


def _is_binary(data: bytes) -> bool:
    return b"\0" in data[:_BINARY_PROBE]


def _sha256(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(b"%d:" % len(part))
        digest.update(part)
    return digest.hexdigest()
