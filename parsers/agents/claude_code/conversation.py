"""The `user` and `assistant` records, which session files and the headless stream share."""

from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from replay.parsers.agents.base import Companion, Output, Translator
from replay.parsers.agents.claude_code.calls import Calls
from replay.parsers.agents.claude_code.subagents import Subagents
from replay.parsers.agents.claude_code.user_text import memory_files, typed_words
from replay.parsers.agents.timeline import Timeline
from replay.parsers.events import Event, Json, Kind, Mark, Message, Milestone, Prompt, Reasoning, Result, Status, Usage
from replay.parsers.fields import count, prose, table, tables, text, texts
from replay.parsers.sources.base import Source

_CALL_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use")
_SILENT_BLOCKS = ("redacted_thinking", "image", "document")

_FRUITLESS = (Status.FAILED, Status.DENIED)


class Shared(Struct):
    """What all the files of a session know together."""

    calls: Calls = field(default_factory=Calls)
    subagents: Subagents = field(default_factory=Subagents)
    timeline: Timeline = field(default_factory=Timeline)
    seen: set[str] = field(default_factory=set)
    # Subagent threads that have been given their task.
    tasked: set[str] = field(default_factory=set)


class Conversation(Translator):
    def __init__(self, source: Source, shared: Shared | None = None) -> None:
        super().__init__(source)
        self.shared = shared or Shared()
        self._usage: object = None
        self._turn_is_open = False

    def key(self, record: Json) -> str:
        return text(record.get("uuid")) or f"{self.thread}{super().key(record)}"

    def assistant(self, record: Json, thread: str) -> list[Event]:
        message = table(record.get("message"))
        content, model = message.get("content"), message.get("model")
        if record.get("isApiErrorMessage") or model == "<synthetic>":
            failed = record.get("isApiErrorMessage") or record.get("error")
            return [Mark(milestone=Milestone.CUT_OFF, text=prose(content), thread=thread)] if failed else []
        events: list[Event] = []
        if not thread and model != self.facts.get("model"):
            events += self.settle(model=text(model))
        blocks = [{"type": "text", "text": content}] if type(content) is str else content
        if type(blocks) is not list:
            return [*events, self.malformed()]
        for index, block in enumerate(blocks):
            events += self._block(table(block), index, record, thread)
        if usage := self._tokens(message, record, thread):
            events.append(usage)
        if not thread:
            self._turn_is_open = True
            if message.get("stop_reason") == "end_turn" and texts(blocks):
                events += self.end_turn()
        return events

    def end_turn(self) -> Iterator[Mark]:
        if self._turn_is_open:
            self._turn_is_open = False
            yield Mark(milestone=Milestone.TURN_END)

    def _block(self, block: Json, index: int, record: Json, thread: str) -> Iterable[Event]:
        kind, shared = block.get("type"), self.shared
        if kind in _CALL_BLOCKS:
            call_id = text(block.get("id")) or f"{self.key(record)}:{index}"
            if not (call := shared.calls.issue(call_id, block, thread, text(record.get("cwd")))):
                return ()
            if call.kind is Kind.SUBAGENT:
                shared.subagents.expect(call)
            shared.timeline.add(call_id)
            return (call,)
        if kind in ("text", "thinking"):
            words = block.get(kind)
            if type(words) is not str or not words or words.isspace() or words == "(no content)":
                return ()
            event_id = f"{self.key(record)}:{index}"
            shared.timeline.add(event_id)
            return ((Message if kind == "text" else Reasoning)(id=event_id, text=words, thread=thread),)
        if "tool_use_id" in block:
            return shared.calls.finish(block, record)
        return () if kind in _SILENT_BLOCKS else self.unknown(f"assistant/{text(kind)}")

    def _tokens(self, message: Json, record: Json, thread: str) -> Usage | None:
        """Each block of a response repeats its figures, and the last are the full ones."""
        usage, response = message.get("usage"), text(message.get("id"))
        if not usage or type(usage) is not dict or (response and self._usage == (response, usage)):
            return None
        self._usage = response, usage
        fresh = count(usage.get("input_tokens")) + count(usage.get("cache_creation_input_tokens"))
        output, cached = count(usage.get("output_tokens")), count(usage.get("cache_read_input_tokens"))
        return Usage(
            id=f"{response or self.key(record)}:usage", input=fresh, output=output, cached=cached, thread=thread
        )

    def user(self, record: Json, thread: str) -> Output:
        content = table(record.get("message")).get("content")
        if type(content) is not list:
            return self.said(content, record, thread, False) if type(content) is str else [self.malformed()]
        events: list[Event | Companion] = []
        results = 0
        for block in content:
            if type(block) is dict and block.get("type") == "tool_result":
                results += 1
                for result in self.shared.calls.finish(block, record):
                    events += self.finished(result, table(record.get("toolUseResult")))
        if not results or results < len(content):
            events += self.said(content, record, thread, bool(results))
        return events

    def finished(self, result: Result, details: Json) -> Output:
        if result.status in _FRUITLESS:
            self.shared.subagents.abandon(result.id)
        return (result,)

    def said(self, content: object, record: Json, thread: str, mid_turn: bool) -> Iterator[Event]:
        """Text in the user's name. Said `mid_turn`, it cannot be the start of a rewind."""
        parts = texts(content)
        for part in parts:
            if part.startswith("[Request interrupted"):
                yield Mark(milestone=Milestone.INTERRUPT, thread=thread)
            elif part.startswith("<task-notification>"):
                yield from self.shared.calls.notified(part)
            elif part.startswith("<system-reminder>"):
                yield from memory_files(part)
        if record.get("isMeta") or record.get("isCompactSummary") or record.get("isSynthetic"):
            return
        if not thread and (record.get("promptSource") == "system" or not _is_human(record)):
            return
        words = "\n".join(filter(None, map(typed_words, parts)))
        if thread and thread not in self.shared.tasked and parts:
            self.shared.tasked.add(thread)
            yield from self.shared.subagents.link_by_task(thread, words)
            yield Prompt(id=f"{thread}:task", text=words or "\n".join(parts), thread=thread)
        elif words or (not parts and not mid_turn and tables(content)):
            if not thread and not mid_turn:
                # Parallel calls fork the chain of records too, so only two prompts under one parent are a rewind.
                yield from self.shared.timeline.start_turn(text(record.get("parentUuid")))
            self.shared.timeline.add(self.key(record))
            yield Prompt(id=self.key(record), text=words or "[attachment]", thread=thread)


def _is_human(record: Json) -> bool:
    return table(record.get("origin")).get("kind") in (None, "human")
