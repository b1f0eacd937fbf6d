"""A session's messages. Each subagent and teammate has a file like it in the same folder."""

from pathlib import Path

from replay.parsers.agents.base import Companion, Output, is_beside, missing_subagent
from replay.parsers.agents.chat import Document, as_arguments
from replay.parsers.agents.cline.tools import TOOLS, each_of, outcome, refusal
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.decoding import loads
from replay.parsers.events import Call, Gap, Json, Kind, Message, Milestone, Reasoning, Spawn, Status
from replay.parsers.fields import between, count, dig, epoch, prose, table, tables, text
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import LIST, DocumentSource
from replay.parsers.sources.files import read_whole
from replay.parsers.sources.snapshots import PLACE

SUFFIX = ".messages.json"
_VERSION = 1


class Messages(Document):
    gaps = frozenset({Gap.EARLIER_CONTENT})
    tools = TOOLS

    def __init__(self, source: Source, lead: "Messages | None" = None, thread: str = "") -> None:
        super().__init__(source)
        self.thread = thread
        self._slots: dict[str, list[str]] = {}
        # The calls that started a subagent whose file has not been seen. Only its task ties a file to its call.
        self._delegations: dict[str, str] = lead._delegations if lead else {}
        self._files = {source.path}

    @staticmethod
    def recognises(record: Json) -> bool:
        return {"sessionId", "version", "updated_at"} <= record.keys() and record.get(LIST) == "messages"

    @staticmethod
    def newer_version(record: Json) -> str:
        is_newer = {"sessionId", "updated_at"} <= record.keys() and count(record.get("version")) > _VERSION
        return f"version {record['version']}" if is_newer else ""

    def time(self, record: Json) -> float | None:
        return epoch(record.get("ts"))

    def head(self, record: Json) -> Output:
        path, about = self.source.path.with_name(self.source.path.name.removesuffix(SUFFIX) + ".json"), {}
        if is_beside(path, self.source.folder):
            self.side_files, about = [path], table(loads(read_whole(path)))
        self.is_subagent = record.get("agent") in ("subagent", "teammate")
        return self.introduce(
            session_id=record.get("sessionId"),
            version=dig(record, "origin", "version"),
            cwd=about.get("cwd"),
            branch=dig(about, "metadata", "git", "branch"),
        )

    def entry(self, record: Json) -> Output:
        key, content, usage = self.key(record), record.get("content"), table(record.get("metrics"))
        if record.get("role") == "user":
            words = _user_words(prose(content))
            yield from self._link(words.text) if self.thread and record[PLACE] == "0" else ()
            yield from self.prompt(words, key)
        yield from self.introduce(model=dig(record, "modelInfo", "id"))
        for index, block in enumerate(tables(content)):
            yield from self._block(block, f"{key}:{index}", is_agents=record.get("role") == "assistant")
        yield from self.gross_tokens(key, *map(usage.get, ("inputTokens", "outputTokens", "cacheReadTokens")))
        if record.get("role") == "assistant" and not any(block.get("type") == "tool_use" for block in tables(content)):
            yield from self.mark(Milestone.TURN_END, f"{self.scope}:{record[PLACE]}")

    def look_around(self) -> Output:
        if self.thread or not self._delegations:
            return
        for path in sorted(set(self.source.folder.glob(f"*{SUFFIX}")) - self._files):
            if source := self._subagents_file(path):
                self._files.add(path)
                yield Companion(Messages(source, self, path.name.removesuffix(SUFFIX)))

    def conclude(self) -> Output:
        if self._delegations and not self.thread:
            yield missing_subagent()

    def _subagents_file(self, path: Path) -> Source | None:
        """A subagent's session id starts with that of the session."""
        source = DocumentSource.open(path) if is_beside(path, self.source.folder) else None
        return source if source and text(source.sample()[0].get("sessionId")).startswith(f"{self.scope}__") else None

    def _link(self, task: str) -> Output:
        if call_id := next((call_id for call_id, given in self._delegations.items() if given in task), ""):
            del self._delegations[call_id]
            yield Spawn(id=f"{self.thread}:spawn", action_id=call_id)

    def _block(self, block: Json, slot: str, is_agents: bool) -> Output:
        kind = block.get("type")
        if kind == "tool_use":
            yield from self._calls(block, slot)
        elif kind == "tool_result":
            yield from self._results(block)
        elif kind in ("text", "thinking") and is_agents:
            yield from self.say(Message if kind == "text" else Reasoning, text(block.get(kind)), slot)
        elif kind not in ("text", "image", "file", "redacted_thinking"):
            yield from self.unknown(kind)

    def _calls(self, block: Json, slot: str) -> Output:
        each = each_of(text(block.get("name")), block.get("input"))
        slots = self._slots[text(block.get("id"))] = [f"{slot}:{number}" for number in range(len(each))]
        for arguments, own in zip(each, slots, strict=True):
            for event in self.issue(block.get("name"), arguments, block.get("id"), own):
                yield event
                if isinstance(event, Call) and event.kind is Kind.SUBAGENT:
                    self._delegations[event.id] = event.subject.strip()
                    yield from self.look_around()

    def _results(self, block: Json) -> Output:
        content, slots = block.get("content"), self._slots.get(text(block.get("tool_use_id")), [])
        reports = [report for report in tables(content) or [as_arguments(content)] if "success" in report]
        error = "" if reports else text(as_arguments(content).get("error"))
        failed = bool(error) or block.get("is_error") is True
        whole = {"result": error or prose(content), "success": not failed}
        for number, slot in enumerate(slots):
            if not (call := self.answered(slot)):
                continue
            refused = refusal(call, error or prose(content)) if failed and not reports else None
            result = refused or outcome(call, reports[number] if number < len(reports) else whole)
            if result.status is Status.DENIED:
                self._delegations.pop(call.id, None)
            yield result


def _user_words(message: str) -> UserWords:
    """A workflow or a skill is logged expanded, under the name that the user typed."""
    if name := between(message, '<user_command slash="', '"'):
        body = between(message, "<user_command", "</user_command>").partition(">")[2].strip()
        return UserWords(f"/{name}", ((f"/{name}", body),) if body else ())
    return unwrap(between(message, "<user_input", "</user_input>").partition(">")[2] or message)
