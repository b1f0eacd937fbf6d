"""Copilot CLI's events. A call appears twice, when the model asks for it and when it starts."""

from replay.parsers.agents.base import Output
from replay.parsers.agents.chat import Chat
from replay.parsers.agents.copilot_cli.todos import Todos
from replay.parsers.agents.copilot_cli.tools import TOOLS, outcome
from replay.parsers.events import (
    Attachment,
    Call,
    Event,
    Gap,
    Handover,
    Json,
    Message,
    Milestone,
    Reasoning,
    Spawn,
)
from replay.parsers.fields import count, dig, table, tables, text
from replay.parsers.file_ops import Read
from replay.parsers.sources.base import Source

# Kinds of event, by the first part of their type, that hold nothing of what the agent did beyond those read here.
_BOOKKEEPING = ("agent", "assistant", "hook", "permission", "session", "skill", "subagent", "system")
_VERSION = 1
_MODES = {"on": "allow-all", "off": "ask"}
_MILESTONES = {
    "abort": Milestone.INTERRUPT,
    "session.error": Milestone.CUT_OFF,
    "session.compaction_complete": Milestone.COMPACTION,
}


class Events(Chat):
    gaps = frozenset({Gap.EARLIER_CONTENT})
    tools = TOOLS

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._todos = Todos()
        self._asked_about: set[str] = set()
        # What the user typed when refusing a call, by its id.
        self._feedback: dict[str, str] = {}
        self._has_usage = False

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get("type") in ("session.start", "user.message", "tool.execution_start") and "data" in record

    @staticmethod
    def newer_version(record: Json) -> str:
        version = count(dig(record, "data", "version")) if record.get("type") == "session.start" else 0
        return f"version {version}" if version > _VERSION else ""

    def translate(self, record: Json) -> Output:
        kind, data = text(record.get("type")), table(record.get("data"))
        # A subagent's events are inline. Older versions know it only by the call that started it.
        thread = text(record.get("agentId")) or text(data.get("parentToolCallId"))
        for event in self._event(kind, data, self.key(record), thread):
            if isinstance(event, Event):
                event.thread = event.thread or thread
            yield event

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        call = super().make(name, arguments, action_id)
        if name == "sql":
            call.plan = self._todos.after(text(arguments.get("query")))
        return call

    def _event(self, kind: str, data: Json, key: str, thread: str) -> Output:
        if kind == "user.message":
            yield from self._user(data, key, thread)
        elif kind == "skill.invoked" and data.get("trigger") == "user-invoked" and not thread:
            yield Handover(id=key, name=f"/{text(data.get('name'))}", text=text(data.get("content")))
        elif kind == "assistant.message":
            yield from self._response(data, key)
        elif kind.startswith(("tool.", "permission.")):
            yield from self._progress(kind, data, key)
        elif kind == "subagent.started" and (call := self.waiting(data.get("toolCallId"))):
            yield Spawn(thread=thread or call.call_id, action_id=call.id, label=call.subject)
        elif kind in _MILESTONES:
            yield from self.mark(_MILESTONES[kind], key, data.get("message"))
        elif kind.startswith("session."):
            yield from self._session(kind, data, key)
        elif kind.partition(".")[0] not in _BOOKKEEPING:
            yield from self.unknown(kind)

    def _user(self, data: Json, key: str, thread: str) -> Output:
        """`source` names the skill, hook or agent that sent the message."""
        is_typed = text(data.get("source")) in ("", "user") and data.get("isAutopilotContinuation") is not True
        if is_typed or thread:
            yield from self.prompt(text(data.get("content")), key)
        attached = (text(each.get("path")) for each in tables(data.get("attachments")) if each.get("type") == "file")
        yield from (Attachment(op=Read(path)) for path in attached if path)

    def _session(self, kind: str, data: Json, key: str) -> Output:
        context = data if kind == "session.context_changed" else table(data.get("context"))
        yield from self.introduce(
            session_id=data.get("sessionId") if kind == "session.start" else "",
            version=data.get("copilotVersion"),
            model=data.get("newModel") or data.get("selectedModel"),
            permission_mode=_MODES.get(text(data.get("allowAllPermissionMode"))),
            cwd=context.get("cwd"),
            branch=context.get("branch"),
            start_commit=context.get("headCommit"),
        )
        # Older versions give tokens only in all, on the way out.
        self._has_usage = self._has_usage or kind == "session.usage_record"
        by_model = {"": data} if self._has_usage else table(data.get("modelMetrics"))
        for model, metrics in by_model.items():
            usage = table(dig(metrics, "usage"))
            yield from self.gross_tokens(
                key + model, *map(usage.get, ("inputTokens", "outputTokens", "cacheReadTokens"))
            )

    def _response(self, data: Json, key: str) -> Output:
        requests = tables(data.get("toolRequests"))
        yield from self.say(Reasoning, text(data.get("reasoningText")), f"{key}:reasoning")
        yield from self.say(Message, text(data.get("content")), key)
        for index, request in enumerate(requests):
            name = _mcp_name(request) or request.get("name")
            yield from self.issue(name, request.get("arguments"), request.get("toolCallId"), f"{key}:{index}")
        if not requests:
            yield from self.mark(Milestone.TURN_END, key)

    def _progress(self, kind: str, data: Json, key: str) -> Output:
        call_id = text(data.get("toolCallId"))
        if kind == "tool.execution_start":
            name = _mcp_name(data)
            if name or not self.waiting(call_id):
                slot = self.slot_of(call_id) if self.waiting(call_id) else key
                yield from self.issue(name or data.get("toolName"), data.get("arguments"), call_id, slot)
        elif kind == "tool.user_requested":
            yield from self.issue(data.get("toolName"), data.get("arguments"), call_id, key, by_user=True)
        elif kind == "permission.completed":
            if text(dig(data, "result", "kind")).startswith("approved"):
                self._asked_about.add(call_id)
            elif feedback := text(dig(data, "result", "feedback")):
                self._feedback[call_id] = feedback
        elif kind == "tool.execution_complete" and (call := self.answered(call_id)):
            result = outcome(call, data)
            if call_id in self._feedback:
                result.answer, result.decided_by = self._feedback.pop(call_id), "user"
            elif call_id in self._asked_about:
                result.decided_by = result.decided_by or "user"
            yield result
            if call.tool == "task_complete":
                yield from self.say(Message, text(call.arguments.get("summary")), key)


def _mcp_name(request: Json) -> str:
    server = text(request.get("mcpServerName"))
    return f"mcp__{server}__{text(request.get('mcpToolName')) or text(request.get('name'))}" if server else ""
