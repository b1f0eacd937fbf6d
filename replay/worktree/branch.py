"""The change under review: which commits it lies between, and the files that differ."""

import os
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from replay.policy.locations import AUDITS_FOLDER
from replay.session.spool import decode
from replay.worktree.bookkeeping import ATTRIBUTES_PATH, is_bookkeeping, is_own_attributes, with_lf
from replay.worktree.checkout import Checkout
from replay.worktree.diff import Certainty, FileDiff
from replay.worktree.git import LARGEST_FILE, LINK_MODE, SUBMODULE_MODE, Entry, GitError, NotFetched, Repository

_NO_MODE = "000000"


class ShippedFile(Struct, frozen=True):
    path: str
    # None on the side where the file does not exist.
    old: Entry | None
    new: Entry | None
    # Set for a rename.
    old_path: str | None = None
    untracked: bool = False
    # `new` is of the file as it stands, and a clean filter will make another blob of it.
    unfiltered: bool = False

    @property
    def unpaired(self) -> list["ShippedFile"]:
        """A rename as the deletion and the addition that it is made of."""
        if not self.old_path:
            return [self]
        return [ShippedFile(self.old_path, self.old, None), replace(self, old=None, old_path=None)]


class Branch:
    """`base` is None in a repository with no commits; `head` is None for the work tree."""

    def __init__(
        self, repository: Repository, base: str | None, head: str | None, left_out: Collection[str] = ()
    ) -> None:
        """What the work tree holds for a path that is `left_out` is no part of it: see `without_strays`."""
        self.repository, self.base, self.head, self.left_out = repository, base, head, left_out
        self.checkout = Checkout(repository)
        self._diffs: dict[str, FileDiff] = {}

    @cached_property
    def files(self) -> dict[str, ShippedFile]:
        """Those to review: `every_file` but what sign-offs have added."""
        return {path: file for path, file in self.every_file.items() if not self._is_bookkeeping(file)}

    @cached_property
    def every_file(self) -> dict[str, ShippedFile]:
        """In path order. For the work tree, untracked files that git does not ignore are included."""
        base = self.base or self.repository.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        command = ["diff-tree", "-r", base, self.head] if self.head else ["diff-index", base]
        options = ["-z", "--raw", "--no-abbrev", "--ignore-submodules=dirty"]
        try:
            files = _parse_raw(self.repository.fields(command[0], *options, "--find-renames", *command[1:], "--"))
        except NotFetched:  # only the search for renames reads content
            files = _parse_raw(self.repository.fields(command[0], *options, "--no-renames", *command[1:], "--"))
        if not self.head:
            files = self._with_work_tree(files)
        files = [part for file in files for part in (file.unpaired if _touches_records(file) else [file])]
        return {file.path: file for file in sorted(files, key=lambda file: file.path)}

    def without_strays(self, was_written: Callable[[str], bool]) -> "Branch":
        """Without the untracked files that no session wrote, and filtered ones that seem only to have been touched."""
        strays = [
            path
            for path, file in self.files.items()
            if (file.untracked or file.unfiltered)
            and not was_written(path)
            and (file.untracked or self.checkout.staged_if_same_size(path))
        ]
        return Branch(self.repository, self.base, None, strays) if strays else self

    def contains(self, path: str) -> bool:
        return path in self.files or path in self._renamed

    def untracked_since(self, path: str) -> float | None:
        """When an untracked file was last written. None for any other."""
        is_untracked = path in self.files and self.files[path].untracked
        return (self.repository.top / path).lstat().st_mtime if is_untracked else None

    def has_content(self, path: str) -> bool:
        return self.diff(path).certainty is not Certainty.UNKNOWN

    def is_too_large(self, path: str) -> bool:
        """Whether it is in the diff, and one of its sides is past `LARGEST_FILE`."""
        return path in self.files and self._is_too_large(self.files[path])

    def submodule_holding(self, path: str) -> str | None:
        """Of those whose commit this diff changes."""
        return next((top for top in self._submodules if path.startswith(f"{top}/")), None)

    def content(self, path: str) -> str | None:
        """The file at the head; None if git has no such file there."""
        if self.head:
            data = self.repository.file(self.head, path)
        elif file := self.files.get(path):
            data = self._read_work_tree(file.path, file.new) if file.new else None
        else:
            data = self.repository.file(self.base, path) if self.base and path not in self._renamed else None
        return None if data is None else decode(data)

    def data(self, path: str) -> bytes:
        """What the head holds for a path of `every_file`; empty if nothing."""
        entry = self.every_file[path].new if path in self.every_file else None
        if not entry or entry.mode == SUBMODULE_MODE:
            return b""
        return self.repository.require_blob(entry.blob, path) if self.head else self._read_work_tree(path, entry) or b""

    def diff(self, path: str) -> FileDiff:
        if path not in self._diffs:
            self._diffs[path] = self._diff(self.files[path])
        return self._diffs[path]

    def _diff(self, file: ShippedFile) -> FileDiff:
        old, new = file.old, file.new
        diff = FileDiff(file.path, Certainty.EXACT, created=not old, deleted=not new, old_path=file.old_path)
        if any(entry.mode == SUBMODULE_MODE for entry in (old, new) if entry):
            diff.before, diff.after = (f"Submodule at {entry.blob}\n" if entry else "" for entry in (old, new))
            return diff
        if self._is_too_large(file):
            # The id stands for the content, so that a viewed mark lapses when that changes.
            diff.note = f"over {LARGEST_FILE // 1_000_000} MB, so not read" + (f" (blob {new.blob[:8]})" if new else "")
            return diff
        data = self.repository.blob(old.blob) if old else b""
        diff.before = None if data is None else decode(data)
        diff.after = self.content(file.path) if new else ""
        if diff.before is None or diff.after is None:
            diff.certainty, diff.note = Certainty.UNKNOWN, "git does not have its content"
        elif old and new and old.mode != new.mode:
            diff.note = f"mode {old.mode} to {new.mode}"
        elif file.untracked:
            diff.note = "untracked"
        return diff

    def _is_too_large(self, file: ShippedFile) -> bool:
        if file.new and not self.head and self.checkout.size(file.path) > LARGEST_FILE:
            return True
        stored = (entry for entry in (file.old, file.new) if entry and entry.mode != SUBMODULE_MODE)
        return any(self.repository.is_too_large(entry.blob) for entry in stored)

    @cached_property
    def _submodules(self) -> list[str]:
        return [path for path, file in self.files.items() if file.new and file.new.mode == SUBMODULE_MODE]

    @cached_property
    def _renamed(self) -> set[str]:
        return {file.old_path for file in self.files.values() if file.old_path}

    def _is_bookkeeping(self, file: ShippedFile) -> bool:
        if file.path == ATTRIBUTES_PATH and file.old:
            # A sign-off brings it up to date. A revert takes it along with the first record.
            was_own = is_own_attributes(self.repository.blob(file.old.blob) or b"")
            return was_own and (not file.new or is_own_attributes(self.data(file.path)))
        return not file.old and is_bookkeeping(file.path, self.data)

    def _with_work_tree(self, tracked: list[ShippedFile]) -> list[ShippedFile]:
        """Adds untracked files, and the blob ids that git has not worked out yet."""
        files = {file.path: file for file in tracked}
        for path in self.repository.fields("ls-files", "-z", "--others", "--exclude-standard"):
            # Neither a nested repository nor a file that only its owner can read would be committed.
            if not path.endswith("/") and path not in self.left_out and _is_readable(self.repository.top / path):
                old = files[path].old if path in files else None
                files[path] = ShippedFile(path, old, Entry(self.checkout.mode(path), ""), untracked=not old)
        for path in files.keys() & self.left_out:
            files[path] = replace(files[path], new=self.checkout.staged_if_same_size(path) or files[path].new)
        unhashed = {path: file.new for path, file in files.items() if file.new and not file.new.blob.strip("0")}
        for path, (blob, unfiltered) in self.checkout.hash({path: new.mode for path, new in unhashed.items()}).items():
            new = Entry(unhashed[path].mode, blob or unhashed[path].blob)
            files[path] = replace(files[path], new=new, unfiltered=unfiltered)
        # The index may not be refreshed, so files that were only touched are listed too.
        return [file for file in files.values() if file.old != file.new or file.old_path]

    def _read_work_tree(self, path: str, entry: Entry) -> bytes | None:
        """As git would store it: a CRLF checkout of an LF file is LF."""
        data = self.checkout.read(path, entry.mode)
        if data and b"\r\n" in data and entry.mode != LINK_MODE and self.repository.id_of(data) != entry.blob:
            return with_lf(data)
        return data


def merge_base(repository: Repository, target: str, head: str) -> str:
    """Histories with nothing in common, as after a rewritten root commit, are compared directly."""
    if base := repository.ask("merge-base", target, head):
        return base
    if repository.is_shallow:
        raise GitError("This shallow clone does not reach the branch's base. Run `git fetch --unshallow`.")
    return target


def _touches_records(file: ShippedFile) -> bool:
    """Records resemble each other, so git would take a deleted one and a new one for a rename."""
    return any(path.startswith(AUDITS_FOLDER) for path in (file.path, file.old_path or ""))


def _is_readable(location: Path) -> bool:
    return os.access(location, os.R_OK) or os.path.islink(location)  # noqa: PTH114 (never raises)


def _parse_raw(fields: list[str]) -> list[ShippedFile]:
    files = []
    remaining = iter(fields)
    for header in remaining:
        old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
        old_path = next(remaining) if status.startswith("R") else None
        old = None if old_mode == _NO_MODE else Entry(old_mode, old_blob)
        new = None if new_mode == _NO_MODE else Entry(new_mode, new_blob)
        files.append(ShippedFile(next(remaining), old, new, old_path))
    return files
