"""Slash commands and skills: who invoked each, and so whose words its body is."""

import re

from replay.parsers.events import Call, Json
from replay.parsers.fields import tagged, text

# Their arguments set up the program and ask nothing of the agent.
_SETTINGS_COMMANDS = frozenset({
    "/add-dir", "/color", "/config", "/effort", "/export", "/fast", "/mcp", "/model", "/output-style", "/permissions",
    "/plugin", "/rename", "/resume", "/theme",
})  # fmt: skip
_LOADING_TOOLS = ("Skill", "SlashCommand")
_LONGEST_NAME = 100


def is_command(words: str) -> bool:
    return words.startswith(("<command-name>", "<command-message>"))


def has_body(part: str) -> bool:
    """What follows `/goal` is the harness's account of it."""
    return is_command(part.lstrip()) and tagged(part, "command-name") != "/goal"


def as_typed(words: str) -> str:
    """Returns the command line. Empty for a command that asks nothing of the agent."""
    name, arguments = tagged(words, "command-name"), tagged(words, "command-args")
    command = "/" + name.removeprefix("/")
    if command in _SETTINGS_COMMANDS or (command, arguments) == ("/goal", "clear"):
        return ""
    # A command that expands to a prompt leads with its message; one that the program answers, with its name.
    asks_the_agent = words.startswith("<command-message>") and name.startswith("/")
    return f"{command} {arguments}".strip() if arguments or asks_the_agent else ""


class Invocations:
    """A body is logged as an `isMeta` record, after the user's command or after the agent's own call."""

    def __init__(self) -> None:
        # The command that the user has just typed, until its body comes.
        self._typed = ""
        # What the agent is loading, by call id.
        self._loading: dict[str, str] = {}
        self._request, self._bodies = "", ""

    @property
    def agent_is_loading(self) -> bool:
        return bool(self._loading)

    def prompted(self, words: str, *, expands: bool) -> None:
        self._typed = words.split(None, 1)[0] if expands else ""
        self._request, self._bodies = words, ""
        self._loading.clear()

    def called(self, call: Call) -> None:
        if call.tool in _LOADING_TOOLS and (name := call.subject.lstrip("/ ").partition(" ")[0]):
            self._loading[call.id] = name[:_LONGEST_NAME]

    def moved_on(self) -> None:
        """No body follows a new response or an interruption."""
        self._typed = ""
        self._loading.clear()

    def claim(self, body: str, record: Json) -> str:
        """Returns the name of the user's command whose body this is. Empty if it is not the user's."""
        call_id = text(record.get("sourceToolUseID"))
        if self._loading:
            name = self._loading.pop(call_id if call_id in self._loading else next(iter(self._loading)))
            command = f"/{name}" if self._was_named(name) else ""
        else:
            command, self._typed = "" if call_id else self._typed, ""
        if command:
            self._bodies += body
        return command

    def _was_named(self, name: str) -> bool:
        """The user can leave the loading to the agent: "use the tidy skill", or "/tidy" inside a longer prompt."""
        name = rf"(?:[\w-]{{1,40}}:)?{re.escape(name.rpartition(':')[2])}"
        as_skill = rf"(?i)\b(?<!not )(?<!n't )(?<!never )(?:use|invoke|run|follow) the [`*]*{name}[`*]* skill"
        as_command = rf"(?<!\S)(?<!not use )(?<!n't use )(?<!not run )(?<!n't run )/{name}(?![\w/-])"
        return bool(re.search(as_command, self._request) or re.search(as_skill, f"{self._request}\n{self._bodies}"))
