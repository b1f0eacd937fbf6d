"""What the user and the agent said to each other in a rollout."""

import re
from collections.abc import Iterator

from replay.parsers.agents.user_words import NO_WORDS, UserWords, unwrap
from replay.parsers.events import Event, Handover, Instructions, Json, Message, Prompt, Result, Spawn, Status, Usage
from replay.parsers.fields import between, count, prose, table, tables, tagged, text, texts
from replay.parsers.patterns import regex

# The editor extension puts open tabs and selections before this heading.
_REQUEST_HEADING = "## My request for Codex:"
_AGENTS_HEADING = "# AGENTS.md instructions"
_APPROVALS = ("Implement the plan", "PLEASE IMPLEMENT THIS PLAN")
_MENTIONED_FILE = regex(r"^## [^\n:]{1,300}: (\S[^\n]{0,1000})$", re.MULTILINE)


class Dialogue:
    def __init__(self) -> None:
        # Messages are logged twice. Events are preferred, since they leave out summaries made for a compaction.
        self.speaks_in_events = False
        self.open_plan = ""
        # The spawn whose subagent's own history was copied into this log. The next "user" is the parent agent.
        self.handed_over_by = ""
        # The agent has called `create_goal`, so the next goal is not the user's.
        self.agent_sets_goal = False
        self._goal, self._last_prompt, self._last_message = "", "", ""

    def user(self, message: str, event_id: str) -> Iterator[Event]:
        words = _user_words(message)
        if not words.text:
            return
        self.agent_sets_goal, self._last_prompt = False, words.text
        if plan := self.open_plan:
            self.open_plan = ""
            if message.strip().startswith(_APPROVALS):
                yield Result(id=plan, status=Status.OK, answer=message.strip().partition("\n")[0])
            else:
                yield Result(id=plan, status=Status.UNKNOWN, answer=words.text)
        spawn, self.handed_over_by = self.handed_over_by, ""
        if spawn:
            yield Spawn(id=f"{spawn}:handover", thread=spawn, action_id=spawn)
        yield from words.events(event_id, spawn)

    def goal(self, objective: str, event_id: str) -> Iterator[Prompt]:
        """A goal is logged again whenever its usage or its state changes."""
        objective = objective.strip()
        if objective and objective != self._goal:
            self._goal = objective
            was_typed = self._last_prompt.removeprefix("/goal").strip() == objective
            if not (self.agent_sets_goal or was_typed):
                yield Prompt(id=event_id, text=objective)
            self.agent_sets_goal = False

    def agent(self, words: str, event_id: str, is_event: bool) -> Iterator[Message]:
        is_repeat = words == self._last_message if is_event else self.speaks_in_events
        self.speaks_in_events = self.speaks_in_events or is_event
        self._last_message = "" if is_event or is_repeat else words
        if words.strip() and not is_repeat:
            yield Message(id=event_id, text=words)


def _user_words(message: str) -> UserWords:
    if message.lstrip().startswith("# ") and _REQUEST_HEADING in message:
        context, _, request = message.partition(_REQUEST_HEADING)
        files = _MENTIONED_FILE.findall(context.partition("# Files mentioned by the user:")[2])
        words = unwrap(request) + UserWords(files=tuple(files))
        return words if words.text else UserWords(NO_WORDS)
    return unwrap(message) if message.strip() else UserWords(NO_WORDS)


def invoked_skills(content: object, event_id: str) -> Iterator[Handover]:
    """Codex injects a skill only when the user names it with `$`. The agent reads the ones that it picks itself."""
    for number, part in enumerate(texts(content)):
        if part.startswith("<skill>"):
            body = part.partition("</path>")[2].removesuffix("</skill>").strip()
            yield Handover(id=f"{event_id}:body{number}", name=f"${tagged(part, 'name')}", text=body)


def standing_instructions(content: object) -> Iterator[Instructions]:
    for part in texts(content):
        body = ""
        if part.startswith(_AGENTS_HEADING):
            body = tagged(part, "INSTRUCTIONS")
        elif part.startswith("<user_instructions>"):
            body = tagged(part, "user_instructions")
        if body:
            folder = between(part.partition("\n")[0], f"{_AGENTS_HEADING} for ", "\n").strip()
            name = f"{folder}/AGENTS.md" if folder else "AGENTS.md"
            yield Instructions(id=f"instructions:{name}", name=name, text=body)


def delegated_task(message: Json) -> str:
    """What a parent asked of a subagent. It travels encrypted, unless the provider cannot do that."""
    header, _, words = prose(message.get("content")).partition("Payload:\n")
    if "NEW_TASK" not in header:
        return ""
    sealed = "".join(text(block.get("encrypted_content")) for block in tables(message.get("content")))
    return words.strip() or (sealed if " " in sealed else "[The task is encrypted in the log.]")


def tokens(usage: object) -> tuple[int, int, int]:
    """Fresh input, output and cached input. Codex counts the cached within the input."""
    figures = table(usage)
    cached = count(figures.get("cached_input_tokens"))
    return max(count(figures.get("input_tokens")) - cached, 0), count(figures.get("output_tokens")), cached


def usage_event(event_id: str, total: tuple[int, ...], inherited: tuple[int, ...] = (0, 0, 0)) -> Usage:
    fresh, output, cached = (max(now - before, 0) for now, before in zip(total, inherited, strict=True))
    return Usage(id=event_id, input=fresh, output=output, cached=cached)
