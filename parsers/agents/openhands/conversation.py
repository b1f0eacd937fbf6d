"""The events of the OpenHands SDK: a folder under `conversations/`, or the same events saved in one file."""

from typing import ClassVar

from replay.parsers.agents.base import Output
from replay.parsers.agents.chat import Document, made_up_id
from replay.parsers.agents.openhands.acp import ACP_TOOLS, acp_outcome, acp_request
from replay.parsers.agents.openhands.tools import TOOLS, observed
from replay.parsers.events import Gap, Json, Kind, Message, Milestone, Notice, Reasoning
from replay.parsers.fields import dig, prose, table, text
from replay.parsers.results import denied, ended
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import DocumentSource
from replay.parsers.sources.folder import FolderSource
from replay.parsers.sources.lines import LineSource
from replay.parsers.sources.snapshots import HEAD, PLACE, TAIL

_BOOKKEEPING = frozenset({
    "CondensationRequest", "CondensationSummaryEvent", "ConversationStateUpdateEvent", "HookExecutionEvent",
    "LLMCompletionLogEvent", "SecurityAnalysisEvent", "StreamingDeltaEvent", "SystemPromptEvent", "TokenEvent",
})  # fmt: skip
_MILESTONES = {
    "Condensation": Milestone.COMPACTION,
    "ConversationErrorEvent": Milestone.CUT_OFF,
    "PauseEvent": Milestone.INTERRUPT,
    "InterruptEvent": Milestone.INTERRUPT,
}
_TELLING = ("SystemPromptEvent", "MessageEvent", "ActionEvent", "ACPToolCallEvent")
_ANSWERS = ("ObservationEvent", "UserRejectObservation", "AgentErrorEvent")


class Events(FolderSource):
    head_file = "base_state.json"
    events_folder = "events"


class Conversation(Document):
    source_type: ClassVar[type[Source]] = Events
    tools = TOOLS | ACP_TOOLS

    @staticmethod
    def recognises(record: Json) -> bool:
        return "source" in record and record.get("kind") in _TELLING

    def head(self, record: Json) -> Output:
        return self.introduce(
            session_id=record.get("id") or self.source.path.name,
            cwd="" if "cwd" in self.facts else dig(record, "workspace", "working_dir"),
            model=dig(record, "agent", "llm", "model"),
            permission_mode=dig(record, "confirmation_policy", "kind"),
        )

    def tail(self, record: Json) -> Output:
        for name, metrics in table(dig(record, "stats", "usage_to_metrics")).items():
            usage = table(dig(metrics, "accumulated_token_usage"))
            figures = map(usage.get, ("prompt_tokens", "completion_tokens", "cache_read_tokens"))
            yield from self.gross_tokens(f"{self.scope}:{name}", *figures)

    def entry(self, record: Json) -> Output:
        kind, key = text(record.get("kind")), self.key(record)
        if kind == "MessageEvent":
            words = prose(dig(record, "llm_message", "content"))
            if record.get("source") == "user":
                yield from self.prompt(words, key)
            elif record.get("source") == "agent":
                yield from self.say(Message, words, key)
                yield from self.mark(Milestone.TURN_END, key)
        elif kind == "ActionEvent":
            yield from self._action(record, key)
        elif kind == "ACPToolCallEvent":
            yield from self._acp_call(record)
        elif kind in _ANSWERS:
            yield from self._answer(kind, record)
        elif kind in _MILESTONES:
            yield from self.mark(_MILESTONES[kind], key, record.get("detail"))
        elif kind not in _BOOKKEEPING:
            yield from self.unknown(kind)

    def _action(self, record: Json, key: str) -> Output:
        name, action = text(record.get("tool_name")), dict(table(record.get("action")))
        if action.pop("kind", None) == "MCPToolAction":
            name, action = f"mcp__openhands__{name}", table(action.get("data"))
        yield from self.say(Reasoning, text(record.get("reasoning_content")), f"{key}:reasoning")
        yield from self.say(Message, prose(record.get("thought")), f"{key}:text")
        given = action or dig(record, "tool_call", "arguments")
        yield from self.issue(name, given, record.get("tool_call_id"), key, by_user=record.get("source") == "user")
        if name == "finish":
            yield from self.say(Message, text(action.get("message")), f"{key}:summary")
            yield from self.mark(Milestone.TURN_END, key)

    def _acp_call(self, record: Json) -> Output:
        """A call is logged again each time that it moves on."""
        call_id = record.get("tool_call_id")
        slot = self.slot_of(call_id) or self.key(record)
        yield from self.issue(*acp_request(record), call_id, slot)
        if record.get("status") in ("completed", "failed") and (call := self.answered(slot)):
            yield acp_outcome(call, record)

    def _answer(self, kind: str, record: Json) -> Output:
        if not (call := self.answered(record.get("tool_call_id"))):
            return
        if kind == "UserRejectObservation":
            reason, by = text(record.get("rejection_reason")), text(record.get("rejection_source")) or "user"
            is_typed = by == "user" and not reason.startswith("User rejected")
            yield denied(call, reason, by, reason if is_typed else "")
        elif kind == "AgentErrorEvent":
            yield ended(call, text(record.get("error")), failed=True)
        else:
            details = table(record.get("observation"))
            output = prose(details.get("content", details.get("output")))
            yield observed(call, output, details, failed=bool(details.get("is_error") or details.get("error")))
            # The shell is kept between calls, and so is its folder.
            yield from self.introduce(cwd=dig(details, "metadata", "working_dir"))
            if call.kind is Kind.SUBAGENT:
                message = "A subagent's actions are in a conversation of its own, and are not shown here."
                yield Notice(id="subagents", kind="missing", message=message)


class EventList(Conversation):
    """Events alone do not name their conversation or say where it ran."""

    source_type: ClassVar[type[Source]] = DocumentSource
    gaps = frozenset({Gap.TOKENS})

    def translate(self, record: Json) -> Output:
        if record.get(PLACE) in (HEAD, TAIL):
            return
        if "session_id" not in self.facts:
            yield from self.introduce(session_id=made_up_id([record.get("id"), record.get("timestamp")]))
        yield from self.entry(record)


class EventLines(EventList):
    source_type = LineSource
