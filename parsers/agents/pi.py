"""pi: entries that form a tree, appended in the order in which they happened."""

from msgspec.structs import replace

from replay.parsers import paths
from replay.parsers.agents.base import Output
from replay.parsers.agents.chat import Chat
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.decoding import loads
from replay.parsers.events import Attachment, Call, Gap, Json, Kind, Message, Milestone, Notice, Reasoning, Result
from replay.parsers.fields import count, dig, integer, prose, table, tables, text
from replay.parsers.file_ops import FileOp, Patch, Read, Replace
from replay.parsers.patches import parse_hunks
from replay.parsers.patterns import regex
from replay.parsers.results import Ops, ended, measured, unfinished, with_diff
from replay.parsers.tools import Tool, reads, replaces, user_command, writes

TOOLS = {
    **dict.fromkeys(("bash", "powershell"), Tool(Kind.SHELL, command="command")),
    # A script that calls the other tools. Until its result lists them, it may have done anything.
    "codemode": Tool(Kind.SHELL),
    "tool_search": Tool(Kind.OTHER, "query"),
    "read": Tool(Kind.READ, ops=reads("path", "offset", "limit")),
    "write": Tool(Kind.WRITE, ops=writes("path", "content")),
    "edit": Tool(Kind.WRITE, ops=replaces("path", "oldText", "newText", several="edits")),
    **dict.fromkeys(("grep", "find", "ls"), Tool(Kind.SEARCH, "pattern path")),
}
_VERSION = 3
_BOOKKEEPING = (
    "branch_summary", "context_edit", "custom", "custom_message", "label", "session_info", "thinking_level_change",
    "usage",
)  # fmt: skip
_SILENT_ROLES = ("system", "custom", "branchSummary", "compactionSummary")
_ENDINGS = {"stop": Milestone.TURN_END, "aborted": Milestone.INTERRUPT, "error": Milestone.CUT_OFF}
_BLOCK = regex(r'\s*<(file|skill) name="([^"]{1,1000})"[^>]{0,2000}>')
_EXIT_LINE = regex(r"Command exited with code (\d{1,5})")


class Entries(Chat):
    gaps = frozenset({Gap.DENIALS, Gap.EARLIER_CONTENT})
    tools = TOOLS

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get("type") == "session" and {"id", "cwd", "timestamp"} <= record.keys()

    @staticmethod
    def newer_version(record: Json) -> str:
        is_newer = Entries.recognises(record) and count(record.get("version")) > _VERSION
        return f"version {record['version']}" if is_newer else ""

    def key(self, record: Json) -> str:
        """A fork copies its entries into a new session, and their ids are too short to be unique by themselves."""
        return f"{self.time(record)}:{text(record.get('id')) or self.records_read}"

    def translate(self, record: Json) -> Output:
        kind = record.get("type")
        yield from self.timeline.rewind_to(text(record.get("parentId")))
        if kind == "session":
            yield from self.introduce(session_id=record.get("id"), cwd=record.get("cwd"))
        elif kind == "message":
            yield from self._message(table(record.get("message")), self.key(record))
        elif kind == "model_change":
            yield from self.introduce(model=record.get("modelId"))
        elif kind == "compaction":
            yield from self.mark(Milestone.COMPACTION, self.key(record))
        elif kind not in _BOOKKEEPING:
            yield from self.unknown(kind)
        self.timeline.name_point(text(record.get("id")))

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        call = super().make(name, _with_edits_listed(arguments) if name == "edit" else arguments, action_id)
        for op in call.ops:
            op.path = paths.from_url(op.path.removeprefix("@"))
        return call

    def _message(self, message: Json, key: str) -> Output:
        role = message.get("role")
        if role == "user":
            words, attached = _user_words(prose(message.get("content")))
            yield from (*self.prompt(words, key), *attached)
        elif role == "bashExecution":
            command = user_command(text(message.get("command")), key)
            yield from self.once((command, _users_outcome(command, message)), key)
        elif role == "assistant":
            yield from self._response(message, key)
        elif role == "toolResult":
            yield from self._result(message, key)
        elif role not in _SILENT_ROLES:
            yield from self.unknown(f"message/{text(role)}")

    def _result(self, message: Json, key: str) -> Output:
        if not (call := self.answered(message.get("toolCallId"))):
            return
        if call.tool == "codemode":
            call = replace(call, kind=Kind.OTHER)
            yield call
        nested = table(message.get("nestedCalls"))
        for index, inner in enumerate(tables(nested.get("calls"))):
            yield from self.issue(inner.get("name"), inner.get("arguments"), inner.get("id"), f"{key}:{index}")
            if made := self.answered(f"{key}:{index}"):
                yield _nested_outcome(made, inner)
        if nested.get("complete") is False:
            words = "pi did not log all that a script did, so some of its calls or their arguments are not shown."
            yield Notice(id="nested-calls", kind="missing", message=words)
        yield _outcome(call, message)

    def _response(self, message: Json, key: str) -> Output:
        yield from self.introduce(model=message.get("model"))
        for index, block in enumerate(tables(message.get("content"))):
            if block.get("type") == "toolCall":
                yield from self.issue(block.get("name"), block.get("arguments"), block.get("id"), f"{key}:{index}")
            else:
                voice, words = (Reasoning, "thinking") if "thinking" in block else (Message, "text")
                yield from self.say(voice, text(block.get(words)), f"{key}:{index}")
        usage = table(message.get("usage"))
        fresh = count(usage.get("input")) + count(usage.get("cacheWrite"))
        yield from self.tokens(key, fresh, usage.get("output"), usage.get("cacheRead"))
        if ending := _ENDINGS.get(text(message.get("stopReason"))):
            yield from self.mark(ending, key, message.get("errorMessage"))


