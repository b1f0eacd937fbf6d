"""What git would store for the files in the work tree, worked out without running a filter."""

import hashlib
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.worktree.git import EXECUTABLE_MODE, FILE_MODE, LINK_MODE, SUBMODULE_MODE, Entry, Repository

# Windows allows a command line 32,767 characters. Each path may also get quotes, a space and `:(literal)`.
_CHARACTERS_PER_CALL, _AROUND_A_PATH = 30_000, 13
_LFS_HEADER = b"version https://git-lfs.github.com/spec/v1\n"
# A path as `ls-files --stage --debug -z` describes it.
_INDEX_ENTRY = regex(
    r"(?P<mode>\d{6}) (?P<blob>\w+) 0\t(?P<path>[^\0]+)\0"
    r".*\n  mtime: (?P<seconds>\d+):(?P<nanoseconds>\d+)\n.*\n.*\n  size: (?P<size>\d+)"
)
# The index keeps the low 32 bits of a size.
_SIZE_RANGE = 1 << 32


class Hashed(NamedTuple):
    blob: str
    # A clean filter will make another blob of it, which cannot be known. `blob` is of the file as it stands.
    unfiltered: bool = False


class _Staged(NamedTuple):
    entry: Entry
    has_same_size: bool
    # The file has not been written since git made this entry from it, or it from this entry.
    is_fresh: bool


class Checkout:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def mode(self, path: str) -> str:
        """For a file that the index lacks."""
        location = self._repository.top / path
        if location.is_symlink():
            return LINK_MODE
        return EXECUTABLE_MODE if location.stat().st_mode & 0o100 and self._repository.keeps_modes else FILE_MODE

    def hash(self, modes: dict[str, str]) -> dict[str, Hashed]:
        """Takes the mode of each path."""
        hashed: dict[str, Hashed] = {}
        regular = [path for path, mode in modes.items() if mode not in (SUBMODULE_MODE, LINK_MODE)]
        for path in modes.keys() - regular:
            location = self._repository.top / path
            if modes[path] == SUBMODULE_MODE:
                hashed[path] = Hashed(Repository(location).commit("HEAD") or "")
            else:
                hashed[path] = Hashed(self._repository.id_of(self.read(path, LINK_MODE) or b""))
        filters = self._filters(regular)
        staged = self._staged(filters)
        for path, name in filters.items():
            if path in staged and staged[path].is_fresh:
                hashed[path] = Hashed(staged[path].entry.blob)
            elif name == "lfs":
                hashed[path] = Hashed(self._repository.id_of(_lfs_pointer(self._repository.top / path)))
        rest = [path for path in regular if path not in hashed]
        keeping_crlf = self._keeping_crlf(rest)
        blobs = self._hash_files(keeping_crlf, "--no-filters") | self._hash_files(set(rest) - keeping_crlf)
        return hashed | {path: Hashed(blob, unfiltered=path in filters) for path, blob in blobs.items()}

    def staged_if_same_size(self, path: str) -> Entry | None:
        """What a filtered file most likely still is, when only its time shows a change."""
        staged = self._staged([path]).get(path)
        return staged.entry if staged and staged.has_same_size else None

    def unfiltered_id(self, path: str, entry: Entry) -> str | None:
        """The id of the file as it stands here, if git vouches that its filter makes `entry` of that."""
        staged = self._staged([path]).get(path)
        if not (staged and staged.is_fresh and staged.entry == entry and self._filters([path])):
            return None
        return self._hash_files([path])[path]

    def size(self, path: str) -> int:
        try:
            return (self._repository.top / path).lstat().st_size
        except OSError:
            return 0

    def read(self, path: str, mode: str) -> bytes | None:
        """A link is its target's name, unless it is checked out as a plain file."""
        location = self._repository.top / path
        try:
            if mode == LINK_MODE and location.is_symlink():
                return os.fsencode(location.readlink())
            return location.read_bytes()
        except OSError:
            return None

    def _filters(self, paths: list[str]) -> dict[str, str]:
        """For each path that has a clean filter, its name. Git passes over one that is not configured."""
        if not (paths and self._repository.clean_filters):
            return {}
        fields = self._repository.fields("check-attr", "-z", "--stdin", "filter", stdin=os.fsencode("\0".join(paths)))
        named = zip(fields[::3], fields[2::3], strict=True)
        return {path: name for path, name in named if name in self._repository.clean_filters}

    def _staged(self, paths: Collection[str]) -> dict[str, _Staged]:
        staged = {}
        for listing in self._listings(paths, "--stage", "--debug"):
            for found in _INDEX_ENTRY.finditer(listing):
                try:
                    status = (self._repository.top / found["path"]).stat()
                except OSError:
                    continue
                seconds, nanoseconds = divmod(status.st_mtime_ns, 10**9)
                has_same_size = status.st_size % _SIZE_RANGE == int(found["size"])
                has_same_time = seconds == int(found["seconds"]) and int(found["nanoseconds"]) in (nanoseconds, 0)
                entry = Entry(found["mode"], found["blob"])
                staged[found["path"]] = _Staged(entry, has_same_size, has_same_size and has_same_time)
        return staged

    def _keeping_crlf(self, paths: list[str]) -> set[str]:
        """`git add` leaves a file that is stored with CRLF so, unless told that it is text. `hash-object` does not."""
        rows = (row.partition("\t") for listing in self._listings(paths, "--eol") for row in listing.split("\0"))
        stored_so = (row for row in rows if row[0].startswith(("i/crlf", "i/mixed")))
        return {path for about, _, path in stored_so if "text=auto" in about or about.rstrip().endswith("attr/")}

    def _listings(self, paths: Collection[str], *options: str) -> Iterable[str]:
        for batch in _batches(paths):
            literal = (f":(literal){path}" for path in batch)
            yield os.fsdecode(self._repository.run("ls-files", "-z", *options, "--", *literal))

    def _hash_files(self, paths: Collection[str], *options: str) -> dict[str, str]:
        blobs: dict[str, str] = {}
        for batch in _batches(paths):
            printed = self._repository.run("hash-object", *options, "--", *batch)
            blobs.update(zip(batch, printed.decode().split(), strict=True))
        return blobs


def _batches(paths: Collection[str]) -> list[list[str]]:
    batches: list[list[str]] = []
    room = 0
    for path in paths:
        if (size := len(path) + _AROUND_A_PATH) > room:
            batches.append([])
            room = _CHARACTERS_PER_CALL
        batches[-1].append(path)
        room -= size
    return batches


def _lfs_pointer(location: Path) -> bytes:
    """What Git LFS stores for a file. It leaves alone one that is empty, or a pointer already."""
    with location.open("rb") as file:
        start = file.read(1024)
        if not start or (start.startswith(_LFS_HEADER) and len(start) < 1024):
            return start
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return _LFS_HEADER + f"oid sha256:{digest}\nsize {file.tell()}\n".encode()
