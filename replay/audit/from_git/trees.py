"""Reads a ref's folders one at a time. A recursive listing would not end on a tree that holds itself many times."""

from typing import NamedTuple

from replay.parsers.decoding import loads
from replay.parsers.errors import UnusableLog
from replay.parsers.events import Json
from replay.parsers.fields import table
from replay.parsers.limits import MIB, SIDE_FILE_BYTES, UNPACKED_BYTES
from replay.parsers.patterns import regex
from replay.worktree.git import Repository

# Some thirty times what a thousand checkpoints hold.
_MOST_ENTRIES = 500_000
_ENTRY = {size: regex(rb"(?s)(\d++) ([^\0]*+)\0(.{%d})" % size) for size in (20, 32)}
_FOLDER_MODE, _FILE_MODES = b"40000", (b"100644", b"100755")


class Folder(NamedTuple):
    """Object ids, by name. Links and submodules are left out."""

    files: dict[str, str]
    folders: dict[str, str]


class Blob(NamedTuple):
    id: str
    # None if this clone lacks it.
    size: int | None


class Trees:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._entries = self._bytes = 0

    def folder(self, name: str) -> Folder:
        """`name` is a tree's id, or `COMMIT:PATH`. Empty if there is no such folder."""
        folder = Folder({}, {})
        tree_id, data = self._read(name, "tree")
        entries = _ENTRY[len(tree_id) // 2].findall(data) if data else []
        self._entries += len(entries)
        if self._entries > _MOST_ENTRIES:
            raise UnusableLog(f"The checkpoints in git hold more than the limit of {_MOST_ENTRIES:,} files.")
        for mode, entry, object_id in entries:
            if mode == _FOLDER_MODE:
                folder.folders[entry.decode(errors="replace")] = object_id.hex()
            elif mode in _FILE_MODES:
                folder.files[entry.decode(errors="replace")] = object_id.hex()
        return folder

    def document(self, name: str) -> Json:
        """Empty unless the blob is a small JSON object."""
        return table(loads(self._read(name, "blob")[1] or b"{}"))

    def blob(self, blob_id: str) -> Blob:
        found = self.repository.find_object(blob_id)
        return Blob(blob_id, found.size if found and found.kind == "blob" else None)

    def _read(self, name: str, kind: str) -> tuple[str, bytes]:
        found = self.repository.find_object(name)
        if not found or found.kind != kind or found.size > SIDE_FILE_BYTES:
            return "", b""
        self._bytes += found.size
        if self._bytes > UNPACKED_BYTES:
            raise UnusableLog(f"The checkpoints in git describe themselves in more than {UNPACKED_BYTES // MIB} MiB.")
        return found.id, self.repository.blob(found.id) or b""
