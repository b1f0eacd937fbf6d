"""Cline CLI: a session's `<id>.messages.json`, with the `<id>.json` beside it that says where it ran."""

from pathlib import Path

from msgspec.structs import replace

from replay.parsers.agents.base import Output, is_beside
from replay.parsers.agents.chat import Document, as_arguments
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.decoding import loads
from replay.parsers.events import Call, Gap, Json, Kind, Message, Milestone, Notice, Reasoning, Result
from replay.parsers.fields import between, dig, epoch, items, prose, table, tables, text
from replay.parsers.file_ops import Write
from replay.parsers.patterns import regex
from replay.parsers.results import ended, unfinished
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import LIST
from replay.parsers.sources.files import read_whole
from replay.parsers.sources.snapshots import PLACE
from replay.parsers.tools import Tool, changes, patches, reads, replaces, words_of, writes

_SUFFIX = ".messages.json"
_EXIT_CODE = regex(r"exited with code (\d{1,5})")
# For tools that take several things at once: the argument that lists them, and what each one is.
_BATCHES = {
    "read_files": ("files", "path"),
    "run_commands": ("commands", "command"),
    "search_codebase": ("queries", "query"),
    "fetch_web_content": ("requests", "url"),
}


def _editor(arguments: Json) -> Tool:
    if arguments.get("insert_line") is not None:
        return Tool(Kind.WRITE, ops=changes("path"))
    is_edit = arguments.get("old_text")
    return Tool(Kind.WRITE, ops=replaces("path", "old_text", "new_text") if is_edit else writes("path", "new_text"))


TOOLS = {
    "run_commands": Tool(Kind.SHELL, command="command"),
    "read_files": Tool(Kind.READ, ops=reads("path", "start_line", last="end_line")),
    "editor": Tool(Kind.WRITE, choose=_editor),
    "apply_patch": Tool(Kind.WRITE, ops=patches("input patch")),
    "search_codebase": Tool(Kind.SEARCH, "query"),
    "fetch_web_content": Tool(Kind.WEB, "url"),
    "ask_question": Tool(Kind.PLAN, proposal=words_of("question")),
    "spawn_agent": Tool(Kind.SUBAGENT, "task"),
    **dict.fromkeys(("skills", "submit_and_exit"), Tool(Kind.OTHER, "skill")),
}


class Messages(Document):
    gaps = frozenset({Gap.DENIALS, Gap.EARLIER_CONTENT})
    tools = TOOLS

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._slots: dict[str, list[str]] = {}

    @staticmethod
    def recognises(record: Json) -> bool:
        return {"sessionId", "version", "updated_at"} <= record.keys() and record.get(LIST) == "messages"

    def time(self, record: Json) -> float | None:
        return epoch(record.get("ts"))

    def head(self, record: Json) -> Output:
        path, about = self.source.path.with_name(self.source.path.name.removesuffix(_SUFFIX) + ".json"), {}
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
            yield from self.prompt(_user_words(prose(content)), key)
        yield from self.introduce(model=dig(record, "modelInfo", "id"))
        for index, block in enumerate(tables(content)):
            yield from self._block(block, f"{key}:{index}", is_agents=record.get("role") == "assistant")
        yield from self.gross_tokens(key, *map(usage.get, ("inputTokens", "outputTokens", "cacheReadTokens")))
        if record.get("role") == "assistant" and not any(block.get("type") == "tool_use" for block in tables(content)):
            yield from self.mark(Milestone.TURN_END, f"{self.scope}:{record[PLACE]}")

    def _block(self, block: Json, slot: str, is_agents: bool) -> Output:
        kind = block.get("type")
        if kind == "tool_use":
            each = _each_of(text(block.get("name")), block.get("input"))
            slots = self._slots[text(block.get("id"))] = [f"{slot}:{number}" for number in range(len(each))]
            for arguments, own in zip(each, slots, strict=True):
                yield from self.issue(block.get("name"), arguments, block.get("id"), own)
        elif kind == "tool_result":
            yield from self._results(block)
        elif kind in ("text", "thinking") and is_agents:
            yield from self.say(Message if kind == "text" else Reasoning, text(block.get(kind)), slot)
        elif kind not in ("text", "image", "file", "redacted_thinking"):
            yield from self.unknown(kind)

    def _results(self, block: Json) -> Output:
        content, slots = block.get("content"), self._slots.get(text(block.get("tool_use_id")), [])
        reports = [report for report in tables(content) or [as_arguments(content)] if "success" in report]
        whole = {"result": prose(content), "success": block.get("is_error") is not True}
        for number, slot in enumerate(slots):
            if call := self.answered(slot):
                yield _outcome(call, reports[number] if number < len(reports) else whole)
                if call.kind is Kind.SUBAGENT:
                    message = "A subagent's actions are in a file of its own, and are not shown here."
                    yield Notice(id="subagents", kind="missing", message=message)


def _user_words(message: str) -> UserWords:
    """A workflow or a skill is logged expanded, under the name that the user typed."""
    if name := between(message, '<user_command slash="', '"'):
        body = between(message, "<user_command", "</user_command>").partition(">")[2].strip()
        return UserWords(f"/{name}", ((f"/{name}", body),) if body else ())
    return unwrap(between(message, "<user_input", "</user_input>").partition(">")[2] or message)


def _each_of(name: str, given: object) -> list[object]:
    """One call can hold several files or commands, and each is an action with its own outcome."""
    if name not in _BATCHES:
        return [given]
    several, one = _BATCHES[name]
    listed = table(given).get(several, given)
    each = [item if isinstance(item, dict) else {one: item} for item in items(listed) or [listed]]
    return [{one: [item.get(one), *item["args"]]} if items(item.get("args")) else item for item in each]


def _outcome(call: Call, report: Json) -> Result:
    error, output = text(report.get("error")), prose(report.get("result"))
    if call.kind is Kind.SHELL and ("aborted" in error or "timed out" in error):
        return unfinished(call, output or error)
    stated = _EXIT_CODE.search(error)
    result = ended(call, output or error, failed=not report["success"], exit_code=int(stated[1]) if stated else None)
    result.answer = output if call.proposal else ""
    if output.startswith("File created"):
        result.ops = tuple(replace(op, existed=False) if isinstance(op, Write) else op for op in call.ops)
    return result


def declines(path: Path) -> str:
    messages = path.with_name(path.stem + _SUFFIX)
    return (
        f"only describes a Cline session. Name {messages.name}, beside it." if is_beside(messages, path.parent) else ""
    )


FORMATS = (Messages,)
