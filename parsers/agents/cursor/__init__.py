"""Cursor: the agent transcripts that the editor and the CLI write, and the CLI's `stream-json`."""

from pathlib import Path

from replay.parsers.agents.cursor.stream import Stream
from replay.parsers.agents.cursor.transcript import Transcript
from replay.parsers.sources.database import table_names


def declines(path: Path) -> str:
    tables = table_names(path)
    if "cursorDiskKV" in tables or tables == {"blobs", "meta"}:
        return (
            "is one of Cursor's databases, which replay leaves alone. "
            "Name the transcript: ~/.cursor/projects/<project>/agent-transcripts/<id>/<id>.jsonl"
        )
    return ""


FORMATS = (Transcript, Stream)
