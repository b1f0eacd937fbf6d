"""What an agent's module provides: a translator for each of its formats."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from replay.parsers.events import Event, Gap, Json, Notice, Raw, Setting
from replay.parsers.fields import moment
from replay.parsers.patterns import regex
from replay.parsers.sources.base import Source
from replay.parsers.sources.lines import LineSource

UNKNOWN_RECORD = "unknown-record"
_UNKNOWN_TYPES = 50
_NAME_LENGTH = 60
_UUID = regex(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Companion(NamedTuple):
    """Another file of the same session, to be read along with the one that led to it."""

    translator: "Translator"
    # History that the session inherited, which comes before all of its own.
    earlier: bool = False


Output = Iterable[Event | Companion]


class Translator(ABC):
    """Turns one source's records into events. The log fills in any id, time, thread and raw handle left unset."""

    source_type: ClassVar[type[Source]] = LineSource
    gaps: frozenset[Gap] = frozenset()
    # The thread that this source's events are on.
    thread = ""
    # True once the records show that the source is a subagent's, and so not a session to list.
    is_subagent = False

    def __init__(self, source: Source) -> None:
        self.source = source
        self.records_read = 0
        # Of the record in hand, for an event that is held back until a later one.
        self.raw: Raw | None = None
        self.facts: dict[str, Any] = {}
        # Files that were read whole rather than as sources, such as a saved output.
        self.side_files: list[Path] = []
        self._unknown: set[str] = set()

    @staticmethod
    @abstractmethod
    def recognises(record: Json) -> bool:
        """Whether only this format could have written the record."""

    @staticmethod
    def newer_version(record: Json) -> str:
        """For a format that states its version: what the record says, if that is later than any that is known."""
        return ""

    @abstractmethod
    def translate(self, record: Json) -> Output: ...

    def time(self, record: Json) -> float | None:
        return moment(record.get("timestamp"))

    def key(self, record: Json) -> str:
        """What made-up ids start with. It must be the same in every copy of the log and differ between sessions."""
        return f"{self.facts.get('session_id', '')}:{self.records_read}"

    def ran_in(self, folder: str) -> bool:
        """For formats that keep only a hash or a slug of the working folder: whether `folder` gives the same."""
        return False

    def look_around(self) -> Output:
        """Called before each poll, to bring in files that have appeared."""
        return ()

    def conclude(self) -> Output:
        """Called after each final poll, to say what never turned up."""
        return ()

    def folders(self) -> list[Path]:
        """Where files of this session may appear."""
        return [self.source.folder]

    def settle(self, **facts: Any) -> Iterator[Setting]:
        """A Setting with those of the facts that are news, if any are."""
        if news := {name: value for name, value in facts.items() if value and self.facts.get(name) != value}:
            self.facts.update(news)
            yield Setting(**news)

    def unknown(self, record_type: object) -> Iterator[Notice]:
        name = record_type[:_NAME_LENGTH] if isinstance(record_type, str) and record_type else "(none)"
        if name not in self._unknown and len(self._unknown) < _UNKNOWN_TYPES:
            self._unknown.add(name)
            message = f'Records of the unknown type "{name}" were skipped.'
            yield Notice(id=f"{UNKNOWN_RECORD}:{name}", kind=UNKNOWN_RECORD, message=message)

    def malformed(self) -> Notice:
        message = f"Record {self.records_read} of {self.source.path.name} lacks its content, so it was skipped."
        return Notice(kind="damaged", message=message)


def missing_subagent() -> Notice:
    """For a log that does not say which subagent's file is missing."""
    message = "The log of a subagent is not beside this one, so its actions are not shown."
    return Notice(id="subagents", kind="missing", message=message)


def is_beside(path: Path, folder: Path) -> bool:
    """Whether a file that a log leads to is really there, under the log's own folder."""
    return os.path.isfile(path) and path.resolve().is_relative_to(folder.resolve())  # noqa: PTH113 (never raises)


def is_plain_name(name: str) -> bool:
    """Whether an id from a log can go into a file name or a pattern without leading anywhere else."""
    return len(name) < 128 and name.isascii() and name.replace("-", "").replace("_", "").isalnum()


def is_uuid(name: str) -> bool:
    return _UUID.fullmatch(name) is not None
