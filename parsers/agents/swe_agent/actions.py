"""An action is one line of shell, and SWE-agent's tools are programs on the path: the first word decides."""

import re
import shlex

from replay.parsers.agents.text_editor import TEXT_EDITOR
from replay.parsers.events import Json, Kind
from replay.parsers.fields import count, text
from replay.parsers.file_ops import FileOp, Read
from replay.parsers.patterns import regex
from replay.parsers.tools import Tool, changes, replaces, spliced, writes

_LINE_EDIT = regex(r"edit (\d{1,9}):(\d{1,9})[ \t]*(?:<< ?'?(\w+)'?)?\r?\n")
# Words and quoted text, with nothing that would make the shell run anything else.
_PLAIN = regex(r"""(?:[^'"\\;&|<>`$\n]++|\\.|'[^']*+'|"(?:[^"\\`$]++|\\.|\$(?!\())*+")*+""", re.DOTALL)
# Splitting takes a step per character.
_LONGEST_SPLIT = 1_000_000
_PARAMETERS = {
    "open": ("path",),
    "filemap": ("path",),
    "create": ("path",),
    "edit": ("search", "replace", "replace_all"),
    "insert": ("text", "line"),
    "str_replace_editor": ("command", "path"),
    "find_file": ("pattern",),
    "search_dir": ("pattern",),
    "search_file": ("pattern",),
}


def _edit(arguments: Json) -> tuple[FileOp, ...]:
    if "start" in arguments:
        return (
            spliced(text(arguments.get("path")), count(arguments["start"] - 1), arguments["end"], arguments["text"]),
        )
    return replaces("path", "search", "replace", "replace_all")(arguments)


_WINDOW = Tool(Kind.READ, ops=lambda arguments: (Read(text(arguments.get("path")), excerpt=True),))
TOOLS = {
    "bash": Tool(Kind.SHELL, command="command"),
    **dict.fromkeys(("open", "goto", "scroll_up", "scroll_down", "filemap"), _WINDOW),
    **dict.fromkeys(("find_file", "search_dir", "search_file"), Tool(Kind.SEARCH, "pattern")),
    "create": Tool(Kind.WRITE, ops=writes("path", "content")),
    "edit": Tool(Kind.WRITE, ops=_edit),
    "insert": Tool(Kind.WRITE, ops=changes("path")),
    "str_replace_editor": TEXT_EDITOR,
    **dict.fromkeys(("submit", "exit_forfeit"), Tool(Kind.OTHER)),
}


def read_action(action: str, open_file: str) -> tuple[str, Json]:
    """The tool and its arguments. Those that name no file work on the open one."""
    if header := _LINE_EDIT.match(action):
        body, _, after = action[header.end() - 1 :].partition(f"\n{header[3] or 'end_of_edit'}")
        if not after.strip():
            return "edit", {"path": open_file, "start": int(header[1]), "end": int(header[2]), "text": body[1:]}
    name = next(iter(action.split(maxsplit=1)), "")
    # A tool must not hide the commands that are chained to it.
    if name not in TOOLS or name == "bash" or len(action) > _LONGEST_SPLIT or not _PLAIN.fullmatch(action.strip()):
        return "bash", {"command": action}
    words = shlex.split(action.strip())
    arguments: Json = {"path": open_file} | dict(zip(_PARAMETERS.get(name, ()), words[1:], strict=False))
    arguments["replace_all"] = text(arguments.get("replace_all")).lower() == "true"
    return name, arguments | _options(words[3:]) if name == "str_replace_editor" else arguments


def _options(words: list[str]) -> Json:
    options: Json = {}
    while len(words) > 1:
        name, taken = words[0].removeprefix("--"), 2 if words[0] == "--view_range" else 1
        numbers = [int(word) if word.isdecimal() and len(word) < 10 else 0 for word in words[1 : taken + 1]]
        options[name] = numbers if taken == 2 else numbers[0] if name == "insert_line" else words[1]
        words = words[taken + 1 :]
    return options
