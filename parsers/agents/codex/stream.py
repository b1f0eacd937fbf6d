"""What `codex exec --json` prints."""

import shlex
from collections.abc import Iterator

from replay.parsers.agents.base import Output, Translator
from replay.parsers.agents.codex.dialogue import tokens, usage_event
from replay.parsers.agents.codex.outcomes import execution_result, mcp_result, patch_result
from replay.parsers.agents.codex.tools import TOOLS
from replay.parsers.events import Call, Event, Gap, Json, Mark, Message, Milestone, Notice, Reasoning, Result, Status
from replay.parsers.fields import table, tables, text
from replay.parsers.file_ops import Delete, FileOp, Transform, Write
from replay.parsers.sources.base import Source
from replay.parsers.tools import make_call, shell_text

_CHANGES: dict[str, type[FileOp]] = {"add": Write, "delete": Delete}
_RESULTS = {"command_execution": execution_result, "file_change": patch_result, "mcp_tool_call": mcp_result}
# Unquoting takes a step per character, so a longer command is left for the shell reader to unwrap.
_UNQUOTED_LENGTH = 100_000


class Stream(Translator):
    gaps = frozenset({Gap.PROMPTS, Gap.TIMES, Gap.EARLIER_CONTENT, Gap.DENIALS})

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        # Items are numbered afresh on each run, and a resumed run has the same thread id.
        self._run = ""
        self._open: dict[str, Call] = {}

    @staticmethod
    def recognises(record: Json) -> bool:
        kind = record.get("type")
        return (kind == "thread.started" and "thread_id" in record) or (kind == "item.completed" and "item" in record)

    def translate(self, record: Json) -> Output:
        kind = text(record.get("type"))
        if kind == "thread.started":
            yield from self.settle(session_id=text(record.get("thread_id")))
            self._run = self.key(record)
        elif kind.startswith("item."):
            yield from self._item(table(record.get("item")), kind == "item.completed")
        elif kind == "turn.completed":
            yield usage_event(f"{self._run}:usage", tokens(record.get("usage")))
            yield Mark(milestone=Milestone.TURN_END)
        elif kind == "turn.failed":
            yield Mark(milestone=Milestone.CUT_OFF, text=text(table(record.get("error")).get("message")))
        elif kind not in ("turn.started", "error"):
            yield from self.unknown(kind)

    def _item(self, item: Json, completed: bool) -> Iterator[Event]:
        kind, item_id = text(item.get("type")), f"{self._run}:{text(item.get('id')) or self.records_read}"
        if kind in ("agent_message", "reasoning"):
            if words := text(item.get("text")):
                yield (Reasoning if kind == "reasoning" else Message)(id=item_id, text=words)
        elif kind == "todo_list":
            yield from self._plan(item_id, item)
        elif kind != "error":
            call = _call(kind, item_id, item)
            earlier = self._open.pop(item_id, None)
            if earlier is None or earlier.arguments != call.arguments:
                yield call
            if not completed:
                self._open[item_id] = call
                return
            failed = item.get("status") == "failed"
            result = _RESULTS[kind](item) if kind in _RESULTS else Result(status=Status.FAILED if failed else Status.OK)
            result.id = item_id
            yield result
            if call.tool == "spawn_agent":
                message = "The stream does not hold what subagents did. Open the session's own log to see it."
                yield Notice(id="subagents", kind="missing", message=message)

    def _plan(self, item_id: str, item: Json) -> Iterator[Event]:
        """One item stands for every version of the list, but each is a step at its own time."""
        steps = [
            {"step": step.get("text"), "status": "completed" if step.get("completed") else "pending"}
            for step in tables(item.get("items"))
        ]
        call = make_call(TOOLS, "update_plan", {"plan": steps}, f"{item_id}:{self.records_read}")
        if item_id not in self._open or self._open[item_id].plan != call.plan:
            self._open[item_id] = call
            yield call
            yield Result(id=call.id, status=Status.OK)


def _call(kind: str, item_id: str, item: Json) -> Call:
    if kind == "command_execution":
        return make_call(TOOLS, "exec_command", {"cmd": _unwrapped(item.get("command"))}, item_id)
    if kind == "mcp_tool_call":
        name = f"mcp__{text(item.get('server'))}__{text(item.get('tool'))}"
        return make_call(TOOLS, name, table(item.get("arguments")), item_id)
    arguments = {key: value for key, value in item.items() if key not in ("id", "type", "status")}
    call = make_call(
        TOOLS, "apply_patch" if kind == "file_change" else text(item.get("tool")) or kind, arguments, item_id
    )
    if changes := [change for change in tables(item.get("changes")) if text(change.get("path"))]:
        call.ops = tuple(_CHANGES.get(text(change.get("kind")), Transform)(change["path"]) for change in changes)
        call.known = True
    return call


def _unwrapped(command: object) -> str | None:
    """The stream quotes the whole argument list into one string."""
    if type(command) is not str or len(command) > _UNQUOTED_LENGTH:
        return shell_text(command)
    try:
        argv = shlex.split(command)
    except ValueError:
        return command
    return argv[-1] if len(argv) > 2 and shell_text(argv) == argv[-1] else command
