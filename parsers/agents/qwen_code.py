"""Qwen Code: an envelope like Claude Code's around Gemini's messages and tools."""

from pathlib import Path

from replay.parsers.agents.base import Companion, Output, is_beside, is_plain_name, missing_subagent
from replay.parsers.agents.chat import Chat
from replay.parsers.agents.gemini_cli.tools import TOOLS, outcome, tool_name
from replay.parsers.agents.gemini_cli.user_text import attachments, is_shell_report, shell_events, user_words
from replay.parsers.decoding import loads
from replay.parsers.events import Call, Json, Kind, Message, Milestone, Reasoning, Spawn, Status
from replay.parsers.fields import count, dig, table, tables, text, texts
from replay.parsers.results import denied
from replay.parsers.sources.base import Source
from replay.parsers.sources.files import read_whole
from replay.parsers.sources.lines import LineSource

# Kinds of `user` record that the harness writes.
_NOT_TYPED = ("cron", "goal_runtime", "notification")


class Recording(Chat):
    tools = TOOLS

    def __init__(self, source: Source, main: "Recording | None" = None, thread: str = "") -> None:
        super().__init__(source)
        self.thread = thread
        self._main = main or self
        # For the whole session, by the model's id for the call that started a subagent: its action, and its thread.
        self._delegations: dict[str, str] = {}
        self._threads: dict[str, str] = {}
        self._subagents: set[Path] = set()
        # The slash command that the next message is the expansion of.
        self._command = ""
        self._goal = ""

    @staticmethod
    def recognises(record: Json) -> bool:
        return "sessionId" in record and "uuid" in record and "parts" in table(record.get("message"))

    def key(self, record: Json) -> str:
        return text(record.get("uuid")) or super().key(record)

    def translate(self, record: Json) -> Output:
        kind, key, parts = record.get("type"), self.key(record), tables(dig(record, "message", "parts"))
        yield from self.introduce(
            session_id=record.get("sessionId"),
            branch=record.get("gitBranch"),
            **{name: record.get(name) for name in ("cwd", "version", "model")},
        )
        self.is_subagent = record.get("isSidechain") is True
        if kind == "user":
            yield from self.timeline.rewind_to(text(record.get("parentUuid")))
            if record.get("provenance") in (None, "real_user") and record.get("subtype") not in _NOT_TYPED:
                yield from self._user(parts, key)
        elif kind == "assistant":
            yield from self._response(parts, table(record.get("usageMetadata")), key)
        elif kind == "tool_result":
            yield from self._results(parts, table(record.get("toolCallResult")))
        elif kind != "system":
            yield from self.unknown(kind)
        else:
            yield from self._system(text(record.get("subtype")), table(record.get("systemPayload")), key)
        self.timeline.name_point(key)

    def folders(self) -> list[Path]:
        subagents = self.source.folder.parent / "subagents"
        is_main = not self.is_subagent and is_plain_name(self.scope)
        return [self.source.folder, subagents, subagents / self.scope] if is_main else [self.source.folder]

    def look_around(self) -> Output:
        found = (path for folder in self.folders()[2:] for path in folder.glob("agent-*.jsonl"))
        for path in sorted(set(found) - self._subagents) if self._delegations else ():
            if is_beside(path, self.source.folder.parent):
                yield from self._attach(path)

    def conclude(self) -> Output:
        if self._delegations.keys() - self._threads.keys():
            yield missing_subagent()

    def _attach(self, path: Path) -> Output:
        """The file beside a subagent's log names the call that started it, which may not have been read yet."""
        description = path.with_suffix(".meta.json")
        about = table(loads(read_whole(description))) if is_beside(description, path.parent) else {}
        subagent = Recording(LineSource(path), self, path.stem.removeprefix("agent-"))
        subagent.side_files = [description] if about else []
        self._subagents.add(path)
        call_id = text(about.get("toolUseId"))
        self._threads[call_id] = subagent.thread
        yield from self._link(call_id)
        yield Companion(subagent)

    def _delegated(self, call: Call) -> Output:
        self._delegations[call.call_id] = call.id
        yield from self._link(call.call_id)
        yield from self.look_around()

    def _link(self, call_id: str) -> Output:
        if call_id in self._delegations and (thread := self._threads.get(call_id)):
            yield Spawn(id=f"{thread}:spawn", thread=thread, action_id=self._delegations[call_id])

    def _system(self, subtype: str, payload: Json, key: str) -> Output:
        if subtype == "chat_compression":
            yield from self.mark(Milestone.COMPACTION, key)
        elif subtype == "slash_command" and payload.get("phase") == "invocation":
            self._command = text(payload.get("rawCommand")) if payload.get("sentToModel") is True else ""
        elif subtype == "goal_state":
            goal = text(dig(payload, "snapshot", "goal", "objective"))
            if goal != self._goal:
                yield from self.prompt(goal, key)
            self._goal = goal

    def _user(self, parts: list[Json], key: str) -> Output:
        message = "\n".join(part for part in texts(parts) if not part.startswith("<system-reminder>"))
        command, self._command = self._command, ""
        if is_shell_report(message):
            yield from self.once(shell_events(message, key, escaped=False), key)
        else:
            yield from self.prompt(user_words(message, command), key)
            yield from attachments(message)

    def _response(self, parts: list[Json], usage: Json, key: str) -> Output:
        for index, part in enumerate(parts):
            yield from self.say(Reasoning if part.get("thought") else Message, text(part.get("text")), f"{key}:{index}")
            if request := table(part.get("functionCall")):
                name, arguments = request.get("name"), request.get("args")
                if name == "tool_call":
                    name, arguments = dig(arguments, "name"), dig(arguments, "arguments")
                yield from self.issue(tool_name(text(name)), arguments, request.get("id"), f"{key}:{index}:call")
                if (call := self.waiting(f"{key}:{index}:call")) and call.kind is Kind.SUBAGENT:
                    yield from self._main._delegated(call)
        output = count(usage.get("candidatesTokenCount")) + count(usage.get("thoughtsTokenCount"))
        yield from self.gross_tokens(key, usage.get("promptTokenCount"), output, usage.get("cachedContentTokenCount"))

    def _results(self, parts: list[Json], summary: Json) -> Output:
        for reply in (table(part["functionResponse"]) for part in parts if "functionResponse" in part):
            if not (call := self.answered(reply.get("id") or summary.get("callId"))):
                continue
            response = table(reply.get("response"))
            own = summary if summary.get("callId") in (None, call.call_id) else {}
            if own.get("errorType") in ("execution_denied", "edit_requires_prior_read"):
                result = denied(call, text(response.get("error")), "rule")
            else:
                status = text(own.get("status")) or ("error" if "error" in response else "success")
                result = outcome(call, status, response, own.get("resultDisplay"))
            if result.status is Status.DENIED:
                self._main._delegations.pop(call.call_id, None)
            yield result


FORMATS = (Recording,)
