"""OpenCode's messages. Each holds its parts, and a tool's part holds both the call and its result."""

from replay.parsers.agents.base import Companion, Output
from replay.parsers.agents.chat import Document
from replay.parsers.agents.opencode.store import Store, export_name
from replay.parsers.agents.opencode.tools import TOOLS, outcome
from replay.parsers.agents.plan_files import PlanFiles
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.events import (
    Attachment,
    Call,
    Gap,
    Json,
    Message,
    Milestone,
    Notice,
    Reasoning,
    Spawn,
    Status,
)
from replay.parsers.fields import between, count, dig, epoch, table, tables, text
from replay.parsers.file_ops import Read
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import DocumentSource

_BOOKKEEPING = ("step-start", "step-finish", "patch", "snapshot", "retry", "agent", "subtask", "file")
_USER_RAN = "The following tool was executed by the user"


class Export(Document):
    gaps = frozenset({Gap.EARLIER_CONTENT})
    tools = TOOLS

    def __init__(self, source: Source, family: set[str] | None = None, thread: str = "") -> None:
        """`family` holds the sessions that are being read already."""
        super().__init__(source)
        self.thread = thread
        self._family = family or set()
        self._plans = PlanFiles()
        # The user's `!` command is logged as the agent's response to a notice. These map each notice to that response.
        self._shell_notices: dict[str, str] = {}
        self._last_from_user = ""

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
            self._last_from_user = key
            return self._user(parts, key)
        parent = text(info.get("parentID"))
        answered = f"{self.scope}:{parent}" if parent else self._last_from_user
        # Only the first response is the command. A later one is the agent's, woken by something else.
        if answered in self._shell_notices and not self._shell_notices[answered]:
            self._shell_notices[answered] = key
        return self._response(info, parts, key) if info.get("role") == "assistant" else [self.malformed()]

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        call = super().make(name, arguments, action_id)
        if name == "plan_exit":
            call.proposal = self._plans.text()
        return call

    def _user(self, parts: list[Json], key: str) -> Output:
        written = [part for part in parts if part.get("type") == "text"]
        injected = [text(part.get("text")) for part in written if part.get("synthetic")]
        if _USER_RAN in injected:
            self._shell_notices.setdefault(key, "")
        typed = (text(part.get("text")) for part in written if not (part.get("synthetic") or part.get("ignored")))
        words = unwrap(_unquoted("\n".join(typed).strip()))
        for part in parts:
            # A command that is set to run in a subagent.
            if part.get("type") == "subtask" and (name := text(part.get("command"))):
                words += UserWords(bodies=((f"/{name}", text(part.get("prompt"))),))
        if said := list(self.prompt(words, key)):
            yield from said
            files = (text(dig(part, "source", "path")) for part in parts if part.get("type") == "file")
            yield from (Attachment(op=Read(path), shown=_shown(path, injected)) for path in files if path)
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
                yield from self._tool(part, slot, by_user=key in self._shell_notices.values())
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

    def _tool(self, part: Json, slot: str, *, by_user: bool) -> Output:
        state = table(part.get("state"))
        yield from self.issue(part.get("tool"), state.get("input"), part.get("callID"), slot, by_user=by_user)
        if (child := text(dig(state, "metadata", "sessionId"))) and (call := self.waiting(slot)):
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


def _unquoted(words: str) -> str:
    """`opencode run` puts quotes around the prompt."""
    is_quoted = len(words) > 1 and words[0] == words[-1] == '"' and '"' not in words[1:-1].replace('\\"', "")
    return words[1:-1].replace('\\"', '"') if is_quoted else words


def _shown(path: str, injected: list[str]) -> str:
    """Returns the text of an attached file, which comes in a part of its own."""
    copies = (part for part in injected if part.startswith("<path>") and between(part, "<path>", "<").endswith(path))
    return between(next(copies, ""), "<content>", "</content>")
