"""The session files under `sessions/`, which Codex calls rollouts."""

from collections.abc import Iterator
from pathlib import Path

from replay.parsers.agents.base import Companion, Output, Translator
from replay.parsers.agents.codex.calls import Calls
from replay.parsers.agents.codex.dialogue import (
    Dialogue,
    delegated_task,
    invoked_skills,
    standing_instructions,
    tokens,
    usage_event,
)
from replay.parsers.agents.codex.lineage import HANDOVER, Children, CopiedHistory
from replay.parsers.agents.codex.relatives import open_rollout
from replay.parsers.agents.codex.tools import tool_name
from replay.parsers.agents.codex.undo import Undo
from replay.parsers.agents.codex.user_shell import UserShell
from replay.parsers.agents.timeline import Timeline
from replay.parsers.decoding import loads
from replay.parsers.events import (
    Call,
    Event,
    Gap,
    Handover,
    Json,
    Mark,
    Message,
    Milestone,
    Notice,
    Prompt,
    Reasoning,
    Usage,
)
from replay.parsers.fields import count, integer, prose, table, text, texts, version
from replay.parsers.sources.base import Source

_RECORDS = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
# Records, events and items that repeat others, or that say nothing of what the agent did.
_BOOKKEEPING = frozenset({
    "additional_tools", "agent_reasoning", "agent_reasoning_raw_content", "background_event", "compaction",
    "compaction_summary", "context_compacted", "context_compaction", "dynamic_tool_call_request",
    "dynamic_tool_call_response", "entered_review_mode", "exec_command_begin", "exited_review_mode", "ghost_snapshot",
    "guardian_assessment", "image_generation_end", "inter_agent_communication_metadata", "item_started",
    "mcp_tool_call_begin", "patch_apply_begin", "stream_error", "task_started",
    "thread_name_updated", "thread_settings_applied", "token_usage_record", "turn_diff", "turn_started",
    "undo_started",
    "view_image_tool_call", "warning", "web_search_begin", "web_search_end", "world_state",
    "CollabAgentToolCall", "ContextCompaction",
    "DynamicToolCall", "EnteredReviewMode", "ExitedReviewMode", "HookPrompt", "ImageGeneration", "ImageView",
    "Reasoning", "WebSearch", "Extension/clock.sleep", "Extension/image_gen.generation", "Extension/web.search",
})  # fmt: skip
# Calls that the provider makes itself, so that no output follows.
_HOSTED_CALLS = ("web_search_call", "image_generation_call")


