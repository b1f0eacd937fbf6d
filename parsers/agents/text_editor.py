"""The tool that views, creates and edits by sub-command, which several agents have under one name or another."""

from replay.parsers.events import Json, Kind
from replay.parsers.fields import count, items, text
from replay.parsers.file_ops import FileOp, Read
from replay.parsers.tools import Tool, changes, first_of, line_range, replaces, spliced, writes


def _view(arguments: Json) -> tuple[FileOp, ...]:
    first, last = [*items(arguments.get("view_range")), None, None][:2]
    return (Read(text(arguments.get("path")), line_range(first, last)),)


def _insert(arguments: Json) -> tuple[FileOp, ...]:
    after = count(arguments.get("insert_line"))
    return (spliced(text(arguments.get("path")), after, after, text(first_of(arguments, "new_str insert_text"))),)


COMMANDS = {
    "view": Tool(Kind.READ, ops=_view),
    "create": Tool(Kind.WRITE, ops=writes("path", "file_text")),
    "str_replace": Tool(Kind.WRITE, ops=replaces("path", "old_str", "new_str")),
    "insert": Tool(Kind.WRITE, ops=_insert),
    "undo_edit": Tool(Kind.WRITE, ops=changes("path")),
}
TEXT_EDITOR = Tool(Kind.OTHER, choose=lambda arguments: COMMANDS.get(text(arguments.get("command"))))
