"""The compact form that Entire makes of any agent's log. Each call holds its own result."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.parsers.events import Gap, Json, Notice
from replay.parsers.fields import prose, table, tables, text

GAPS = frozenset({Gap.EARLIER_CONTENT, Gap.TOKENS})


class CompactCall(NamedTuple):
    id: str
    name: str
    arguments: Json
    # None if it had not ended.
    output: str | None
    failed: bool


def is_compact(record: Json, agent: str) -> bool:
    return record.get("v") == 1 and record.get("agent") == agent and record.get("type") in ("user", "assistant")


def typed_in(record: Json) -> str:
    content = record.get("content")
    return "\n\n".join(text(block.get("text")) for block in tables(content)) or prose(content)


def parts_of(record: Json) -> Iterator[str | CompactCall]:
    """Yields what the agent said and did, in order."""
    for block in tables(record.get("content")):
        if block.get("type") == "tool_use":
            result = table(block.get("result"))
            output = text(result.get("output")) if result else None
            call = text(block.get("id")), text(block.get("name")), table(block.get("input"))
            yield CompactCall(*call, output, result.get("status") == "error")
        elif words := text(block.get("text")):
            yield words


def caution() -> Notice:
    message = (
        "Only Entire's compact form of a log is left. It lacks subagents' actions and the working folder, "
        "and gives some of the harness's text as the user's."
    )
    return Notice(id="compact", kind="missing", message=message)
