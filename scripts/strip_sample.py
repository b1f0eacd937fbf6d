"""Copy an agent's log without the vendor's system prompts, tool descriptions and reminders.

Usage: python scripts/strip_sample.py LOG > SAMPLE

LOG is JSON, or JSON lines. Read the result before publishing it: a new version may keep such text somewhere new.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# The other attachments are the harness talking to the model.
SESSION_ATTACHMENTS = {"file", "already_read_file", "edited_text_file", "selected_lines_in_ide", "queued_command"}
LINKS = ("parentUuid", "parentId", "leafUuid", "lastRowUuid")
DROPPED_TYPES = ("api-request", "system.message", "world_state", "additional_tools", "thread_settings_applied")
# Prompts and manuals, then bulky bookkeeping, then details of the machine that made the recording.
DROPPED_FIELDS = {
    "agent_context", "base_instructions", "developer_instructions", "format_error_template", "instructions",
    "observation_template", "rendered", "sections", "system_prompt", "system_template", "transformedContent",
    "accountingSnapshot", "choices", "condenser", "dynamic_context", "internal_chat_message_metadata_passthrough",
    "replacement_history", "response_latencies", "systemPayload", "token_usages", "toolTelemetry",
    "base_url", "py_interpreter_path", "traceback",
}  # fmt: skip
INJECTED = ("<session_context>", "<environment_context>")
# mini-swe-agent's template goes on for pages after the task.
AFTER_THE_TASK = "\n\nYou can execute bash commands"


def is_vendors(record: Record) -> bool:
    payload = record.get("payload") or record.get("message") or record
    if record.get("type") == "attachment":
        return record["attachment"]["type"] not in SESSION_ATTACHMENTS
    if not isinstance(payload, dict):
        return False
    return (
        any(str(part.get("type")).startswith(DROPPED_TYPES) for part in (record, payload))
        or payload.get("role") in ("system", "developer")
        or record.get("subtype") in ("ui_telemetry", "attribution_snapshot")
        or any(mark in str(payload.get("content"))[:80] for mark in INJECTED)
    )


def cleaned(value: Any) -> Any:
    if isinstance(value, list):
        return [cleaned(item) for item in value]
    if not isinstance(value, dict):
        return value.partition(AFTER_THE_TASK)[0] if isinstance(value, str) else value
    dropped = set(DROPPED_FIELDS)
    if "displayName" in value:
        dropped.add("description")
    if value.get("kind") == "SystemPromptEvent":
        dropped.add("tools")
    return {key: cleaned(inner) for key, inner in value.items() if key not in dropped}


def stripped(records: Iterable[Record]) -> Iterator[Record]:
    """A link to a dropped record passes to that record's parent, so that the chain stays whole."""
    parents: dict[str, str | None] = {}
    for record in records:
        for link in LINKS:
            if record.get(link) in parents:
                record[link] = parents[record[link]]
        if not is_vendors(record):
            yield cleaned(record)
        elif own := record.get("uuid") or record.get("id"):
            parents[own] = record.get("parentUuid") or record.get("parentId")


def main(log: Path) -> None:
    if log.suffix == ".jsonl":
        for kept in stripped(map(json.loads, log.read_bytes().splitlines())):
            print(json.dumps(kept, ensure_ascii=False, separators=(",", ":")))
    else:
        document = cleaned(json.loads(log.read_bytes()))
        if "messages" in document:
            document["messages"] = list(stripped(document["messages"]))
        print(json.dumps(document, ensure_ascii=False, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
