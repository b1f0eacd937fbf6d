"""Text that is logged in the user's name: what they typed, ran or handed over, and what the harness said for them."""

import re
from collections.abc import Iterator

from replay.parsers.agents.claude_code.commands import as_typed, is_command
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.events import Instructions, Json, Result, Status
from replay.parsers.fields import table, tagged
from replay.parsers.patterns import regex

# The heading over each memory file in the context that the harness injects.
_MEMORY_HEADING = regex(r"^Contents of ([^\n]{1,500}?\.md)(?: \([^\n]{0,200}\))?:\n", re.MULTILINE)
# It follows the result of loading a deferred tool.
_TOOL_LOADED = "Tool loaded."
_UNKNOWN_COMMAND = regex(r"Unknown (?:skill|slash command): \S+")


def is_human(record: Json) -> bool:
    return record.get("promptSource") != "system" and table(record.get("origin")).get("kind") in (None, "human")


def user_words(parts: list[str], *, with_commands: bool = True) -> UserWords:
    found = UserWords()
    for words in map(unwrap, parts):
        if is_command(words.typed):
            found += words._replace(typed=as_typed(words.typed) if with_commands else "")
        elif words.typed != _TOOL_LOADED and not _UNKNOWN_COMMAND.fullmatch(words.typed):
            found += words
    return found


def shell_result(call_id: str, part: str) -> Result:
    """Returns the result of the user's `!` command. No exit code is logged, so any complaint leaves it open."""
    printed, complaint = tagged(part, "bash-stdout"), tagged(part, "bash-stderr")
    output = "\n".join(filter(None, (printed, complaint)))
    return Result(id=call_id, status=Status.UNKNOWN if complaint else Status.OK, output=output, verbatim=False)


def memory_files(context: str) -> Iterator[Instructions]:
    """CLAUDE.md and its like, from injected context."""
    pieces = _MEMORY_HEADING.split(context)
    for name, body in zip(pieces[1::2], pieces[2::2], strict=True):
        yield instructions(name, body.partition("</system-reminder>")[0].partition("\n      IMPORTANT: this")[0])


def instructions(name: str, body: str) -> Instructions:
    return Instructions(id=f"instructions:{name}", name=name, text=body.strip())
