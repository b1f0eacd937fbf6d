"""OpenCode 1's messages. Each has a role, and holds its parts."""

from typing import TYPE_CHECKING

from replay.parsers.agents.base import Output
from replay.parsers.agents.opencode.common import unquoted, usage
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.events import Attachment, Json, Message, Milestone, Reasoning
from replay.parsers.fields import between, dig, table, tables, text
from replay.parsers.file_ops import Read

if TYPE_CHECKING:
    from replay.parsers.agents.opencode.session import Export

_BOOKKEEPING = ("step-start", "step-finish", "patch", "snapshot", "retry", "agent", "subtask", "file")
_USER_RAN = "The following tool was executed by the user"


class MessagesV1:
    def __init__(self, session: "Export") -> None:
        self._session = session
        # The user's `!` command is logged as the agent's response to a notice. These map each notice to that response.
        self._shell_notices: dict[str, str] = {}
        self._last_from_user = ""

    def read(self, record: Json) -> Output:
        session, info, parts = self._session, table(record.get("info")), tables(record.get("parts"))
        key = f"{session.scope}:{info['id']}" if text(info.get("id")) else session.key(record)
        if info.get("role") == "user":
            self._last_from_user = key
            return self._user(parts, key)
        parent = text(info.get("parentID"))
        answered = f"{session.scope}:{parent}" if parent else self._last_from_user
        # Only the first response is the command. A later one is the agent's, woken by something else.
        if answered in self._shell_notices and not self._shell_notices[answered]:
            self._shell_notices[answered] = key
        return self._response(info, parts, key) if info.get("role") == "assistant" else [session.malformed()]

    def _user(self, parts: list[Json], key: str) -> Output:
        written = [part for part in parts if part.get("type") == "text"]
        injected = [text(part.get("text")) for part in written if part.get("synthetic")]
        if _USER_RAN in injected:
            self._shell_notices.setdefault(key, "")
        typed = (text(part.get("text")) for part in written if not (part.get("synthetic") or part.get("ignored")))
        words = unwrap(unquoted("\n".join(typed).strip()))
        for part in parts:
            # A command that is set to run in a subagent.
            if part.get("type") == "subtask" and (name := text(part.get("command"))):
                words += UserWords(bodies=((f"/{name}", text(part.get("prompt"))),))
        if said := list(self._session.prompt(words, key)):
            yield from said
            files = (text(dig(part, "source", "path")) for part in parts if part.get("type") == "file")
            yield from (Attachment(op=Read(path), shown=_shown(path, injected)) for path in files if path)
        if any(part.get("type") == "compaction" for part in parts):
            yield from self._session.mark(Milestone.COMPACTION, key)

    def _response(self, info: Json, parts: list[Json], key: str) -> Output:
        session = self._session
        yield from session.introduce(model=info.get("modelID"))
        for index, part in enumerate(parts):
            kind, slot = part.get("type"), f"{key}:{text(part.get('id')) or index}"
            if kind in ("text", "reasoning"):
                # A summary is written for a compaction, not for the user.
                is_spoken = kind == "text" and info.get("summary") is not True
                yield from session.say(Message if is_spoken else Reasoning, text(part.get("text")), slot)
            elif kind == "tool":
                state, by_user = table(part.get("state")), key in self._shell_notices.values()
                yield from session.use_tool(part.get("tool"), state, part.get("callID"), slot, by_user=by_user)
            elif kind not in _BOOKKEEPING:
                yield from session.unknown(kind)
        yield from session.tokens(key, *usage(info))
        error = table(info.get("error"))
        if error.get("name") == "MessageAbortedError":
            yield from session.mark(Milestone.INTERRUPT, key)
        elif error:
            yield from session.mark(Milestone.CUT_OFF, key, dig(error, "data", "message"))
        elif info.get("finish") == "stop":
            yield from session.mark(Milestone.TURN_END, key)


def _shown(path: str, injected: list[str]) -> str:
    """Returns the text of an attached file, which comes in a part of its own."""
    copies = (part for part in injected if part.startswith("<path>") and between(part, "<path>", "<").endswith(path))
    return between(next(copies, ""), "<content>", "</content>")