class Rollout(Translator):
    gaps = frozenset({Gap.EARLIER_CONTENT})

    def __init__(self, source: Source, parent: "Rollout | None" = None, thread: str = "") -> None:
        """`parent` is the rollout that led here: to a subagent on `thread`, or else to its own earlier history."""
        super().__init__(source)
        self.thread = thread
        self._parent = parent
        self._family: set[str] = parent._family if parent else set()
        self._timeline: Timeline = parent._timeline if parent and not thread else Timeline()
        self._id = ""
        self._calls, self._dialogue = Calls(), Dialogue()
        self._user_shell, self._undo = UserShell(), Undo()
        self._children = Children(source.path, self._family)
        self._copied: CopiedHistory | None = None
        self._tokens: tuple[int, ...] = (0, 0, 0)
        self._inherited_tokens: tuple[int, ...] | None = (0, 0, 0)

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get("type") in _RECORDS and type(record.get("payload")) is dict

    def key(self, record: Json) -> str:
        return f"{self._id or self.source.path.name}:{self.records_read}"

    def translate(self, record: Json) -> Output:
        if self._copied and self._copied.holds(record):
            return
        self._copied = None
        for event in self._record(text(record.get("type")), record.get("payload")):
            if type(event) is Prompt:
                self._timeline.start_turn()
                self._undo.start_turn()
            if isinstance(event, Prompt | Handover | Message | Reasoning | Call):
                self._timeline.add(event.id)
            if type(event) is Call:
                if event.tool == "create_goal":
                    self._dialogue.agent_sets_goal = True
                elif event.ops and not event.by_user:
                    self._undo.take(event)
            yield event

    def look_around(self, only: str = "") -> Output:
        return [Companion(Rollout(source, self, thread)) for thread, source in self._children.arrivals(only)]

    def conclude(self) -> Output:
        return self._children.missing()

    def folders(self) -> list[Path]:
        return [self.source.folder, *self._children.folders()]

    def _record(self, kind: str, payload: object) -> Output:
        if kind not in _RECORDS:
            return self._skipped(kind)
        if not isinstance(payload, dict):
            return [self.malformed()]
        if kind == "event_msg":
            return self._event(text(payload.get("type")), payload)
        if kind == "response_item":
            return self._response(text(payload.get("type")), payload)
        if kind == "turn_context":
            return self._context(payload)
        if kind == "compacted":
            return [Mark(milestone=Milestone.COMPACTION)]
        # Later ones repeat the first, or come with copied history.
        return () if self._id else self._meta(payload)

    def _skipped(self, kind: str) -> Output:
        return () if kind in _BOOKKEEPING or kind.startswith("collab_") else self.unknown(kind)

    def _meta(self, meta: Json) -> Output:
        self._id, git = text(meta.get("id")), table(meta.get("git"))
        self._family.add(self._id)
        self._calls.cwd, self._calls.version = text(meta.get("cwd")), version(meta.get("cli_version"))
        self._calls.logs_commands = self._dialogue.speaks_in_events = meta.get("history_mode") == "paginated"
        self.is_subagent = "subagent" in table(meta.get("source"))
        origin, base = text(meta.get("forked_from_id")), table(meta.get("history_base"))
        if origin:
            self._inherited_tokens = None
        if self.thread and self._parent:
            self._copied = CopiedHistory(meta, self._parent._calls.issued) if origin and not base else None
            return
        origin = text(base.get("thread_id")) or origin
        is_new = bool(base) and origin not in self._family
        self._family.add(origin)
        history = open_rollout(self.source.path, origin, integer(base.get("end_byte_offset"))) if is_new else None
        yield from self.settle(
            session_id="" if self._parent else self._id,
            cwd=self._calls.cwd,
            version=text(meta.get("cli_version")),
            branch=text(git.get("branch")),
            # The work began where its history did.
            start_commit="" if history else text(git.get("commit_hash")),
        )
        if history:
            yield Companion(Rollout(history, self), earlier=True)
        elif is_new:
            message = f"This session was forked from {origin}, whose log was not found. What came before is not shown."
            yield Notice(id=f"{origin}:missing", kind="missing", message=message)

    def _context(self, context: Json) -> Output:
        self._calls.cwd = text(context.get("cwd")) or self._calls.cwd
        sandbox = table(context.get("sandbox_policy"))
        options = {
            "sandbox": text(sandbox.get("type", sandbox.get("mode"))),
            "effort": text(context.get("effort")),
            "mode": text(table(context.get("collaboration_mode")).get("mode")),
        }
        if not self.thread:
            yield from self.settle(
                cwd=self._calls.cwd,
                model=text(context.get("model")),
                permission_mode=text(context.get("approval_policy")),
                options={name: value for name, value in options.items() if value},
            )

    def _response(self, kind: str, item: Json) -> Output:
        key = self.key(item)
        if kind.endswith("_call"):
            yield from self._issue(kind, item, text(item.get("call_id")) or text(item.get("id")) or key)
        elif kind.endswith("_output"):
            call_id, output = text(item.get("call_id")), item.get("output")
            yield from self._calls.finish(call_id, output)
            if text(output).startswith(HANDOVER) and not self.thread:
                self._dialogue.handed_over_by = self._calls.action_of(call_id)
            elif text(output).startswith('{"agent_id"'):
                child = table(loads(text(output)))
                yield from self._spawn(child.get("agent_id"), call_id, child.get("nickname"))
        elif kind == "message" and item.get("role") == "assistant":
            yield from self._dialogue.agent(prose(item.get("content")), key, is_event=False)
        elif kind == "message":
            yield from self._injected(item.get("content"), key)
        elif kind == "reasoning":
            if thought := "\n\n".join(texts(item.get("summary")) or texts(item.get("content"))):
                yield Reasoning(id=key, text=thought)
        elif kind == "agent_message":
            if self.is_subagent and (task := delegated_task(item)):
                yield Prompt(id=key, text=task)
        else:
            yield from self._skipped(kind)

    def _injected(self, content: object, key: str) -> Output:
        """A message for the model. What the user typed in it is logged as an event too, and is taken from there."""
        yield from standing_instructions(content)
        if not self.thread:
            yield from invoked_skills(content, key)
            if (message := prose(content)).startswith("<user_shell_command>"):
                yield from self._user_shell.from_message(message, key, self._calls.cwd)

    def _issue(self, kind: str, item: Json, call_id: str) -> Iterator[Event]:
        name = tool_name(text(item.get("name")), text(item.get("namespace"))) or kind.removesuffix("_call")
        given = item.get("arguments", item.get("action"))
        arguments = loads(given) if type(given) is str else given
        if type(arguments) is not dict:
            arguments = {"input": text(item.get("input", given))}
        yield from self._calls.issue(name, arguments, call_id)
        if kind in _HOSTED_CALLS:
            yield from self._calls.finish(call_id, "failed" if item.get("status") == "failed" else "")

    def _event(self, kind: str, event: Json) -> Output:
        if kind == "token_count":
            return self._usage(table(event.get("info")))
        if kind == "item_completed":
            item = table(event.get("item"))
            return self._item(text(item.get("type")), text(item.get("id")), item)
        if kind in ("task_complete", "turn_complete", "error"):
            error = event if kind == "error" else table(event.get("error"))
            return [Mark(milestone=Milestone.CUT_OFF if error else Milestone.TURN_END, text=text(error.get("message")))]
        if kind == "turn_aborted":
            return [Mark(milestone=Milestone.INTERRUPT)] if event.get("reason") in (None, "interrupted") else ()
        if kind == "thread_goal_updated":
            return self._dialogue.goal(text(table(event.get("goal")).get("objective")), self.key(event))
        if kind == "thread_rolled_back":
            return self._timeline.rewind_turns(count(event.get("num_turns")))
        if kind == "undo_completed":
            return self._undo.completed(event, self.key(event))
        return self._item(kind, text(event.get("call_id", event.get("event_id"))), event)

    def _item(self, kind: str, item_id: str, item: Json) -> Output:
        """Each has two names: as an item since 0.177, and as an event of its own before."""
        key = self.key(item)
        item_id = item_id or key
        match kind:
            case "CommandExecution" | "exec_command_end" if item.get("source") == "user_shell":
                return self._user_shell.from_item(item, item_id, self._calls.cwd)
            case "CommandExecution" | "exec_command_end":
                return self._calls.executed(item_id, item)
            case "FileChange" | "patch_apply_end":
                return self._calls.patched(item_id, item)
            case "McpToolCall" | "mcp_tool_call_end":
                return self._calls.called_mcp(item_id, item)
            case "AgentMessage" | "agent_message":
                return self._dialogue.agent(prose(item.get("message", item.get("content"))), key, is_event=True)
            case "UserMessage" | "user_message":
                return self._dialogue.user(prose(item.get("message", item.get("content"))), key)
            case "SubAgentActivity" | "sub_agent_activity":
                child = item.get("agent_thread_id") if item.get("kind") == "started" else ""
                return self._spawn(child, item_id, text(item.get("agent_path")).rpartition("/")[2])
            case "Plan":
                self._dialogue.open_plan = item_id
                return self._calls.issue("propose_plan", {"text": item.get("text")}, item_id)
            case "Extension":
                return self._skipped(f"Extension/{text(item.get('kind'))}")
        return self._skipped(kind)

    def _spawn(self, thread_id: object, call_id: str, label: object) -> Output:
        if child := text(thread_id):
            yield from self._children.spawned(child, self._calls.action_of(call_id), text(label))
            yield from self.look_around(child)

    def _usage(self, info: Json) -> Iterator[Usage]:
        total = tokens(info.get("total_token_usage"))
        if any(total) and total != self._tokens:
            self._tokens = total
            if self._inherited_tokens is None:
                # A fork's running total may carry on from its parent's.
                last = tokens(info.get("last_token_usage", info.get("total_token_usage")))
                self._inherited_tokens = tuple(now - own for now, own in zip(total, last, strict=True))
            yield usage_event(f"{self._id}:usage", total, self._inherited_tokens)
