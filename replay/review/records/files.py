"""Describes each reviewed file, so that the same change is known again after a rebase and no other passes for it."""

import hashlib
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from replay.parsers.events import Json
from replay.review.record import Record
from replay.review.records.placement import carried_back, has_one_place, headings_of
from replay.review.records.seals import fits_seal, seal
from replay.session.spool import decode, encode
from replay.text.secrets import is_credential_file
from replay.worktree.bookkeeping import record_name, with_lf
from replay.worktree.branch import Branch, ShippedFile
from replay.worktree.diff import hunks_between
from replay.worktree.git import SUBMODULE_MODE, Entry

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
        """A quick hash of a short secret can be reversed by guessing. A filter may be there to encrypt its file."""
        whole = (self.rename or self).file
        return whole.unfiltered or any(map(is_credential_file, filter(None, (whole.path, whole.old_path))))

    def subject(self, *, stray: bool, approved: bool) -> Json:
        file = self.file
        annotations: Json = {"kind": "file", "before": self._side(file.old), "after": self._side(file.new)}
        # in-toto wants some digest, and takes it for content that is vouched for. The path's is neither.
        digest = {"pathSha256": _sha256([encode(file.path)])}
        if self.secret:
            annotations["secret"] = True
            # A secret that was turned down may be purged from git, and must not live on here.
            if approved:
                annotations["seal"] = seal(*self._entries)
        else:
            if file.new:
                digest = {"gitCommit" if file.new.mode == SUBMODULE_MODE else "gitBlob": file.new.blob}
            # A file that is too large to read is known by its blobs alone.
            if not self.branch.is_too_large((self.rename or self).file.path):
                annotations |= self._digests()
        return {"name": file.path, "digest": digest, "annotations": annotations | ({"stray": True} if stray else {})}

    def compare(self, record: Record) -> Match:
        reviewed = record.files.get(self.file.path)
        if reviewed is None:
            return Match.NOT_COVERED
        if "seal" in reviewed:
            return Match.IDENTICAL if self._fits_seal(reviewed["seal"]) else Match.CHANGED
        if reviewed.get("secret"):
            return self._compare_through_git(record.predicate["head"])
        before, after = entry_of(reviewed["before"]), entry_of(reviewed["after"])
        if (before, after) == self._entries:
            return Match.IDENTICAL
        if self._is_same_rename(record.files):
            return Match.REBASED
        if not self._has_modes(before, after):
            return Match.CHANGED
        if _blobs(before, after) == _blobs(*self._entries):
            return Match.IDENTICAL
        is_rebased = self._is_on_new_base(before, after, reviewed.get("change"), reviewed.get("place"))
        return Match.REBASED if is_rebased else Match.CHANGED

    def has_other_line_endings(self, record: Record) -> bool:
        """For one that has changed: whether that is all."""
        reviewed = record.files[self.file.path].get("content")
        return reviewed is not None and reviewed == self._content_digest

    def undoes(self, record: Record) -> bool:
        reviewed = record.files.get(self.file.path)
        if not reviewed:
            return False
        old, new = self._entries
        if new == entry_of(reviewed["before"]) or ("seal" in reviewed and fits_seal(reviewed["seal"], new, old)):
            return True
        is_comparable = bool(old and new and "change" in reviewed)
        return is_comparable and reviewed["change"] == _change_digest(*reversed(self._sides))

    def _digests(self) -> Json:
        digests: Json = {"content": self._content_digest, "change": self._change_digest}
        digests["place"] = (self.rename or self)._place_digest
        if self.rename:
            whole = self.rename.file
            digests["rename"] = {"from": whole.old_path, "to": whole.path, "change": self.rename._change_digest}
        return digests

    def _is_on_new_base(self, before: Entry | None, after: Entry | None, change: object, place: object) -> bool:
        """On the same base nothing excuses a difference, not even a line that moved to a place that reads the same."""
        old, repository = self.file.old, self.branch.repository
        if not (change and old and before and after and old.blob != before.blob and self._change_digest == change):
            return False
        if (reviewed_base := repository.blob(before.blob)) is None:
            return self._is_placed_without_it(place)
        result = carried_back(*map(decode, (reviewed_base, *_with_endings_of(reviewed_base, *self._stored_sides))))
        return result is not None and repository.id_of(encode(result)) == after.blob

    def _is_placed_without_it(self, place: object) -> bool:
        """The reviewed base is gone, as after the branch that this one was stacked on was squashed."""
        if place not in (None, self._place_digest) or len(set(map(_endings, self._stored_sides))) > 1:
            return False
        base, head = map(decode, self._sides)
        return has_one_place(base, head, by_headings=place is not None)

    def _fits_seal(self, sealed: str) -> bool:
        old, new = self._entries
        if fits_seal(sealed, old, new):
            return True
        # It may have been reviewed before it went through its filter.
        if new and (unfiltered := self.branch.checkout.unfiltered_id(self.file.path, new)):
            return fits_seal(sealed, old, Entry(new.mode, unfiltered))
        return False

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
            and self.rename._is_on_new_base(before, after, reviewed["change"], target.get("place"))
        )

    def _has_modes(self, before: Entry | None, after: Entry | None) -> bool:
        """The same change of mode, or in both cases none."""
        was, now = ([entry and entry.mode for entry in pair] for pair in ((before, after), self._entries))
        return was == now or (was[0] == was[1] and now[0] == now[1])

    def _compare_through_git(self, reviewed_head: str | None) -> Match:
        """For a record that has no seal."""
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
        return _sha256(self._sides)

    @cached_property
    def _change_digest(self) -> str:
        return _change_digest(*self._sides)

    @cached_property
    def _place_digest(self) -> str:
        base, head = self._sides
        is_text = not (_is_binary(base) or _is_binary(head))
        return _sha256(map(encode, headings_of(decode(base), decode(head)) if is_text else ()))

    @property
    def _sides(self) -> list[bytes]:
        return [side if _is_binary(side) else with_lf(side) for side in self._stored_sides]

    @property
    def _stored_sides(self) -> tuple[bytes, bytes]:
        old, new = self._entries
        if new and new.mode != SUBMODULE_MODE and not self.branch.head:
            return self._stored(old), self.branch.repository.blob(new.blob) or self.branch.data(self.file.path)
        return self._stored(old), self._stored(new)

    def _stored(self, entry: Entry | None) -> bytes:
        if entry is None:
            return b""
        if entry.mode == SUBMODULE_MODE:
            return entry.blob.encode()
        return self.branch.repository.require_blob(entry.blob, self.file.path)


