"""What the index keeps of one log or record. Plain data, as it is worked out in other processes."""

import zlib
from enum import StrEnum
from typing import Any, NamedTuple


class Topic(StrEnum):
    """What a passage is."""

    TASK = "task"
    PROMPT = "prompt"
    DECISION = "decision"
    REASON = "reason"
    SUMMARY = "summary"
    COMMAND = "command"
    NOTE = "note"


class Passage(NamedTuple):
    topic: Topic
    step: int | None
    step_id: str | None
    text: str


class Write(NamedTuple):
    """One step's change to one file, and what was said about it."""

    step: int
    step_id: str
    time: float | None
    # "created", "edited" or "deleted"
    what: str
    prompt: str
    reason: str
    standing: str
    # Each with the `line` that it is on, if it is on one.
    notes: list[dict[str, Any]]
    decisions: list[dict[str, Any]]
    findings: list[dict[str, Any]]
    # From a log: each hunk's lines afterwards, as `line_digest` gives them, and negative where they are only context.
    hunks: list[list[int]]
    # From a record: the file as it was reviewed, and the first and last line of each run that this step wrote.
    blob: str | None
    runs: list[list[int]]


class Entry(NamedTuple):
    agent: str
    session: str
    # These two and each `Write` are JSON.
    trace: bytes
    facts: bytes
    passages: list[Passage]
    writes: list[tuple[str, bytes]]


class Source(NamedTuple):
    is_record: bool
    # A log's path and its session's id, or a repository's main checkout and a record's file name.
    place: str
    name: str
    stamp: str
    # Where to look for the repository: the folder that a session ran in, or the checkout that holds a record.
    folder: str
    # The repository that it was found under, for a session whose own folder is gone.
    found_under: str = ""
    modified: float = 0.0
    # Where in git a log is. Its `place` is then the repository's main checkout.
    location: str = ""


class Extract(NamedTuple):
    repository: str
    entries: list[Entry]
    # The log's other files, with their stamps from before they were read.
    side_files: dict[str, str]
    problem: str = ""


def line_digest(line: str) -> int:
    """Of a masked line. Spacing is left out, so that a line keeps it through a formatter."""
    return zlib.crc32("".join(line.split()).encode(errors="replace")) + 1
