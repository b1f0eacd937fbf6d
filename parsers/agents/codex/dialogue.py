"""What the user and the agent said to each other in a rollout."""

from collections.abc import Iterator

from replay.parsers.events import Event, Instructions, Json, Message, Prompt, Result, Spawn, Status, Usage
from replay.parsers.fields import between, count, prose, table, tables, tagged, text, texts

# The editor extension puts open tabs and selections before this heading.
_REQUEST_HEADING = "## My request for Codex:"
_AGENTS_HEADING = "# AGENTS.md instructions"
_APPROVAL = "Implement the plan"


class Dialogue:
    def __init__(self) -> None:
        # Messages are logged twice. Events are preferred, since they leave out summaries made for a compaction.
        self.speaks_in_events = False
        self.open_plan = ""
        # The spawn whose subagent's own history was copied into this log. The next "user" is the parent agent.
        self.handed_over_by = ""
        self._last_message = ""

    def user(self, words: str, event_id: str) -> Iterator[Event]:
        if words.lstrip().startswith("# ") and _REQUEST_HEADING in words:
            words = words.partition(_REQUEST_HEADING)[2]
        words = words.strip() or "[attachment]"
        if plan := self.open_plan:
            self.open_plan = ""
            yield Result(id=plan, status=Status.OK if words.startswith(_APPROVAL) else Status.UNKNOWN, answer=words)
        spawn, self.handed_over_by = self.handed_over_by, ""
        if spawn:
            yield Spawn(id=f"{spawn}:handover", thread=spawn, action_id=spawn)
        yield Prompt(id=event_id, text=words, thread=spawn)

    def agent(self, words: str, event_id: str, is_event: bool) -> Iterator[Message]:
        is_repeat = words == self._last_message if is_event else self.speaks_in_events
        self.speaks_in_events = self.speaks_in_events or is_event
        self._last_message = "" if is_event or is_repeat else words
        if words.strip() and not is_repeat:
            yield Message(id=event_id, text=words)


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
