"""What `cursor-agent -p --output-format stream-json` prints."""

import orjson

from replay.parsers.agents.base import Output
from replay.parsers.agents.cursor.tools import CursorChat
from replay.parsers.events import Call, Json, Kind, Message, Milestone, Notice, Reasoning, Result
from replay.parsers.fields import dig, epoch, integer, optional_text, prose, table, text
from replay.parsers.file_ops import Delete, FileOp, Read
from replay.parsers.limits import check_nesting
from replay.parsers.results import Ops, denied, ended, measured, rewritten, unfinished
from replay.parsers.sources.base import Source
from replay.parsers.tools import first_of

_BOOKKEEPING = ("connection", "interaction_query", "retry")
_REFUSERS = {"rejected": "mode", "permissionDenied": "rule", "writePermissionDenied": "rule"}


class Stream(CursorChat):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        # Text that is arriving word by word: whose it is, the id that it will have, and the words so far.
        self._voice: type[Message | Reasoning] = Message
        self._slot = ""
        self._words: list[str] = []

    @staticmethod
    def recognises(record: Json) -> bool:
        if record.get("type") == "system":
            return record.get("subtype") == "init" and "apiKeySource" in record and "tools" not in record
        return record.get("type") == "tool_call" and "call_id" in record and "tool_call" in record

    def time(self, record: Json) -> float | None:
        return epoch(record.get("timestamp_ms"))

    def translate(self, record: Json) -> Output:
        kind, words = text(record.get("type")), prose(dig(record, "message", "content"))
        if kind in ("assistant", "thinking"):
            yield from self._speak(record, Message if kind == "assistant" else Reasoning, words)
            return
        yield from self.conclude()
        self._words = []
        if kind == "system":
            facts = {name: record.get(name) for name in ("session_id", "cwd", "model")}
            yield from self.introduce(**facts, permission_mode=record.get("permissionMode"))
        elif kind == "user":
            yield from self.prompt(words, self.key(record))
        elif kind == "tool_call":
            yield from self._tool_call(record)
        elif kind == "result":
            usage, key = table(record.get("usage")), self.key(record)
            yield from self.tokens(key, *map(usage.get, ("inputTokens", "outputTokens", "cacheReadTokens")))
            failed = record.get("is_error") is True
            yield from self.mark(Milestone.CUT_OFF if failed else Milestone.TURN_END, key, record.get("result"))
        elif kind not in _BOOKKEEPING:
            yield from self.unknown(kind)

    def conclude(self) -> Output:
        return self.say(self._voice, "".join(self._words), self._slot)

    def _speak(self, record: Json, voice: type[Message | Reasoning], words: str) -> Output:
        """With partial output on, a message comes in pieces and then again whole."""
        is_whole = voice is Message and ("model_call_id" in record or "timestamp_ms" not in record)
        if voice is not self._voice or not self._words:
            yield from self.conclude()
            self._voice, self._slot, self._words = voice, self.key(record), []
        if is_whole:
            self._words = []
            yield from self.say(Message, words, self._slot)
        elif not (len(self._words) > 1 and len(words) > len(self._words) and words == "".join(self._words)):
            self._words.append(words or text(record.get("text")))

    def _tool_call(self, record: Json) -> Output:
        holder, call_id = table(record.get("tool_call")), text(record.get("call_id"))
        key = next((key for key in holder if key.endswith("ToolCall")), "function")
        body, slot = table(holder.get(key)), f"{self.scope}:{call_id}" if call_id else self.key(record)
        name = text(body.get("name")) if key == "function" else key.removesuffix("ToolCall")
        if (given := first_of(body, "args arguments")) or not self.waiting(call_id):
            yield from self.issue(name, given, call_id, slot)
        if record.get("subtype") == "completed" and (call := self.answered(slot)):
            yield _result(call, table(body.get("result")))
            if call.kind is Kind.SUBAGENT:
                message = "The stream does not hold what subagents did. Open the session's transcript to see it."
                yield Notice(id="subagents", kind="missing", message=message)


def _result(call: Call, result: Json) -> Result:
    """A result has one object, under the name of its outcome."""
    check_nesting(result)
    outcome, details = next(((key, value) for key, value in result.items() if type(value) is dict), ("", {}))
    printed = text(details.get("interleavedOutput")) or text(details.get("stdout")) + text(details.get("stderr"))
    output = printed or prose(first_of(details, "content reason errorMessage error message"))
    if not output and call.kind is not Kind.SHELL:
        output = orjson.dumps(details, option=orjson.OPT_INDENT_2).decode()
    if outcome in _REFUSERS:
        return denied(call, output, _REFUSERS[outcome])
    if outcome in ("", "timeout") or result.get("isBackground") is True or details.get("aborted") is True:
        return unfinished(call, output)
    finished = ended(call, output, failed=outcome != "success", exit_code=integer(details.get("exitCode")))
    return measured(finished, call, lambda op: _measure(op, details))


def _measure(op: FileOp, details: Json) -> Ops:
    if isinstance(op, Delete):
        return (Delete(op.path, before=text(details.get("prevContent")) or None),)
    if isinstance(op, Read):
        content = text(details.get("content"))
        is_whole = op.lines is None and content.count("\n") + 1 == details.get("totalLines")
        return (Read(op.path, content=content),) if is_whole and not details.get("exceededLimit") else None
    before, after = (optional_text(details.get(f"{when}FullFileContent")) for when in ("before", "after"))
    # Older versions never log the earlier content, and only the diff shows that there was none.
    return rewritten(
        op, "" if before is None and "/dev/null" not in text(details.get("diffString"))[:20] else before, after
    )
