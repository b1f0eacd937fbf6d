"""What `claude -p --output-format stream-json` prints."""

from replay.parsers.agents.base import Output
from replay.parsers.agents.claude_code.conversation import Conversation
from replay.parsers.events import Gap, Json, Mark, Milestone, Notice
from replay.parsers.fields import table, tables, text
from replay.parsers.sources.document import ListSource

_BOOKKEEPING = frozenset({
    "auth_status", "control_request", "control_response", "keep_alive", "prompt_suggestion", "rate_limit_event",
    "stream_event", "tool_progress", "tool_use_summary",
})  # fmt: skip


class Stream(Conversation):
    gaps = frozenset({Gap.PROMPTS})

    @staticmethod
    def recognises(record: Json) -> bool:
        if record.get("type") == "system":
            return record.get("subtype") == "init" and "session_id" in record and "tools" in record
        return "parent_tool_use_id" in record and "content" in table(record.get("message"))

    def translate(self, record: Json) -> Output:
        kind = text(record.get("type"))
        if kind == "system":
            yield from self._system(record)
        elif kind in ("user", "assistant"):
            yield from self.settle(session_id=text(record.get("session_id")))
            yield from self._message(kind, record)
        elif kind == "result":
            if record.get("is_error") or text(record.get("subtype")).startswith("error"):
                yield Mark(milestone=Milestone.CUT_OFF, text=text(record.get("result")) or text(record.get("subtype")))
            else:
                yield from self.end_turn()
        elif kind not in _BOOKKEEPING:
            yield from self.unknown(kind)

    def conclude(self) -> Output:
        if self.shared.subagents.workflow_calls:
            message = "This stream does not hold the actions of a workflow's agents. Audit the session's own log."
            yield Notice(id="workflows", kind="missing", message=message)

    def _system(self, record: Json) -> Output:
        subtype = record.get("subtype")
        if subtype == "init":
            version = text(record.get("claude_code_version"))
            if not version:
                self.gaps |= {Gap.EARLIER_CONTENT}
            yield from self.settle(
                session_id=text(record.get("session_id")),
                cwd=text(record.get("cwd")),
                version=version,
                model=text(record.get("model")),
                permission_mode=text(record.get("permissionMode")),
            )
        elif subtype == "compact_boundary":
            yield Mark(milestone=Milestone.COMPACTION)
        elif subtype == "task_notification":
            task, call_id = text(record.get("task_id")), text(record.get("tool_use_id"))
            yield from self.shared.calls.task_ended(
                task, call_id, text(record.get("status")), text(record.get("summary"))
            )

    def _message(self, kind: str, record: Json) -> Output:
        # The stream knows a subagent only by the call that started it.
        thread = text(record.get("parent_tool_use_id"))
        yield from self.shared.subagents.link(thread, thread)
        if kind == "assistant":
            if "timestamp" not in record:
                self.gaps |= {Gap.TIMES}
            yield from self.assistant(record, thread)
            return
        decision = table(next(iter(tables(record.get("tool_result_meta"))), {}).get("permission_decision"))
        as_in_files = {
            "toolUseResult": record.get("tool_use_result"),
            "permissionDecision": {**decision, "reasonType": decision.get("reason_type")},
            "version": self.facts.get("version"),
        }
        yield from self.user(record | as_in_files, thread)


class ListedStream(Stream):
    """The same records as one JSON list, which is what claude-code-action leaves as its `execution_file`."""

    source_type = ListSource
