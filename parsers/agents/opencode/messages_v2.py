"""OpenCode 2's messages. Each has a type, and the agent's holds its words and calls as `content`."""

from base64 import b64decode
from typing import TYPE_CHECKING

from replay.parsers import paths
from replay.parsers.agents.base import Output
from replay.parsers.agents.opencode.common import unquoted, usage
from replay.parsers.agents.opencode.tools import TOOLS
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.events import Attachment, Call, Json, Message, Milestone, Reasoning, Result
from replay.parsers.fields import between, dig, integer, table, tables, text
from replay.parsers.file_ops import Read
from replay.parsers.results import ended, unfinished
from replay.parsers.tools import user_command

if TYPE_CHECKING:
    from replay.parsers.agents.opencode.session import Export

_BOOKKEEPING = ("agent-switched", "model-switched", "skill", "system")
_SUBAGENT_PREAMBLE = "You are a subagent spawned by another session.\n"
_INLINE_FILE = '\n\n<file name="'
_ENDINGS = {"succeeded": Milestone.TURN_END, "interrupted": Milestone.INTERRUPT, "failed": Milestone.CUT_OFF}


class MessagesV2:
    def __init__(self, session: "Export") -> None:
        self._session = session
        # Commands that carry on in the background, by the id of their shell.
        self._in_background: dict[str, Call] = {}
        # An ending is logged on the last response, and by later versions again when the session goes idle.
        self._last_response = ""

    def read(self, message: Json) -> Output:
        session, kind, key = self._session, text(message.get("type")), self._session.key(message)
        if kind == "user":
            self._last_response = ""
            return self._user(message, key)
        if kind == "assistant":
            self._last_response = key
            return self._response(message, key)
        if kind == "shell":
            return self._users_command(message, key)
        if kind == "synthetic":
            return self._notification(message)
        if kind == "compaction":
            return session.mark(Milestone.COMPACTION, key) if message.get("status") in (None, "completed") else ()
        if kind == "location-switched":
            return session.introduce(cwd=dig(message, "location", "directory"))
        if kind == "idle" and (ending := _ENDINGS.get(text(message.get("outcome")))):
            return session.mark(ending, self._last_response or key, dig(message, "error", "message"))
        return () if kind in _BOOKKEEPING else session.unknown(kind)

    def _user(self, message: Json, key: str) -> Output:
        typed, *inline = text(message.get("text")).removeprefix(_SUBAGENT_PREAMBLE).split(_INLINE_FILE)
        skills = tuple((f"/{text(each.get('name'))}", text(each.get("text"))) for each in tables(message.get("skills")))
        words = unwrap(unquoted(typed.strip())) + UserWords(bodies=tuple(skill for skill in skills if skill[1]))
        if said := list(self._session.prompt(words, key)):
            yield from said
            for file in inline:
                yield Attachment(op=Read(file.partition('"')[0]), shown=between(file, ">\n", "\n</file>"))
            for attached in tables(message.get("files")):
                if (address := text(dig(attached, "source", "uri"))).startswith("file://"):
                    yield Attachment(op=Read(paths.from_url(address.partition("?")[0])), shown=_text_of(attached))

    def _response(self, message: Json, key: str) -> Output:
        session = self._session
        yield from session.introduce(model=dig(message, "model", "id"))
        for index, part in enumerate(tables(message.get("content"))):
            kind, slot = part.get("type"), f"{key}:{index}"
            if kind in ("text", "reasoning"):
                yield from session.say(Message if kind == "text" else Reasoning, text(part.get("text")), slot)
            elif kind == "tool":
                yield from self._tool(part, slot)
            else:
                yield from session.unknown(f"assistant/{text(kind)}")
        yield from session.tokens(key, *usage(message))
        error = table(message.get("error"))
        if error.get("type") == "aborted":
            yield from session.mark(Milestone.INTERRUPT, key)
        elif error:
            yield from session.mark(Milestone.CUT_OFF, key, error.get("message"))
        elif message.get("finish") == "stop":
            yield from session.mark(Milestone.TURN_END, key)

    def _tool(self, part: Json, slot: str) -> Output:
        state = table(part.get("state"))
        if state.get("status") == "streaming":
            return  # The model is still writing the arguments.
        details = table(state.get("metadata"))
        yield from self._session.issue(part.get("name"), state.get("input"), part.get("id"), slot)
        if (shell := text(details.get("shellID"))) and (call := self._session.waiting(slot)):
            self._in_background[shell] = call
        for number, inner in enumerate(tables(details.get("toolCalls"))):
            yield from self._session.use_tool(_scripted_tool(text(inner.get("tool"))), inner, "", f"{slot}:{number}")
        yield from self._session.use_tool(part.get("name"), state, part.get("id"), slot)

    def _users_command(self, message: Json, key: str) -> Output:
        command, printed = user_command(text(message.get("command")), key), message.get("output")
        yield from self._session.once([command], key)
        if message.get("status") != "running":
            output = text(printed) or text(dig(printed, "output"))
            yield _command_result(command, output, message.get("exit"), dig(printed, "truncated"))

    def _notification(self, message: Json) -> Output:
        """The harness tells the agent how a background command ended."""
        details = table(message.get("metadata"))
        if call := self._in_background.pop(text(details.get("shellID")), None):
            output = between(text(message.get("text")), '">\n', "\n</shell>")
            yield _command_result(call, output, details.get("exit"), details.get("truncated"))


def _scripted_tool(name: str) -> str:
    """A script calls OpenCode's own tools as `opencode.<tool>`, and an MCP server's as `<server>.<tool>`."""
    return name if name in TOOLS or name.startswith("opencode.") else f"mcp__{name.replace('.', '__', 1)}"


def _command_result(call: Call, output: str, exit_code: object, truncated: object) -> Result:
    if integer(exit_code) is None:
        return unfinished(call, output)
    call.background = False
    result = ended(call, output, exit_code=integer(exit_code))
    result.truncated = truncated is True
    return result


def _text_of(attached: Json) -> str:
    try:
        return b64decode(text(attached.get("data"))).decode() if text(attached.get("mime")).startswith("text/") else ""
    except ValueError:
        return ""
