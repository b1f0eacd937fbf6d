"""Telling what a person typed from what the harness says in their name."""

import re
from collections.abc import Iterator

from replay.parsers.events import Instructions
from replay.parsers.fields import tagged
from replay.parsers.patterns import regex

# Sections that the harness puts before a prompt, or sends in place of one. The `bash` ones are the user's own `!`.
_HARNESS_TAGS = frozenset({
    "bash-input", "bash-notification", "bash-stderr", "bash-stdout", "ide_diagnostics", "ide_opened_file",
    "ide_selection", "local-command-caveat", "local-command-stderr", "local-command-stdout", "post-tool-use-hook",
    "session-start-hook", "system-reminder", "task-notification", "teammate-message", "tick",
    "user-prompt-submit-hook",
})  # fmt: skip
_HARNESS_OPENINGS = (
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
    "[Request interrupted",
)
# Their arguments set up the program and ask nothing of the agent.
_SETTINGS_COMMANDS = frozenset({
    "/add-dir", "/color", "/config", "/effort", "/export", "/fast", "/mcp", "/model", "/output-style", "/permissions",
    "/plugin", "/rename", "/resume", "/theme",
})  # fmt: skip
_OPENING_TAG = regex(r"\s*<([a-z_-]{1,40})[ >]")
# The heading over each memory file in the context that the harness injects.
_MEMORY_HEADING = regex(r"^Contents of ([^\n]{1,500}?\.md)(?: \([^\n]{0,200}\))?:\n", re.MULTILINE)


def typed_words(part: str) -> str:
    """What the user typed in one block of a message, if anything."""
    at = 0
    while (tag := _OPENING_TAG.match(part, at)) and tag[1] in _HARNESS_TAGS:
        closing = f"</{tag[1]}>"
        if (end := part.find(closing, at)) < 0:
            return ""
        at = end + len(closing)
    words = part[at:].strip()
    if words.startswith(("<command-name>", "<command-message>")):
        return _slash_command(words)
    return "" if words.startswith(_HARNESS_OPENINGS) else words


def _slash_command(words: str) -> str:
    name, arguments = tagged(words, "command-name"), tagged(words, "command-args")
    # A command that expands to a prompt leads with its message; one that the program answers, with its name.
    asks_the_agent = words.startswith("<command-message>") and name.startswith("/")
    command = "/" + name.removeprefix("/")
    return (
        f"{command} {arguments}".strip() if (arguments or asks_the_agent) and command not in _SETTINGS_COMMANDS else ""
    )


def memory_files(context: str) -> Iterator[Instructions]:
    """CLAUDE.md and its like, from injected context."""
    pieces = _MEMORY_HEADING.split(context)
    for name, body in zip(pieces[1::2], pieces[2::2], strict=True):
        yield instructions(name, body.partition("</system-reminder>")[0].partition("\n      IMPORTANT: this")[0])


def instructions(name: str, body: str) -> Instructions:
    return Instructions(id=f"instructions:{name}", name=name, text=body.strip())
