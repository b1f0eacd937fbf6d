"""One thread's calls, each followed from its issue to its last result."""

from collections.abc import Callable, Iterator

from replay.parsers import paths
from replay.parsers.agents.codex.javascript.reader import ToolUse, tool_uses
from replay.parsers.agents.codex.outcomes import (
    Reply,
    command_result,
    execution_result,
    file_changes,
    mcp_result,
    patch_result,
    read_reply,
    reply_result,
)
from replay.parsers.agents.codex.scripts import Action, Script
from replay.parsers.agents.codex.tools import codex_call, tool_name
from replay.parsers.decoding import loads
from replay.parsers.events import Call, Event, Json, Kind, Result, Status
from replay.parsers.fields import prose, table, text, texts
from replay.parsers.tools import chosen

_STILL_RUNNING = "Script running with cell ID "
# How many commands of finished scripts are remembered, in case an item for one is still to come.
_LINGERING = 64


class Calls:
    def __init__(self) -> None:
        self.cwd = ""
        self.version: tuple[int, ...] = ()
        self.logs_commands = False
        self.issued: set[str] = set()
        self._waiting: dict[str, Call] = {}
        # Calls whose item has come, and knows more than their output will.
        self._settled: set[str] = set()
        # The call that started each running process, and what the process has printed.
        self._sessions: dict[str, tuple[str, list[str]]] = {}
        self._scripts: dict[str, Script] = {}
        self._cells: dict[str, str] = {}
        self._lingering: list[Action] = []

    def issue(self, name: str, arguments: Json, call_id: str) -> Iterator[Call]:
        if call_id in self.issued:
            return
        self.issued.add(call_id)
        if name == "exec":
            yield from self._issue_script(call_id, text(arguments.get("input")))
        else:
            self._waiting[call_id] = self._call(name, arguments, call_id, call_id)
            yield self._waiting[call_id]

    def finish(self, call_id: str, output: object) -> Iterator[Event]:
        if call_id in self._scripts:
            yield from self._script_output(call_id, texts(output))
        elif call := self._waiting.pop(call_id, None):
            words = prose(table(output).get("content", output))
            if call.id in self._settled:
                self._settled.remove(call.id)
            else:
                yield from self._replied(call, read_reply(words))
            if call.tool == "wait" and (script := self._cells.pop(str(call.arguments.get("cell_id")), None)):
                yield from self._script_output(script, texts(output))

    def executed(self, item_id: str, item: Json) -> Iterator[Event]:
        if item.get("source") == "unified_exec_interaction":
            return
        result = execution_result(item)
        arguments = {"command": item.get("command"), "workdir": paths.from_url(text(item.get("cwd")))}
        call = self._call("shell", arguments, item_id, item_id)
        call.tool = "exec_command"
        starter = self._sessions.pop(str(item.get("process_id")), ("", []))[0]
        self.logs_commands = self.logs_commands or item_id not in self.issued
        yield from self._logged(
            call, result, lambda known: known.id == starter if starter else _same_command(known, call)
        )

    def patched(self, item_id: str, item: Json) -> Iterator[Event]:
        call = self._call("apply_patch", {}, item_id, item_id)
        call.ops, call.known = tuple(file_changes(item)), True
        return self._logged(call, patch_result(item), lambda known: _same_files(known, call))

    def called_mcp(self, item_id: str, item: Json) -> Iterator[Event]:
        request = table(item.get("invocation")) or item
        name = f"mcp__{text(request.get('server'))}__{text(request.get('tool')).replace('.', '_')}"
        call = self._call(name, table(request.get("arguments")), item_id, item_id)
        return self._logged(call, mcp_result(item), lambda known: _same_mcp_call(known, call))

    def action_of(self, spawn_id: str) -> str:
        """The action behind a new subagent. One started from a script has an id that names no call."""
        actions = (action for script in self._scripts.values() for action in script.actions)
        action = next((each for each in actions if each.call.kind is Kind.SUBAGENT and not each.spawned), None)
        if spawn_id in self.issued or action is None:
            return spawn_id
        action.spawned = True
        return action.call.id

    def _call(self, name: str, arguments: Json, action_id: str, call_id: str) -> Call:
        return codex_call(name, arguments, action_id, call_id, self.cwd, self.version)

    def _replied(self, call: Call, reply: Reply) -> Iterator[Result]:
        if call.tool == "write_stdin" and (reply.session or reply.exit_code is not None):
            yield Result(id=call.id, status=Status.OK, output=reply.output, truncated=True)
            yield from self._polled(str(call.arguments.get("session_id")), reply)
            return
        result = reply_result(call.id, call.kind, reply)
        if reply.session:
            self._sessions[reply.session] = call.id, [reply.output]
        elif call.proposal and result.status is Status.OK:
            answers = table(table(loads(reply.output)).get("answers")).values()
            result.answer = chosen(call.arguments, [a for each in answers for a in texts(table(each).get("answers"))])
            result.status = Status.OK if result.answer else Status.UNKNOWN
        result.truncated = result.truncated or (reply.bare and reply.exit_code is not None)
        yield result

    def _polled(self, session: str, reply: Reply) -> Iterator[Result]:
        if session in self._sessions:
            starter, printed = self._sessions[session]
            printed.append(reply.output)
            if reply.exit_code is not None:
                del self._sessions[session]
                yield command_result(starter, "".join(printed), reply.exit_code)

    def _issue_script(self, call_id: str, source: str) -> Iterator[Call]:
        script = self._scripts[call_id] = Script(call_id, "exit_code" in source, ".session_id" in source)
        for use in tool_uses(source) or [ToolUse("exec", certain=True)]:
            action_id = f"{call_id}:{len(script.actions)}"
            if use.tool in ("", "exec"):
                kind = Kind.OTHER if use.tool else Kind.SHELL
                call = Call(id=action_id, call_id=call_id, tool="exec", kind=kind, cwd=self.cwd or None)
            else:
                arguments = {"input": use.argument} if type(use.argument) is str else table(use.argument)
                call = self._call(tool_name(use.tool), arguments, action_id, call_id)
            action = Action(call, use)
            if call.tool == "exec" or (call.kind in (Kind.SHELL, Kind.WRITE) and action.is_unread):
                call.arguments = {**call.arguments, "script": source}
            script.actions.append(action)
            yield call

    def _script_output(self, call_id: str, parts: list[str]) -> Iterator[Result]:
        script = self._scripts[call_id]
        header, _, first = (parts[0] if parts else "").partition("\nOutput:\n")
        script.printed += [first, *parts[1:]] if first else parts[1:]
        state = header.partition("\n")[0]
        if state.startswith(_STILL_RUNNING):
            self._cells[state.removeprefix(_STILL_RUNNING).strip()] = call_id
            return
        del self._scripts[call_id]
        for action, ending in script.endings(state, self.logs_commands):
            if isinstance(ending, Reply):
                yield from self._replied(action.call, ending)
            else:
                yield ending
            if action.call.kind is Kind.SHELL:
                self._lingering = [action, *self._lingering[: _LINGERING - 1]]

    def _logged(self, call: Call, result: Result, is_same: Callable[[Call], bool]) -> Iterator[Event]:
        """An item: the harness's own account of `call`. Inside a script, nothing but its content says whose it is."""
        if call.id in self.issued:
            if call.id in self._waiting:
                self._settled.add(call.id)
        elif action := self._find(call, is_same):
            action.status = result.status
            known = action.call
            call.id, call.call_id = known.id, known.call_id
            if _adds_to(action, call):
                yield call
        else:
            if script := next(reversed(self._scripts.values()), None):
                call.id, call.call_id = f"{script.call_id}:{len(script.actions)}", script.call_id
                script.actions.append(Action(call, ToolUse(call.tool), result.status))
            yield call
        result.id = call.id
        yield result

    def _find(self, call: Call, is_same: Callable[[Call], bool]) -> Action | None:
        running = [action for script in reversed(self._scripts.values()) for action in script.actions]
        unsettled = [action for action in running if not action.status]
        late = [action for action in self._lingering if not action.status]
        if found := next((action for action in unsettled + late if is_same(action.call)), None):
            return found
        return next((action for action in (unsettled if running else late) if _may_be(action, call)), None)


