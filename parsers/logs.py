"""Open a session's log, whichever agent wrote it, and read it as events."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from replay.parsers.agents.base import Translator
from replay.parsers.agents.registry import AGENTS, Agent, recognise
from replay.parsers.decoding import loads
from replay.parsers.errors import UnusableLog
from replay.parsers.events import Event, Gap
from replay.parsers.fields import tables
from replay.parsers.merging import Merger
from replay.parsers.sources.base import SAMPLE_RECORDS, Fingerprint, Source
from replay.parsers.sources.document import opens_a_document
from replay.parsers.sources.files import open_content, read_whole
from replay.parsers.sources.lines import LineSource

if TYPE_CHECKING:
    from replay.parsers.sources.pipe import Spool

__all__ = ["Fingerprint", "Log", "open_log", "open_stream"]

_SNIFF_BYTES = 4096
# A pipe that has carried this much with nothing recognisable is refused without waiting for its end.
_PATIENCE_BYTES = 1 << 20


class Log:
    """One session: its main file, its subagents' files and any history that it inherited."""

    def __init__(self, agent: Agent, translator: Translator, spool: "Spool | None" = None) -> None:
        self.agent = agent
        self.path = translator.source.path
        self._main = translator
        self._merger = Merger(translator)
        self._spool = spool

    @property
    def gaps(self) -> frozenset[Gap]:
        return self._main.gaps

    @property
    def piped(self) -> bool:
        """Whether `path` is only a temporary copy of a pipe."""
        return self._spool is not None

    @property
    def ended(self) -> bool:
        """Whether this is a pipe that its writer has closed. A file may always grow."""
        return self._spool is not None and self._spool.wait(0)

    @property
    def files(self) -> list[Path]:
        found = (path for each in self._merger.translators for path in (each.source.path, *each.side_files))
        return list(dict.fromkeys(found))

    @property
    def sources(self) -> list[Source]:
        """The main one first."""
        return [translator.source for translator in self._merger.translators]

    @property
    def folders(self) -> list[Path]:
        """The folders to watch, without recursion. They all exist, and the list can grow with each poll."""
        found = dict.fromkeys(folder for each in self._merger.translators for folder in each.folders())
        return [folder for folder in found if folder.is_dir()]

    @property
    def progress(self) -> tuple[int, int]:
        each = [translator.source.progress for translator in self._merger.translators]
        return sum(done for done, _ in each), sum(total for _, total in each)

    def poll(self, final: bool = True) -> Iterator[Event]:
        """The events that are new. `final` takes the log as ended, and so waits for a pipe to close."""
        if self._spool:
            self._spool.wait(None if final else 0)
        try:
            yield from self._merger.poll(final)
        except (OSError, MemoryError) as error:
            raise _unreadable(self.path, error) from None

    def fingerprints(self) -> list[Fingerprint]:
        """Of each log file as far as it has been read, the main one first."""
        return [source.fingerprint() for source in self.sources]


def open_log(path: Path, session: str | None = None) -> Log:
    try:
        if path.is_fifo():
            return open_stream(path.open("rb"))
        path = path.absolute()
        if found := recognise(path, session):
            return Log(*found)
        raise UnusableLog(f"{path} {_why_unusable(path)}")
    except (OSError, MemoryError) as error:
        raise _unreadable(path, error) from None


def open_stream(stream: BinaryIO) -> Log:
    """Waits only until the format shows."""
    from replay.parsers.sources.pipe import Spool

    spool, tried = Spool(stream), 0
    while True:
        closed = spool.wait(0.02)
        size = spool.path.stat().st_size
        if size > tried and (found := recognise(spool.path, None)):
            return Log(*found, spool)
        if (
            not closed
            and size > _PATIENCE_BYTES
            and opens_a_document(open_content(spool.path).peek(0, _PATIENCE_BYTES))
        ):
            # One JSON value can be read only when all of it has come.
            spool.wait(None)
        elif closed or size > _PATIENCE_BYTES:
            raise UnusableLog(f"The piped input {_why_unusable(spool.path)}")
        tried = size


def _unreadable(path: Path, error: OSError | MemoryError) -> UnusableLog:
    if isinstance(error, MemoryError):
        return UnusableLog(f"{path} could not be read in the memory that is available.")
    if isinstance(error, FileNotFoundError):
        return UnusableLog(f"{path} does not exist. `replay list` shows this repository's sessions.")
    return UnusableLog(f"{path} could not be read: {error.strerror or error}.")


def _why_unusable(path: Path) -> str:
    if not path.stat().st_size and path.is_file():
        return "is empty."
    if not path.is_file():
        return "is not a log file. Name a session's own file."
    if reason := next(filter(None, (agent.declines(path) for agent in AGENTS)), ""):
        return reason
    content = open_content(path)
    start = content.peek(0, _SNIFF_BYTES)
    every_other_is_zero = len(start) > 1 and any(start[:16:2]) != any(start[1:16:2])
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or every_other_is_zero:
        return "is UTF-16, as a PowerShell redirect writes it. Save it as UTF-8."
    if b"\0" in start:
        return "holds binary data, not a session log."
    if len(start) < _SNIFF_BYTES and not start.removeprefix(codecs.BOM_UTF8).strip():
        return "is cut short or corrupt, and could not be unpacked." if content.is_cut() else "is empty."
    root = loads(read_whole(path)) if opens_a_document(start) else {}
    if root is None:
        return "is JSON that is cut short or damaged. If the agent is still writing it, try again."
    formats = [each for agent in AGENTS for each in agent.formats if each.source_type is LineSource]
    if any(each.recognises(record) for record in tables(root)[:SAMPLE_RECORDS] for each in formats):
        return "holds a log's records as one JSON list. Put one on each line: jq -c '.[]'"
    return f"is not a session log that replay knows. It reads: {', '.join(agent.title for agent in AGENTS)}."
