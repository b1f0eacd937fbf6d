"""Gemini CLI's task tracker. Its calls each change one task, and their results show the whole list."""

from msgspec.structs import replace

from replay.parsers.events import Call
from replay.parsers.fields import table
from replay.parsers.tools import todos

_LISTED = todos("todos", "description")


def with_plan(call: Call, display: object) -> list[Call]:
    """Returns the call again with the list that its result shows, if it is the tracker's."""
    plan = _LISTED(table(display)) if call.tool.startswith("tracker_") else ()
    return [replace(call, plan=plan)] if plan else []