def _same_command(known: Call, logged: Call) -> bool:
    return known.command == logged.command and known.tool != "write_stdin"


def _same_files(known: Call, logged: Call) -> bool:
    if known.kind is Kind.SHELL:
        # Codex intercepts `apply_patch <<EOF` in a command, and logs it as a patch.
        return "apply_patch" in (command := known.command or "") and "*** Begin Patch" in command
    cwd = known.cwd or ""
    targets = [{paths.resolve(op.path, cwd) for op in call.ops} for call in (known, logged)]
    return known.kind is Kind.WRITE and targets[0] == targets[1]


def _same_mcp_call(known: Call, logged: Call) -> bool:
    return _identifier(known.tool) == _identifier(logged.tool) and known.arguments == logged.arguments


def _identifier(tool: str) -> str:
    return tool.replace("-", "_")


def _may_be(action: Action, logged: Call) -> bool:
    """Whether an item can belong to a call that the script did not spell out, or spelt in another way."""
    call = action.call
    if call.tool == "exec":
        return call.kind is Kind.SHELL
    if logged.kind is Kind.SHELL and not logged.tool.startswith("mcp__"):
        return call.kind is Kind.SHELL and action.is_unread
    return _identifier(call.tool) == _identifier(logged.tool)


def _adds_to(action: Action, logged: Call) -> bool:
    known = action.call
    if logged.kind is Kind.OTHER or logged.tool.startswith("mcp__"):
        return known.arguments != logged.arguments or known.tool == "exec"
    return action.is_unread or (logged.kind is Kind.SHELL and known.cwd != logged.cwd)
