"""A file under `chats/`. A message is written again, under the same id, each time one of its calls moves on."""

import hashlib
from pathlib import Path

from replay.parsers.agents.base import Companion, Output, is_beside, is_plain_name, missing_subagent
from replay.parsers.agents.chat import Chat
from replay.parsers.agents.gemini_cli.tools import TOOLS, outcome, tool_name
from replay.parsers.agents.gemini_cli.tracker import with_plan
from replay.parsers.agents.gemini_cli.user_text import attachments, is_shell_report, shell_events, user_words
from replay.parsers.agents.plan_files import PlanFiles
from replay.parsers.events import Call, Json, Kind, Message, Milestone, Reasoning, Spawn, Status
from replay.parsers.fields import between, count, dig, moment, prose, table, tables, text
from replay.parsers.paths import is_windows
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import DocumentSource
from replay.parsers.sources.lines import LineSource
from replay.parsers.tools import first_of

_ENDED = ("success", "error", "cancelled")
_LONGEST_PATH = 4096


class Recording(Chat):
    tools = TOOLS

    def __init__(self, source: Source, thread: str = "") -> None:
        super().__init__(source)
        self.thread = thread
        self._project_hash = ""
        self._delegations: set[str] = set()
        self._subagents: set[Path] = set()
        self._plans = PlanFiles()

    @staticmethod
    def recognises(record: Json) -> bool:
        return "sessionId" in record and "projectHash" in record and "messages" not in record

    def time(self, record: Json) -> float | None:
        return moment(record.get("timestamp") or record.get("startTime"))

    def ran_in(self, folder: str) -> bool:
        native = folder.replace("/", "\\") if is_windows(folder) else folder
        return hashlib.sha256(native.encode(errors="replace")).hexdigest() == self._project_hash

    def translate(self, record: Json) -> Output:
        if "projectHash" in record:
            self._project_hash, self.is_subagent = text(record["projectHash"]), record.get("kind") == "subagent"
            yield from self.introduce(session_id=record.get("sessionId"), cwd=self._project_root())
        elif "$rewindTo" in record:
            yield from self.timeline.rewind_to(text(record["$rewindTo"]))
        elif "$set" in record or "$patch" in record:
            # These rewrite what the model remembers. Only a message that is new to the log adds to what happened.
            for message in tables(dig(record, "$set", "messages")):
                yield from self._message(message) if text(message.get("id")) not in self.timeline else ()
        else:
            yield from self._message(record)

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        call = super().make(name, arguments, action_id)
        if name == "exit_plan_mode" and not call.proposal:
            call.proposal = self._plans.text(text(first_of(arguments, "plan_filename plan_path")))
        return call

    def folders(self) -> list[Path]:
        own = [self.source.folder / self.scope] if is_plain_name(self.scope) else []
        return [self.source.folder, *own]

    def look_around(self) -> Output:
        found = (path for folder in self.folders()[1:] for path in folder.glob("*.jsonl"))
        for path in sorted(set(found) - self._subagents) if self._delegations else ():
            if is_beside(path, self.source.folder):
                self._subagents.add(path)
                yield Companion(Recording(LineSource(path), path.stem))

    def conclude(self) -> Output:
        if len(self._delegations) > len(self._subagents):
            yield missing_subagent()

    def _project_root(self) -> str:
        marker = self.source.folder.parent / ".project_root"
        if self.source.folder.name != "chats" or not is_beside(marker, marker.parent):
            return ""
        self.side_files = [marker]
        with marker.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(_LONGEST_PATH).strip()

    def _message(self, message: Json) -> Output:
        kind, key, words = message.get("type"), self.key(message), prose(message.get("content"))
        self.timeline.name_point(text(message.get("id")))
        if kind == "user":
            yield from self._user(words, prose(message.get("displayContent")), key)
        elif kind == "gemini":
            yield from self._response(message, key)
        elif kind == "error" and "API Error" in words:
            yield from self.mark(Milestone.CUT_OFF, key, words)
        elif kind == "info" and words.startswith("Request cancelled"):
            yield from self.mark(Milestone.INTERRUPT, key)
        elif kind not in ("info", "warning", "error"):
            yield from self.unknown(kind)

    def _user(self, words: str, as_typed: str, key: str) -> Output:
        if words.startswith("<session_context>") and "cwd" not in self.facts:
            yield from self.introduce(cwd=between(words, "**Workspace Directories:**\n  - ", "\n"))
        if is_shell_report(words):
            yield from self.once(shell_events(words, key, escaped=True), key)
        elif said := list(self.prompt(user_words(words, as_typed), key)):
            yield from (*said, *attachments(words))

    def _response(self, message: Json, key: str) -> Output:
        usage, content = table(message.get("tokens")), message.get("content")
        thoughts = (
            f"{text(it.get('subject'))}\n{text(it.get('description'))}" for it in tables(message.get("thoughts"))
        )
        spoken = [part for part in tables(content) if not part.get("thought")] or content
        yield from self.introduce(model=message.get("model"))
        yield from self.say(Reasoning, "\n\n".join(thoughts), f"{key}:thoughts")
        yield from self.say(Message, prose(spoken), key)
        output = count(usage.get("output")) + count(usage.get("thoughts"))
        yield from self.gross_tokens(key, usage.get("input"), output, usage.get("cached"))
        for index, request in enumerate(tables(message.get("toolCalls"))):
            yield from self._call(request, f"{key}:{text(request.get('id')) or index}")

    def _call(self, request: Json, slot: str) -> Output:
        name = tool_name(text(request.get("name")))
        yield from self.issue(name, request.get("args"), request.get("id"), slot)
        if (call := self.waiting(slot)) and call.kind is Kind.SUBAGENT and call.id not in self._delegations:
            self._delegations.add(call.id)
            yield from self.look_around()
        if call and (thread := text(request.get("agentId"))):
            yield Spawn(id=f"{thread}:spawn", thread=thread, action_id=call.id)
        if request.get("status") in _ENDED and (call := self.answered(slot)):
            response = dig(next(iter(tables(request.get("result"))), None), "functionResponse", "response")
            result = outcome(call, request["status"], table(response), request.get("resultDisplay"))
            if result.status is Status.OK:
                self._plans.take(call)
                yield from with_plan(call, request.get("resultDisplay"))
            yield result


class WholeRecording(Recording):
    source_type = DocumentSource
