"""OpenCode's messages. Each holds its parts, and a tool's part holds both the call and its result."""

from replay.parsers.agents.base import Companion, Output
from replay.parsers.agents.chat import Document
from replay.parsers.agents.opencode.store import Store, export_name
from replay.parsers.agents.opencode.tools import TOOLS, outcome
from replay.parsers.events import Attachment, Gap, Json, Message, Milestone, Notice, Prompt, Reasoning, Spawn
from replay.parsers.fields import count, dig, epoch, table, tables, text
from replay.parsers.file_ops import Read
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import DocumentSource

_BOOKKEEPING = ("step-start", "step-finish", "patch", "snapshot", "retry", "agent", "subtask", "file")


class Export(Document):
    gaps = frozenset({Gap.EARLIER_CONTENT})
    tools = TOOLS

    def __init__(self, source: Source, family: set[str] | None = None, thread: str = "") -> None:
        """`family` holds the sessions that are being read already."""
        super().__init__(source)
        self.thread = thread
        self._family = family or set()

    @staticmethod
    def recognises(record: Json) -> bool:
        return {"id", "directory", "version"} <= table(record.get("info")).keys()

    def time(self, record: Json) -> float | None:
        return epoch(dig(record, "info", "time", "created"))

    def head(self, record: Json) -> Output:
        info = table(record.get("info"))
        self.is_subagent = bool(info.get("parentID"))
        self._family.add(text(info.get("id")))
        return self.introduce(session_id=info.get("id"), cwd=info.get("directory"), version=info.get("version"))

    def entry(self, record: Json) -> Output:
        info, parts = table(record.get("info")), tables(record.get("parts"))
        key = f"{self.scope}:{info['id']}" if text(info.get("id")) else self.key(record)
        if info.get("role") == "user":
            return self._user(parts, key)
        return self._response(info, parts, key) if info.get("role") == "assistant" else [self.malformed()]

    def _user(self, parts: list[Json], key: str) -> Output:
        typed = (part for part in parts if part.get("type") == "text" and not part.get("synthetic"))
        words = "\n".join(text(part.get("text")) for part in typed).strip()
        # `opencode run` puts quotes around the prompt.
        is_quoted = len(words) > 1 and words[0] == words[-1] == '"' and '"' not in words[1:-1].replace('\\"', "")
        for prompt in self.say(Prompt, words[1:-1].replace('\\"', '"') if is_quoted else words, key):
            yield prompt
            files = (text(dig(part, "source", "path")) for part in parts if part.get("type") == "file")
            yield from (Attachment(op=Read(path)) for path in files if path)
        if any(part.get("type") == "compaction" for part in parts):
            yield from self.mark(Milestone.COMPACTION, key)

    def _response(self, info: Json, parts: list[Json], key: str) -> Output:
        yield from self.introduce(model=info.get("modelID"))
        for index, part in enumerate(parts):
            kind, slot = part.get("type"), f"{key}:{text(part.get('id')) or index}"
            if kind in ("text", "reasoning"):
                # A summary is written for a compaction, not for the user.
                is_spoken = kind == "text" and info.get("summary") is not True
                yield from self.say(Message if is_spoken else Reasoning, text(part.get("text")), slot)
            elif kind == "tool":
                yield from self._tool(part, slot)
            elif kind not in _BOOKKEEPING:
                yield from self.unknown(kind)
        usage, error = table(info.get("tokens")), table(info.get("error"))
        fresh = count(usage.get("input")) + count(dig(usage, "cache", "write"))
        output = count(usage.get("output")) + count(usage.get("reasoning"))
        yield from self.tokens(key, fresh, output, dig(usage, "cache", "read"))
        if error.get("name") == "MessageAbortedError":
            yield from self.mark(Milestone.INTERRUPT, key)
        elif error:
            yield from self.mark(Milestone.CUT_OFF, key, dig(error, "data", "message"))
        elif info.get("finish") == "stop":
            yield from self.mark(Milestone.TURN_END, key)

    def _tool(self, part: Json, slot: str) -> Output:
        state = table(part.get("state"))
        yield from self.issue(part.get("tool"), state.get("input"), part.get("callID"), slot)
        if (child := text(dig(state, "metadata", "sessionId"))) and (call := self.waiting(slot)):
            yield from self._subagent(child, call.id)
        if state.get("status") in ("completed", "error") and (call := self.answered(slot)):
            yield outcome(call, state)

    def _subagent(self, session: str, action_id: str) -> Output:
        if session in self._family:
            return
        self._family.add(session)
        if source := self._child(session):
            yield Spawn(id=f"{session}:spawn", thread=session, action_id=action_id)
            yield Companion(Export(source, self._family, session))
        else:
            message = f"The subagent's session {session} is not in this file, so its actions are not shown."
            yield Notice(id=f"{session}:missing", kind="missing", message=message)

    def _child(self, session: str) -> Source | None:
        """In the same store, or exported beside this one."""
        if isinstance(self.source, Store):
            return self.source.child(session)
        path = self.source.path.with_name(export_name(session))
        return None if path.is_symlink() or path == self.source.path else DocumentSource.open(path)


class Stored(Export):
    source_type = Store
