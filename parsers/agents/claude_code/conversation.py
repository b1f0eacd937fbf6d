"""The `user` and `assistant` records, which session files and the headless stream share."""

from collections.abc import Iterable, Iterator

from replay.parsers.agents.base import Companion, Output, Translator
from replay.parsers.agents.claude_code.shared import Shared
from replay.parsers.agents.claude_code.user_records import UserRecords
from replay.parsers.events import (
    Event,
    Json,
    Kind,
    Mark,
    Message,
    Milestone,
    Notice,
    Reasoning,
    Result,
    Status,
    Usage,
)
from replay.parsers.fields import count, prose, table, text, texts
from replay.parsers.sources.base import Source

_CALL_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use")
_SILENT_BLOCKS = ("redacted_thinking", "image", "document")

_FRUITLESS = (Status.FAILED, Status.DENIED)


class Conversation(Translator):
    def __init__(self, source: Source, shared: Shared | None = None) -> None:
        super().__init__(source)
        self.shared = shared or Shared()
        self._usage: object = None
        self._turn_is_open = False
        self.from_user = UserRecords(self.shared, self.key)
        self._response = ""

    def key(self, record: Json) -> str:
        return text(record.get("uuid")) or f"{self.thread}{super().key(record)}"

    def assistant(self, record: Json, thread: str) -> list[Event]:
        message = table(record.get("message"))
        content, model = message.get("content"), message.get("model")
        if record.get("isApiErrorMessage") or model == "<synthetic>":
            self.from_user.invocations.moved_on()
            failed = record.get("isApiErrorMessage") or record.get("error")
            return [Mark(milestone=Milestone.CUT_OFF, text=prose(content), thread=thread)] if failed else []
        events: list[Event] = []
        if not thread:
            events += self.from_user.queued_messages(record)
            if self._response != (response := text(message.get("id")) or self.key(record)):
                self._response = response
                self.from_user.invocations.moved_on()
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
            if not thread:
                self.from_user.invocations.called(call)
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
            return self.from_user.said(content, record, thread, False) if type(content) is str else [self.malformed()]
        events: list[Event | Companion] = []
        results = 0
        for block in content:
            if type(block) is dict and block.get("type") == "tool_result":
                results += 1
                for event in self.shared.calls.finish(block, record):
                    if type(event) is Result:
                        events += self.finished(event, table(record.get("toolUseResult")))
                    else:
                        events.append(event)
        if not results or results < len(content):
            events += self.from_user.said(content, record, thread, bool(results))
        return events

    def finished(self, result: Result, details: Json) -> Output:
        if result.status in _FRUITLESS:
            self.shared.subagents.abandon(result.id)
        elif details.get("status") == "remote_launched":
            message = "A subagent ran on another machine, so its actions are not shown."
            return result, Notice(id="remote-subagents", kind="missing", message=message)
        return (result,)
