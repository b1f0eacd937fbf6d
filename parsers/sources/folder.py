"""A log that is a folder: a file that describes the session, and a numbered file for each event."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Self

from replay.parsers.decoding import loads
from replay.parsers.events import Json, Notice
from replay.parsers.fields import table
from replay.parsers.patterns import regex
from replay.parsers.sources.files import read_whole
from replay.parsers.sources.snapshots import HEAD, TAIL, Placed, SnapshotSource, damaged

_NUMBERED = regex(r"(?:[a-z]+-)?(\d{1,9})(?:-[\w-]+)?\.json")


class FolderSource(SnapshotSource):
    head_file: ClassVar[str]
    events_folder: ClassVar[str]

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._head: Json = {}
        # An event's file is written once.
        self._events: dict[Path, Json] = {}
        self._awaited: list[Path] = []

    @classmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        events = path / cls.events_folder
        return cls(path) if events.is_dir() and not events.is_symlink() else None

    @property
    def folder(self) -> Path:
        return self.path / self.events_folder

    def watched(self) -> list[Path]:
        return [self.folder, self.path / self.head_file, *self._awaited]

    def snapshot(self, final: bool) -> Iterator[Placed]:
        self._head = _load(self.path / self.head_file) or self._head
        yield HEAD, self._head
        found = ((_NUMBERED.fullmatch(path.name), path) for path in self.folder.glob("*.json"))
        expected = 0
        for number, path in sorted((int(name[1]), path) for name, path in found if name):
            event = self._events[path] = self._events.get(path) or _load(path)
            if not event and not final:
                self._awaited = [path]
                return
            if number > expected > 0:
                message = f"Event {expected} is missing from {self.path.name}."
                yield Notice(id=message, kind="missing", message=message)
            expected = number + 1
            yield (path.stem, event) if event else damaged(path.name)
        yield TAIL, self._head


def _load(path: Path) -> Json:
    return table(loads(read_whole(path))) if path.is_file() and not path.is_symlink() else {}
