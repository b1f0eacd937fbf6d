"""Takes the user's words out of what harnesses and desktop apps put around them. Any agent's log can hold these."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from replay.parsers.events import Event, Handover, Prompt
from replay.parsers.fields import between
from replay.parsers.patterns import regex

# Sections that a harness puts beside a prompt, or sends in place of one.
_HARNESS_TAG = regex(
    r"[a-z_-]+[_-](?:notification|reminder|hook)|local-command-[a-z]+|bash-[a-z-]+|ide_[a-z_]+|system[_-]instructions?"
    r"|(?:teammate|cross-session|agent)-message|(?:codex_internal|environment|hook|session|goal)_context"
    r"|codex_delegation|hook_prompt|mode_notice|state_snapshot|tick|turn_aborted|user_shell_command"
)
_OPENING_TAG = regex(r"\s*<([a-z_-]{1,40})[ >]")
_CLOSING_TAG = regex(r"</([a-z_-]{1,40})>\s*")
_LONGEST_CLOSING_TAG = 43
_HARNESS_OPENINGS = (
    "Another Claude session sent a message",
    "Caveat: The messages below were generated",
    "Operation stopped by hook:",
    "Provide a brief synopsis of what you just accomplished in this task using this exact format",
    "Stop hook feedback:",
    "This session is being continued from a previous conversation",
    "[Request interrupted",
    "[SYSTEM NOTIFICATION",
)
_PLAN_HEADER = regex(
    r"Implement the following plan:\n|PLEASE IMPLEMENT THIS PLAN:"
    r"|A previous agent produced the plan below [^\n]{1,400}\n"
)
_PLAN_FOOTER = regex(
    r"^(?:If you need specific details from before exiting plan mode"
    r"|If this plan can be broken down into multiple independent tasks).*\n?",
    re.MULTILINE,
)
_LISTED_FILE = regex(r"^- (.{1,1000}?)(?: \([\d.]{1,9} ?[KM]?B\))?$", re.MULTILINE)
_MOST_FILES_NAMED = 5
# Stands for a prompt that is only an image.
NO_WORDS = "[attachment]"


class UserWords(NamedTuple):
    typed: str = ""
    # Each command or skill that the user invoked: its name, and the text that it stands for.
    bodies: tuple[tuple[str, str], ...] = ()
    # Files that were attached by path, for the agent to read.
    files: tuple[str, ...] = ()

    def __add__(self, other: "UserWords") -> "UserWords":  # type: ignore[override]
        typed = "\n".join(filter(None, (self.typed, other.typed)))
        return UserWords(typed, self.bodies + other.bodies, self.files + other.files)

    @property
    def text(self) -> str:
        """Returns what was typed, or else the names of what was handed over. Empty if the user said nothing."""
        if self.typed:
            return self.typed
        if self.files:
            names = (path.replace("\\", "/").rpartition("/")[2] for path in self.files[:_MOST_FILES_NAMED])
            return f"Attached: {', '.join(names)}"
        return " ".join(name for name, _ in self.bodies)

    def events(self, prompt_id: str, thread: str = "", *, mid_turn: bool = False) -> Iterator[Event]:
        if not self.text:
            return
        yield Prompt(id=prompt_id, text=self.text, files=self.files, mid_turn=mid_turn, thread=thread)
        for number, (name, body) in enumerate(() if thread else self.bodies):
            yield Handover(id=f"{prompt_id}:body{number}", name=name, text=body)


def unwrap(message: str) -> UserWords:
    """Returns the user's part of a message that was logged in their name."""
    words, sections = _without_sections(message)
    found = UserWords() if words.startswith(_HARNESS_OPENINGS) else _from_template(words)
    for section in sections:
        found += _from_conductor(section)
    return found


def _without_sections(message: str) -> tuple[str, list[str]]:
    """Returns the text between the harness's leading and trailing sections, and what those sections hold."""
    start, end = 0, len(message.rstrip())
    sections: list[str] = []
    while (tag := _OPENING_TAG.match(message, start)) and _HARNESS_TAG.fullmatch(tag[1]):
        closing = f"</{tag[1]}>"
        closed_at = message.find(closing, start)
        # What follows a notification says where its output is.
        if closed_at < 0 or tag[1].endswith("notification"):
            return "", sections
        sections.append(message[tag.end() : closed_at].strip())
        start = closed_at + len(closing)
    while name := _closing_tag(message, start, end):
        opened_at = message.rfind(f"\n<{name}>", start, end)
        if opened_at < 0:
            break
        sections.append(between(message[opened_at:end], ">", f"</{name}>").strip())
        end = opened_at
        while end > start and message[end - 1].isspace():
            end -= 1
    return message[start:end].strip(), sections


def _closing_tag(message: str, start: int, end: int) -> str:
    """Returns the name of the harness's tag that closes at `end`. A notification there was pasted by the user."""
    at = message.rfind("</", max(start, end - _LONGEST_CLOSING_TAG), end)
    tag = _CLOSING_TAG.fullmatch(message, at, end) if at >= 0 else None
    return tag[1] if tag and _HARNESS_TAG.fullmatch(tag[1]) and not tag[1].endswith("notification") else ""


def _from_conductor(section: str) -> UserWords:
    """Most of its sections are its own. Two pass on what the user attached, or wrote on the diff."""
    opening, _, rest = section.partition("\n")
    if opening.startswith("The user has attached"):
        return UserWords(files=tuple(_LISTED_FILE.findall(rest)))
    if opening.startswith("The user has added") and "comment" in opening:
        return UserWords(rest.strip())
    return UserWords()


def _from_template(words: str) -> UserWords:
    if header := _PLAN_HEADER.match(words):
        return UserWords(_PLAN_FOOTER.sub("", words[header.end() :]).strip() or words)
    if words.startswith("# ") and "Maestro-managed" in words[:300]:
        return _from_maestro(words)
    return UserWords(words)


def _from_maestro(words: str) -> UserWords:
    """A chat ends with the request. A playbook run has the steps that the user set going, then its task document."""
    if request := words.partition("\n# User Request\n")[2].strip():
        return UserWords(request)
    preamble, _, tasks = words.partition("\n## Tasks\n")
    if not tasks.strip():
        return UserWords(words)
    steps = preamble.partition("\n## Instructions\n")[2].strip("\n -")
    files = tuple(line for line in tasks.split("\n") if line.endswith(".md") and not line.startswith("-"))
    return UserWords(tasks.strip(), (("playbook", steps),) if steps else (), files)