def changes_of(branch: Branch, file: ShippedFile) -> list[FileChange]:
    rename = FileChange(branch, file) if file.old_path else None
    return [FileChange(branch, part, rename) for part in file.unpaired]


def changes_in(branch: Branch) -> dict[str, FileChange]:
    changes = {change.file.path: change for file in branch.files.values() for change in changes_of(branch, file)}
    return dict(sorted(changes.items()))


def differences_from(branch: Branch, record: Record) -> list[str]:
    """Files whose change is not the one that was reviewed, and then those whose change has left the diff."""
    changed = [path for path, change in changes_in(branch).items() if not change.compare(record).holds]
    return [*changed, *dropped_from(branch, record)]


def dropped_from(branch: Branch, record: Record) -> list[str]:
    """Reviewed changes that have left the diff, other than by arriving on the base."""
    present = {part.path for file in branch.files.values() for part in file.unpaired}
    # An earlier record that a revert took away may be put back.
    gone = (path for path in record.files if path not in present and not record_name(path))
    gone = (path for path in gone if not record.files[path].get("stray"))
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
    if "seal" in reviewed:
        # A filter may have stripped all that had changed.
        return FileChange(branch, ShippedFile(path, now, now))._fits_seal(reviewed["seal"])
    if not (after and after.blob and now) or now == before:
        return False
    # It arrived, and the base has moved on since.
    search = ("log", "-1", "--format=%H", f"--find-object={after.blob}", branch.base, "--", f":(literal){path}")
    return (before is None or before.blob != after.blob) and bool(branch.repository.ask(*search))


def entry_of(side: Json | None) -> Entry | None:
    return Entry(side["mode"], side["blob"] or "") if side else None


def _blobs(*entries: Entry | None) -> list[str | None]:
    return [entry.blob if entry else None for entry in entries]


def _change_digest(before: bytes, after: bytes) -> str:
    """Of the changed lines and one line around them, without their numbers."""
    if _is_binary(before) or _is_binary(after):
        return _sha256([before, after])
    hunks = hunks_between(decode(before), decode(after), 1)
    return _sha256(encode(line) for hunk in hunks for line in ("@", *hunk.lines))


def _with_endings_of(reviewed_base: bytes, base: bytes, head: bytes) -> tuple[bytes, bytes]:
    """Undoes a conversion of the whole file that the base made, and the branch only followed."""
    if _endings(base) != _endings(head) or len(_endings(base)) != 1 or len(_endings(reviewed_base)) != 1:
        return base, head
    (ending,) = _endings(reviewed_base)
    return with_lf(base).replace(b"\n", ending), with_lf(head).replace(b"\n", ending)


def _endings(data: bytes) -> tuple[bytes, ...]:
    crlf = data.count(b"\r\n")
    return tuple(ending for ending, count in ((b"\r\n", crlf), (b"\n", data.count(b"\n") - crlf)) if count)


def _is_binary(data: bytes) -> bool:
    return b"\0" in data[:_BINARY_PROBE]


def _sha256(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(b"%d:" % len(part))
        digest.update(part)
    return digest.hexdigest()
