"""The older app's events, each an `action` or an `observation`: exported as one list, or kept one to a file."""

from replay.parsers.agents.base import Output
from replay.parsers.agents.chat import Document, as_arguments, made_up_id
from replay.parsers.agents.openhands.conversation import Events
from replay.parsers.agents.openhands.tools import TOOLS, observed
from replay.parsers.events import Json, Message, Milestone
from replay.parsers.fields import dig, table, tables, text
from replay.parsers.results import denied
from replay.parsers.sources.lines import LineSource

_BOOKKEEPING = ("system", "recall", "change_agent_state", "condensation_request", "initialize", "null")


class Trajectory(Document):
    tools = TOOLS

    @staticmethod
    def recognises(record: Json) -> bool:
        is_event = ("action" in record and "args" in record) or ("observation" in record and "extras" in record)
        return is_event and "source" in record and "id" in record

    def entry(self, record: Json) -> Output:
        if "session_id" not in self.facts:
            yield from self.introduce(session_id=made_up_id(record))
        action, key = text(record.get("action")), f"{self.scope}:{record.get('id')}"
        arguments = table(record.get("args"))
        if "observation" in record:
            yield from self._observation(record, key)
        elif action == "message" and record.get("source") == "user":
            yield from self.prompt(text(arguments.get("content")), key)
        elif action == "message":
            yield from self.say(Message, text(arguments.get("content")), key)
            yield from self.mark(Milestone.TURN_END, key)
        elif action == "run" and record.get("source") == "user":
            yield from self.issue(action, arguments, "", key, by_user=True)
        elif action == "condensation":
            yield from self.mark(Milestone.COMPACTION, key)
        elif record.get("source") == "agent" and action not in _BOOKKEEPING:
            yield from self._action(action, arguments, table(record.get("tool_call_metadata")), key)

    def _action(self, action: str, arguments: Json, metadata: Json, key: str) -> Output:
        response, call_id = table(metadata.get("model_response")), metadata.get("tool_call_id")
        usage = table(response.get("usage"))
        figures = usage.get("prompt_tokens"), usage.get("completion_tokens"), usage.get("cache_read_input_tokens")
        yield from self.introduce(model=response.get("model"))
        yield from self.gross_tokens(text(response.get("id")) or key, *figures)
        if action != "think":
            yield from self.say(Message, text(arguments.get("thought")), f"{key}:text")
        yield from self.issue(*_as_called(action, arguments, response, call_id), call_id, key)
        if action == "finish":
            yield from self.say(Message, text(arguments.get("final_thought")), f"{key}:summary")
            yield from self.mark(Milestone.TURN_END, key)
        if action == "finish" and (call := self.answered(key)):
            yield observed(call, "", {}, failed=False)

    def _observation(self, record: Json, key: str) -> Output:
        kind, extras, output = record.get("observation"), table(record.get("extras")), text(record.get("content"))
        if kind == "agent_state_changed" and extras.get("agent_state") == "error":
            yield from self.mark(Milestone.CUT_OFF, key, extras.get("reason"))
        if kind != "null" and (call := self.answered(f"{self.scope}:{record.get('cause')}")):
            failed = kind == "error" or output.startswith("ERROR:")
            yield denied(call, output, "user") if kind == "user_rejected" else observed(call, output, extras, failed)
            yield from self.introduce(cwd=dig(extras, "metadata", "working_dir"))


class OlderFolder(Trajectory):
    source_type = Events


class OlderLines(Trajectory):
    source_type = LineSource

    def translate(self, record: Json) -> Output:
        return self.entry(record)


def _as_called(action: str, arguments: Json, response: Json, call_id: object) -> tuple[str, Json]:
    """The tool and its arguments. The model's own words know more than the action that they were turned into."""
    if action == "call_tool_mcp":
        return f"mcp__openhands__{text(arguments.get('name'))}", table(arguments.get("arguments"))
    for choice in tables(response.get("choices")):
        for call in tables(dig(choice, "message", "tool_calls")):
            if call.get("id") == call_id and (name := text(dig(call, "function", "name"))) in TOOLS:
                return name, as_arguments(dig(call, "function", "arguments"))
    return "str_replace_editor" if action == "edit" and arguments.get("command") else action, arguments
