"""Devin: the CLI's exports, which are ATIF. The cloud product exports only its chat."""

from pathlib import Path

from replay.parsers.agents.atif import trajectory
from replay.parsers.events import Json
from replay.parsers.fields import dig
from replay.parsers.sources.database import table_names
from replay.parsers.sources.document import DocumentSource


class Export(trajectory.Trajectory):
    @staticmethod
    def recognises(record: Json) -> bool:
        return trajectory.Trajectory.recognises(record) and dig(record, "agent", "name") == "devin"

    @staticmethod
    def newer_version(record: Json) -> str:
        return trajectory.Trajectory.newer_version(record) if Export.recognises(record) else ""


def declines(path: Path) -> str:
    advice = "Export a session with the Devin CLI (`devin --export FILE`), and name that."
    if "message_nodes" in table_names(path):
        return f"is Devin's database, which replay does not read. {advice}"
    source = DocumentSource.open(path)
    if source and any("event_id" in record and "message" in record for record in source.sample()):
        return f"holds only the chat of a cloud Devin session: no commands, reads or edits to audit. {advice}"
    return ""


FORMATS = (Export,)
