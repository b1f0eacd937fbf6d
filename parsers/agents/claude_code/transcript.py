"""The session files under `projects/`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from replay.parsers.agents.base import Companion, Output, is_uuid
from replay.parsers.agents.claude_code.changes import shown_file
from replay.parsers.agents.claude_code.conversation import Conversation
from replay.parsers.agents.claude_code.side_files import SideFiles
from replay.parsers.agents.claude_code.user_text import instructions, memory_files
from replay.parsers.events import Attachment, Event, Json, Mark, Milestone, Notice, Result, Status
from replay.parsers.fields import between, count, prose, table, tables, text, texts
from replay.parsers.file_ops import Read
from replay.parsers.limits import SIDE_FILE_BYTES
from replay.parsers.sources.base import Source

# Records that repeat others, or that say nothing of what the agent did.
_BOOKKEEPING = frozenset({
    "agent-color", "agent-name", "agent-setting", "ai-title", "api-request", "api-request-route", "api-request-shape",
    "atis-latch", "attribution-snapshot", "bridge-session", "call-started", "content-replacement", "cost-state",
    "continued-in", "custom-title", "declined-call", "file-history-delta", "file-history-snapshot", "fork-context-ref",
    "frame-link", "last-prompt", "mode", "pr-link", "queue-operation", "relocated", "summary", "tag", "task-summary",
    "tools-used", "worktree-state",
})  # fmt: skip
_IN_CONVERSATION = frozenset({"user", "assistant", "attachment", "system"})


class Transcript(Conversation):
    def __init__(self, source: Source, parent: "Transcript | None" = None) -> None:
        super().__init__(source, parent.shared if parent else None)
        self._is_main = parent is None
        self._beside: SideFiles = parent._beside if parent else SideFiles(source.path)
        self._context: object = None
        # 1.0 writes subagents inline, where only the chain of parents tells their records apart.
        self._inline_threads: dict[str, str] = {}
        self._own_agent = ""
        self._spawned_by = ""
        self._workflow = ""

    @staticmethod
    def recognises(record: Json) -> bool:
        kind = text(record.get("type"))
        if kind in ("user", "assistant"):
            return "sessionId" in record and "content" in table(record.get("message"))
        is_listed = kind in _BOOKKEEPING or kind in ("permission-mode", "attachment", "progress")
        return is_listed and not record.keys().isdisjoint(("sessionId", "leafUuid", "snapshot"))

    def translate(self, record: Json) -> Output:
        kind = text(record.get("type"))
        if kind in _IN_CONVERSATION:
            return self._conversation(kind, record)
        if kind == "progress":
            data = table(record.get("data"))
            return self._progress(record, data) if "message" in data else ()
        if kind == "queue-operation":
            self.from_user.queue.take(record, self.raw)
            return ()
        if kind == "permission-mode":
            return self.settle(permission_mode=text(record.get("permissionMode"))) if self._is_main else ()
        if kind == "api-request-blob":
            parts = texts(table(record.get("message")).get("content"))
            return [each for part in parts if part.startswith("<system-reminder>") for each in memory_files(part)]
        return () if kind in _BOOKKEEPING else self.unknown(kind)

    def look_around(self) -> Output:
        if not self._is_main or self.is_subagent:
            return ()
        return self._attach(self._beside.new_subagents(beside=self.shared.subagents.started > 0))

    def conclude(self) -> Output:
        if not self._is_main:
            return
        subagents = self.shared.subagents
        for run in subagents.workflows:
            if run not in subagents.workflow_folders:
                message = f"The logs of workflow {run} are not beside this one, so its agents' actions are not shown."
                yield Notice(id=f"{run}:missing", kind="missing", message=message)
            elif started := self._beside.agents_in(journal := subagents.workflow_folders[run] / "journal.jsonl"):
                subagents.named |= dict.fromkeys(started)
                self.side_files.append(journal)
        for agent_id in subagents.named:
            if agent_id not in subagents.present:
                message = f"The log of subagent {agent_id} is not beside this one, so its actions are not shown."
                yield Notice(id=f"{agent_id}:missing", kind="missing", message=message)

    def folders(self) -> list[Path]:
        return [self.source.folder, *self._beside.folders()]

    def _conversation(self, kind: str, record: Json) -> Output:
        shared = self.shared
        if uuid := text(record.get("uuid")):
            if uuid in shared.seen:
                return ()
            shared.seen.add(uuid)
        events: list[Event | Companion] = []
        thread = self.thread or (self._inline_thread(record) if record.get("isSidechain") else "")
        if not thread:
            context = record.get("sessionId"), record.get("cwd"), record.get("gitBranch"), record.get("version")
            if context != self._context or "permissionMode" in record:
                self._context = context
                events += self._settle_context(record)
        elif self._spawned_by:
            events += shared.subagents.link(thread, self._spawned_by)
        elif self._workflow:
            events += shared.subagents.link(thread, shared.subagents.workflows.get(self._workflow, ""))
        if kind == "assistant":
            had_none = not shared.subagents.started
            events += self.assistant(record, thread)
            if had_none and shared.subagents.started:
                events += self.look_around()
        elif kind == "user":
            events += self.user(record, thread)
        elif kind == "attachment":
            events += self._attachment(table(record.get("attachment")), record, thread)
        else:
            events += self._system(record, thread)
        return events

    def _inline_thread(self, record: Json) -> str:
        agent_id = text(record.get("agentId"))
        if self._context is None and agent_id:
            # A subagent's file opened by itself is shown as a session of its own.
            self.is_subagent, self._own_agent = True, agent_id
        if agent_id:
            self.shared.subagents.present.add(agent_id)
            return "" if agent_id == self._own_agent else agent_id
        key = self.key(record)
        self._inline_threads[key] = self._inline_threads.get(text(record.get("parentUuid")), key)
        return self._inline_threads[key]

    def _settle_context(self, record: Json) -> Output:
        # A fork's copied records can keep the old session's id, but its file always has the new one.
        name, recorded = self.source.path.stem, text(record.get("sessionId"))
        self.shared.calls.project = self.shared.calls.project or text(record.get("cwd"))
        yield from self.settle(
            session_id=name if is_uuid(name) else recorded,
            cwd=text(record.get("cwd")),
            branch=text(record.get("gitBranch")),
            version=text(record.get("version")),
            permission_mode=text(record.get("permissionMode")),
        )
        if self._beside.add_session(recorded):
            yield from self.look_around()

    def _attach(self, sources: Iterable[Source]) -> Iterator[Companion]:
        for source in sources:
            subagent = Transcript(source, self)
            subagent.thread = source.path.stem.removeprefix("agent-")
            description, subagent.side_files = self._beside.description(source.path)
            subagent._spawned_by = text(description.get("toolUseId"))
            if source.path.parent.parent.name == "workflows":
                subagent._workflow = source.path.parent.name
                self.shared.subagents.workflow_folders[subagent._workflow] = source.path.parent
            self.shared.subagents.present.add(subagent.thread)
            self.shared.subagents.with_file.add(subagent.thread)
            yield Companion(subagent)

    def finished(self, result: Result, details: Json) -> Output:
        events: list[Event | Companion] = []
        if result.output.startswith("<persisted-output>"):
            events += self._restore_output(result)
        if agent_id := text(details.get("agentId")):
            subagents = self.shared.subagents
            subagents.named[agent_id] = None
            events += subagents.link(agent_id, result.id)
            if agent_id not in subagents.present:
                events += self._attach(self._beside.inherited_subagent(agent_id))
        elif result.id in self.shared.subagents.workflow_calls and result.status is Status.OK:
            run = text(details.get("runId")) or between(result.output, "Run ID: ", "\n").strip()
            self.shared.subagents.workflows[run or result.id] = result.id
        events += super().finished(result, details)
        return events

    def _restore_output(self, result: Result) -> Iterator[Notice]:
        result.truncated = True
        if saved := self._beside.saved_output(result.output):
            self.side_files.append(saved[0])
            result.output, result.truncated = saved[1].decode(errors="replace"), len(saved[1]) >= SIDE_FILE_BYTES
        else:
            message = "Some large outputs were saved in files that are not beside the log. Only their start is shown."
            yield Notice(id="saved-outputs", kind="incomplete", message=message)

    def _progress(self, record: Json, data: Json) -> Output:
        """A subagent's record, relayed in its parent's file."""
        inner, subagents = table(data["message"]), self.shared.subagents
        call_id = text(record.get("parentToolUseID"))
        thread = text(data.get("agentId")) or call_id
        if not thread or inner.get("type") not in ("user", "assistant"):
            return
        subagents.present.add(thread)
        yield from subagents.link(thread, call_id)
        # The two copies of a text need not have the same id, so only calls and results are taken from both.
        message = table(inner.get("message"))
        if thread in subagents.with_file:
            blocks = [block for block in tables(message.get("content")) if "id" in block or "tool_use_id" in block]
            message = {"content": blocks}
        inner = {"cwd": record.get("cwd"), "version": record.get("version"), **inner, "message": message}
        yield from (self.user if inner["type"] == "user" else self.assistant)(inner, thread)

    def _system(self, record: Json, thread: str) -> Iterator[Event]:
        subtype = record.get("subtype")
        if subtype == "compact_boundary":
            yield Mark(milestone=Milestone.COMPACTION, thread=thread)
        elif subtype == "turn_duration" and not thread:
            yield from self.end_turn()

    def _attachment(self, attachment: Json, record: Json, thread: str) -> Iterator[Event]:
        kind, path = attachment.get("type"), text(attachment.get("filename"))
        if kind == "queued_command":
            is_typed = attachment.get("commandMode") in (None, "prompt") and not attachment.get("isMeta")
            envelope = {"uuid": record.get("uuid"), "origin": attachment.get("origin"), "isMeta": not is_typed}
            if not self.from_user.queue.is_repeat(prose(attachment.get("prompt"))):
                yield from self.from_user.said(attachment.get("prompt"), envelope, thread, mid_turn=True)
        elif kind in ("file", "already_read_file") and path:
            shown = shown_file(path, table(table(attachment.get("content")).get("file")))
            yield Attachment(op=shown, thread=thread)
        elif kind == "selected_lines_in_ide" and path:
            lines = count(attachment.get("lineStart")) or 1, count(attachment.get("lineEnd")) or 1
            yield Attachment(op=Read(path, lines), thread=thread)
        elif kind == "edited_text_file" and path:
            yield Attachment(op=Read(path, excerpt=True), thread=thread)
        elif kind in ("nested_memory", "instructions"):
            for file in tables(attachment.get("files")) or [table(attachment.get("content"))]:
                if body := text(file.get("content")):
                    yield instructions(text(file.get("path")), body)
