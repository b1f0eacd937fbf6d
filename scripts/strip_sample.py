"""Copy a Claude Code log without the vendor's system prompts, tool descriptions and reminders.

Usage: python scripts/strip_sample.py LOG > sample_sessions/NAME/session.jsonl
"""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# The other attachments are the harness talking to the model.
SESSION_ATTACHMENTS = {"file", "already_read_file", "edited_text_file", "selected_lines_in_ide", "queued_command"}
LINKS = ("parentUuid", "leafUuid", "lastRowUuid")


def is_vendors(record: Record) -> bool:
    if record["type"] == "attachment":
        return record["attachment"]["type"] not in SESSION_ATTACHMENTS
    return bool(record["type"].startswith("api-request"))


def stripped(records: Iterable[Record]) -> Iterator[Record]:
    """A link to a dropped record passes to that record's parent, so that the chain stays whole."""
    parents: dict[str, str | None] = {}
    for record in records:
        for link in LINKS:
            if record.get(link) in parents:
                record[link] = parents[record[link]]
        if not is_vendors(record):
            record.pop("rendered", None)
            yield record
        elif "uuid" in record:
            parents[record["uuid"]] = record["parentUuid"]


if __name__ == "__main__":
    for kept in stripped(map(json.loads, Path(sys.argv[1]).read_bytes().splitlines())):
        print(json.dumps(kept, ensure_ascii=False, separators=(",", ":")))