def _user_words(message: str) -> tuple[UserWords, list[Attachment]]:
    """Files given with `@`, and the body of a `/skill:name`, are put in front of what the user typed."""
    attached, bodies, at = [], [], 0
    while (block := _BLOCK.match(message, at)) and (end := message.find(f"</{block[1]}>", block.end())) >= 0:
        kind, name, body = block[1], block[2], message[block.end() : end].strip()
        if kind == "file":
            attached.append(Attachment(op=Read(name), shown=body))
        else:
            bodies.append((f"/skill:{name}", body))
        at = end + len(f"</{kind}>")
    words = unwrap(message[at:])
    typed = " ".join(filter(None, (*(name for name, _ in bodies), words.typed)))
    files = tuple(attachment.op.path for attachment in attached)
    return UserWords(typed, (*bodies, *words.bodies), files + words.files), attached


def _with_edits_listed(arguments: Json) -> Json:
    """pi also accepts the edits as JSON text, one edit with no list, and one more beside the list."""
    given = arguments.get("edits")
    edits = loads(given) if type(given) is str else given
    listed = [edits] if type(edits) is dict else tables(edits)
    if "oldText" in arguments:
        listed.append({name: arguments.get(name) for name in ("oldText", "newText")})
    return arguments | {"edits": listed}


def _nested_outcome(call: Call, record: Json) -> Result:
    """What it returned went to the script, and is not logged."""
    status, error = record.get("status"), text(record.get("error"))
    result = ended(call, error, failed=status == "error") if status in ("ok", "error") else unfinished(call)
    result.truncated = True
    return result


def _users_outcome(call: Call, message: Json) -> Result:
    output, exit_code = text(message.get("output")), integer(message.get("exitCode"))
    result = unfinished(call, output) if exit_code is None else ended(call, output, exit_code=exit_code)
    result.truncated = message.get("truncated") is True
    return result


def _outcome(call: Call, message: Json) -> Result:
    output, failed = prose(message.get("content")), message.get("isError") is True
    if call.kind is not Kind.SHELL:
        return measured(ended(call, output, failed=failed), call, lambda op: _measure(op, output, message))
    last = output.rpartition("\n")[2]
    if failed and last.startswith(("Command aborted", "Command timed out")):
        return unfinished(call, output)
    stated = _EXIT_LINE.fullmatch(last) if failed else None
    result = ended(call, output, failed=failed, exit_code=int(stated[1]) if stated else None if failed else 0)
    result.truncated = bool(dig(message, "details", "truncation"))
    result.verbatim = output != "(no output)"
    return result


def _measure(op: FileOp, output: str, message: Json) -> Ops:
    diff = text(dig(message, "details", "patch"))
    if isinstance(op, Read):
        # A note in brackets at the end says that there is more.
        is_whole = op.lines is None and not output.endswith("]") and len(tables(message.get("content"))) == 1
        return (Read(op.path, content=output),) if is_whole else None
    # Several edits are all matched against the original, not one after another.
    if isinstance(op, Replace) and len(op.edits) > 1 and diff:
        return (Patch(op.path, parse_hunks(diff)),)
    return with_diff(op, diff)


FORMATS = (Entries,)
