"""Puts one session's log together from the copies in its checkpoints."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import orjson

from replay.audit.from_git.checkpoints import Copy, Transcript
from replay.audit.from_git.stored import Opened
from replay.parsers.decoding import loads
from replay.parsers.errors import UnusableLog
from replay.parsers.fields import items, table
from replay.parsers.limits import DOCUMENT_BYTES, MIB, UNPACKED_BYTES
from replay.parsers.logs import open_log
from replay.parsers.sources.document import opens_a_document
from replay.session.timeline import Notice
from replay.worktree.git import Repository

REDACTED = Notice(
    "redacted",
    "Entire redacts what looks like a secret before it stores a log, so the secret rule cannot see what leaked.",
)
# Where each agent's reader looks for a subagent's log, from the main one's folder. Claude Code's is the default.
_SUBAGENT_FILES = {
    "codex": "rollout-{id}.jsonl",
    "cursor": "subagents/{id}.jsonl",
    "gemini-cli": "{session}/{id}.jsonl",
}
_OPENING_BYTES = 4096


class CheckpointedSession:
    """A checkpoint usually holds the whole session so far, so the longest copy stands for the others."""

    def __init__(self, repository: Repository, copies: Sequence[Copy]) -> None:
        self._repository = repository
        self.copies = sorted(copies, key=lambda copy: (copy.start, copy.created))
        self.id = copies[0].session
        # The compact form lacks much, but not as much as a log that stops before the last checkpoint.
        last = [copy for copy in self.copies if copy.checkpoint == self.copies[-1].checkpoint]
        self._is_compact = any(c.compact.is_readable for c in last) and not any(c.full.is_readable for c in last)
        self._readable = [copy for copy in self.copies if self._log_in(copy).is_readable]
        self._longest = max(self._readable, key=lambda copy: self._log_in(copy).size, default=self.copies[-1])

    @property
    def location(self) -> str:
        return self._longest.location

    @property
    def stamp(self) -> str:
        held = [*self._parts, *self._subagents.values()]
        return hashlib.sha256(repr(held).encode()).hexdigest()

    @property
    def modified(self) -> float:
        return max(copy.created for copy in self.copies)

    @property
    def is_readable(self) -> bool:
        return bool(self._readable)

    @property
    def is_author(self) -> bool:
        return any(copy.is_author for copy in self.copies)

    @property
    def lost_checkpoints(self) -> list[str]:
        """Those whose copy cannot be read, and that no later copy makes up for."""
        intact = [copy for copy in self._readable if not self._log_in(copy).has_gap]
        read = {copy.checkpoint for copy in intact}
        whole = [copy for copy in intact if not self._log_in(copy).may_be_part]
        later = self.copies[self.copies.index(whole[-1]) :] if whole else self.copies
        return [copy.checkpoint for copy in later if copy.checkpoint not in read]

    def session_ids(self) -> list[str]:
        return [self.id]

    def open(self, folder: Path) -> Opened:
        if not self.is_readable:
            raise UnusableLog(f"{self.location} has no log in this clone.")
        if sum(each.size for each in (*self._parts, *self._subagents.values())) > UNPACKED_BYTES:
            raise UnusableLog(f"{self.location} holds more than the limit of {UNPACKED_BYTES // MIB} MiB.")
        path = folder / f"{self.id}.jsonl"
        self._write_main(path)
        try:
            log = open_log(path)
        except UnusableLog as error:
            raise UnusableLog(str(error).replace(str(path), self.location)) from None
        place = _SUBAGENT_FILES.get(log.agent.name, "agent-{id}.jsonl")
        for subagent, transcript in self._subagents.items():
            self._write(folder / place.format(id=subagent, session=self.id), [transcript])
        return Opened([(self.id, log)], (REDACTED,))

    @cached_property
    def _parts(self) -> list[Transcript]:
        """The logs that between them hold the session, oldest first."""
        by_time = sorted(self._readable, key=lambda copy: copy.created)
        needed = (copy for copy in by_time if copy is self._longest or self._log_in(copy).may_be_part)
        return list(dict.fromkeys(map(self._log_in, needed)))

    @cached_property
    def _subagents(self) -> dict[str, Transcript]:
        """The longest copy of each."""
        found = [(id_, log) for copy in self.copies for id_, log in copy.subagents.items() if log.is_readable]
        return dict(sorted(found, key=lambda each: each[1].size))

    def _log_in(self, copy: Copy) -> Transcript:
        return copy.compact if self._is_compact else copy.full

    def _write_main(self, path: Path) -> None:
        longest = self._log_in(self._longest)
        if len(self._parts) == len(longest.chunks) == 1:
            self._write(path, [longest])
            return
        openings = {part: self._opening(part, path) for part in self._parts}
        if opens_a_document(openings[longest]):
            self._write_document(path, longest)
            return
        # Parts that begin alike are states of one part.
        by_size = sorted(openings, key=lambda part: part.size)
        kept = {openings[part].partition(b"\n")[0]: part for part in by_size}.values()
        self._write(path, [part for part in self._parts if part in kept])

    def _opening(self, transcript: Transcript, scratch: Path) -> bytes:
        self._write(scratch, [Transcript(transcript.chunks[:1])])
        with scratch.open("rb") as file:
            return file.readline(MIB) + file.read(_OPENING_BYTES)

    def _write(self, path: Path, transcripts: Iterable[Transcript]) -> None:
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as out:
            for at, chunk in enumerate(chunk for transcript in transcripts for chunk in transcript.chunks):
                if at:
                    out.write(b"\n")
                self._repository.copy_blob(chunk.id, out)

    def _write_document(self, path: Path, transcript: Transcript) -> None:
        """Each chunk of a log that is one JSON document is such a document, with some of the messages."""
        if transcript.size > DOCUMENT_BYTES:
            raise UnusableLog(f"{self.location} is one document, and over the limit of {DOCUMENT_BYTES // MIB} MiB.")
        documents = [table(loads(self._repository.blob(chunk.id) or b"")) for chunk in transcript.chunks]
        if not all(documents):
            raise UnusableLog(f"{self.location} has a chunk that is damaged.")
        messages = [message for document in documents for message in items(document.get("messages"))]
        try:
            path.write_bytes(orjson.dumps(documents[0] | {"messages": messages}))
        except orjson.JSONEncodeError as error:
            raise UnusableLog(f"{self.location} could not be put together: {error}.") from None


def sessions_among(repository: Repository, copies: Iterable[Copy]) -> list[CheckpointedSession]:
    by_session: dict[str, list[Copy]] = {}
    for copy in copies:
        by_session.setdefault(copy.session, []).append(copy)
    return [CheckpointedSession(repository, each) for each in by_session.values()]
