"""An OpenCode session and its subagents' sessions, whichever generation of the program wrote the messages."""

from replay.parsers.agents.base import Companion, Output
from replay.parsers.agents.chat import Document
from replay.parsers.agents.opencode.messages_v1 import MessagesV1
from replay.parsers.agents.opencode.messages_v2 import MessagesV2
from replay.parsers.agents.opencode.store import Store, export_name
from replay.parsers.agents.opencode.tools import TOOLS, outcome
from replay.parsers.agents.plan_files import PlanFiles
from replay.parsers.events import Call, Gap, Json, Kind, Notice, Spawn, Status
from replay.parsers.fields import dig, epoch, table, text
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import DocumentSource
from replay.parsers.tools import first_of


class Export(Document):
    gaps = frozenset({Gap.EARLIER_CONTENT})
    tools = TOOLS

    def __init__(self, source: Source, family: set[str] | None = None, thread: str = "") -> None:
        """`family` holds the sessions that are being read already."""
        super().__init__(source)
        self.thread = thread
        self._family = family or set()
        self._plans = PlanFiles()
        self._v1, self._v2 = MessagesV1(self), MessagesV2(self)

    @staticmethod
    def recognises(record: Json) -> bool:
        fields = table(record.get("info")).keys()
        return {"id", "directory", "version"} <= fields or {"id", "location", "projectID"} <= fields

    def time(self, record: Json) -> float | None:
        return epoch(dig(record.get("info", record), "time", "created"))

    def head(self, record: Json) -> Output:
        info = table(record.get("info"))
        self.is_subagent = bool(info.get("parentID"))
        self._family.add(text(info.get("id")))
        cwd = dig(info.get("location", info), "directory")
        return self.introduce(session_id=info.get("id"), cwd=cwd, version=info.get("version"))

    def entry(self, record: Json) -> Output:
        return self._v2.read(record) if "type" in record else self._v1.read(record)

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        call = super().make(name, arguments, action_id)
        if name == "plan_exit":
            call.proposal = self._plans.text()
        return call

    def use_tool(self, name: object, state: Json, call_id: object, slot: str, *, by_user: bool = False) -> Output:
        """One record holds a call and, once it has ended, its result."""
        yield from self.issue(name, state.get("input"), call_id, slot, by_user=by_user)
        child = text(first_of(table(state.get("metadata")), "sessionId sessionID"))
        if child and (call := self.waiting(slot)) and call.kind is Kind.SUBAGENT:
            yield from self._subagent(child, call.id)
        if state.get("status") in ("completed", "error") and (call := self.answered(slot)):
            result = outcome(call, state)
            if result.status is Status.OK:
                self._plans.take(call)
            yield result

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
