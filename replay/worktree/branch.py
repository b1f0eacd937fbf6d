"""The change under review: which commits it lies between, and the files that differ."""

import os
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from replay.policy.locations import AUDITS_FOLDER
from replay.session.spool import decode
from replay.worktree.bookkeeping import is_bookkeeping
from replay.worktree.diff import Certainty, FileDiff
from replay.worktree.git import SUBMODULE_MODE, Entry, GitError, Repository

_NO_MODE = "000000"
_LINK_MODE = "120000"


class ShippedFile(Struct, frozen=True):
    path: str
    # None on the side where the file does not exist.
    old: Entry | None
    new: Entry | None
    # Set for a rename.
    old_path: str | None = None
    untracked: bool = False

    @property
    def unpaired(self) -> list["ShippedFile"]:
        """A rename as the deletion and the addition that it is made of."""
        if not self.old_path:
            return [self]
        return [ShippedFile(self.old_path, self.old, None), ShippedFile(self.path, None, self.new)]


class Branch:
    """`base` is None in a repository with no commits; `head` is None for the work tree."""

    def __init__(self, repository: Repository, base: str | None, head: str | None) -> None:
        self.repository, self.base, self.head = repository, base, head
        self._diffs: dict[str, FileDiff] = {}

    @cached_property
    def files(self) -> dict[str, ShippedFile]:
        """Those to review: `every_file` but the records and signatures that sign-offs have added."""
        every = self.every_file
        return {path: file for path, file in every.items() if file.old or not is_bookkeeping(path, self.data)}

    @cached_property
    def every_file(self) -> dict[str, ShippedFile]:
        """In path order. For the work tree, untracked files that git does not ignore are included."""
        base = self.base or self.repository.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        command = ["diff-tree", "-r", base, self.head] if self.head else ["diff-index", base]
        options = ["-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=dirty"]
        files = _parse_raw(self.repository.fields(command[0], *options, *command[1:], "--"))
        if not self.head:
            files = self._with_work_tree(files)
        files = [part for file in files for part in (file.unpaired if _touches_records(file) else [file])]
        return {file.path: file for file in sorted(files, key=lambda file: file.path)}

    def contains(self, path: str) -> bool:
        return path in self.files or path in self._renamed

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
        return (entry and (self.repository.blob(entry.blob) if self.head else self._read_work_tree(path, entry))) or b""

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

    @cached_property
    def _submodules(self) -> list[str]:
        return [path for path, file in self.files.items() if file.new and file.new.mode == SUBMODULE_MODE]

    @cached_property
    def _renamed(self) -> set[str]:
        return {file.old_path for file in self.files.values() if file.old_path}

    def _with_work_tree(self, tracked: list[ShippedFile]) -> list[ShippedFile]:
        """Adds untracked files, and the blob ids that git has not worked out yet."""
        others = self.repository.fields("ls-files", "-z", "--others", "--exclude-standard")
        unstaged = {file.path: file for file in tracked}
        for path in others:
            # Neither a nested repository nor a file that only its owner can read would be committed.
            if not path.endswith("/") and _is_readable(self.repository.top / path):
                old = unstaged[path].old if path in unstaged else None
                unstaged[path] = ShippedFile(path, old, Entry(_mode(self.repository.top / path), ""), untracked=not old)
        files = list(unstaged.values())
        unhashed = [file for file in files if file.new and not file.new.blob.strip("0")]
        blobs = self._hash(unhashed)
        for file in unhashed:
            assert file.new
            new = Entry(file.new.mode, blobs[file.path])
            unstaged[file.path] = ShippedFile(file.path, file.old, new, file.old_path, file.untracked)
        # The index may not be refreshed, so files that were only touched are listed too.
        return [file for file in unstaged.values() if file.old != file.new or file.old_path]

    def _hash(self, files: list[ShippedFile]) -> dict[str, str]:
        blobs: dict[str, str] = {}
        regular: list[str] = []
        for file in files:
            assert file.new
            if file.new.mode == SUBMODULE_MODE:
                blobs[file.path] = Repository(self.repository.top / file.path).commit("HEAD") or file.new.blob
            elif file.new.mode == _LINK_MODE:
                target = self._read_work_tree(file.path, file.new) or b""
                blobs[file.path] = self.repository.run("hash-object", "--stdin", stdin=target).decode().strip()
            else:
                regular.append(file.path)
        for start in range(0, len(regular), 500):
            batch = regular[start : start + 500]
            blobs.update(zip(batch, self.repository.run("hash-object", "--", *batch).decode().split(), strict=True))
        return blobs

    def _read_work_tree(self, path: str, entry: Entry) -> bytes | None:
        """As git would store it: a link is its target's name, and a CRLF checkout of an LF file is LF."""
        location = self.repository.top / path
        try:
            data = os.fsencode(location.readlink()) if entry.mode == _LINK_MODE else location.read_bytes()
        except OSError:
            return None
        if b"\r\n" in data and entry.mode != _LINK_MODE:
            as_is = self.repository.run("hash-object", "--stdin", "--no-filters", stdin=data).decode().strip()
            return data if as_is == entry.blob else data.replace(b"\r\n", b"\n")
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


def _mode(location: Path) -> str:
    if location.is_symlink():
        return _LINK_MODE
    return "100755" if location.stat().st_mode & 0o100 else "100644"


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
