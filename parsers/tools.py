"""Tool tables: an agent says where each of its tools keeps its arguments, and gets calls in the shared terms."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from replay.parsers.events import Call, Json, Kind, PlanItem
from replay.parsers.fields import count, items, optional_text, table, tables, text
from replay.parsers.file_ops import Edit, FileOp, Read, Replace, Write
from replay.parsers.limits import check_nesting

Ops = Callable[[Json], tuple[FileOp, ...]]
Plan = Callable[[Json], tuple[PlanItem, ...]]

# The last line of a read that gives only its first.
END_OF_FILE = 1 << 30
_PLAN_STATES = {"in_progress": "active", "completed": "done", "done": "done", "cancelled": "done"}
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd"}
_SCRIPT_OPTIONS = {"-c", "-lc", "-ic", "-lic", "-ilc", "-command", "/c"}


class Tool(NamedTuple):
    """The strings name arguments; the functions are given all of them."""

    kind: Kind
    # Names separated by spaces, of which the first that is present counts.
    subject: str = ""
    command: str = ""
    cwd: str = ""
    background: str = ""
    ops: Ops | None = None
    plan: Plan | None = None
    proposal: Callable[[Json], str] | None = None


_UNLISTED = Tool(Kind.OTHER)


def make_call(tools: Mapping[str, Tool], name: str, arguments: Json, action_id: str, call_id: str = "") -> Call:
    check_nesting(arguments)
    tool = tools.get(name, _UNLISTED)
    call = Call(id=action_id, call_id=call_id or action_id, tool=name or "unnamed", kind=tool.kind, arguments=arguments)
    if tool is _UNLISTED:
        call.known = name.startswith("mcp__")
    if tool.subject:
        call.subject = next((value for key in tool.subject.split() if (value := text(arguments.get(key)))), "")
    if tool.command:
        call.command = shell_text(arguments.get(tool.command))
        call.cwd = text(arguments.get(tool.cwd)) or None
    if tool.background:
        call.background = arguments.get(tool.background) is True
    if tool.ops:
        call.ops = tuple(op for op in tool.ops(arguments) if op.path)
        # A file tool whose file cannot be made out must not pass for one that touched nothing.
        call.known = bool(call.ops)
    if tool.plan:
        call.plan = tool.plan(arguments)
    if tool.proposal:
        call.proposal = tool.proposal(arguments)
    return call


def shell_text(command: object) -> str | None:
    """A command as shell text, whether it was logged as text or as an argument list, without `bash -lc` around it."""
    if type(command) is str:
        return command
    argv = items(command)
    if not argv or any(type(word) is not str for word in argv):
        return None
    program = argv[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    options = [word.lower() for word in argv[1:-1]]
    if program in _SHELLS and options and options[-1] in _SCRIPT_OPTIONS and all(o[:1] in "-/" for o in options):
        return text(argv[-1])
    import shlex

    return shlex.join(argv)


def reads(path: str, first: str = "", limit: str = "") -> Ops:
    """`first` is the 1-based line to start at, and `limit` the number of lines."""

    def ops(arguments: Json) -> tuple[FileOp, ...]:
        start, length = count(arguments.get(first)) or 1, count(arguments.get(limit))
        lines = (start, start + length - 1 if length else END_OF_FILE) if length or start > 1 else None
        return (Read(text(arguments.get(path)), lines=lines),)

    return ops


def writes(path: str, content: str) -> Ops:
    return lambda arguments: (Write(text(arguments.get(path)), optional_text(arguments.get(content))),)


def replaces(path: str, old: str, new: str, everywhere: str = "", several: str = "") -> Ops:
    """`several` names a list of such edits. Replacing nothing is how these tools create a file."""

    def ops(arguments: Json) -> tuple[FileOp, ...]:
        edits = tuple(
            Edit(text(edit.get(old)), text(edit.get(new)), edit.get(everywhere) is True)
            for edit in (tables(arguments.get(several)) if several else [arguments])
        )
        target = text(arguments.get(path))
        if edits and not edits[0].old:
            return (Write(target, edits[0].new), *([Replace(target, edits[1:])] if edits[1:] else []))
        return (Replace(target, edits),)

    return ops


def plan_item(words: object, state: object) -> PlanItem:
    return PlanItem(text(words), _PLAN_STATES.get(text(state), "pending"))


def todos(entries: str, words: str, state: str = "status") -> Plan:
    return lambda arguments: tuple(plan_item(it.get(words), it.get(state)) for it in tables(arguments.get(entries)))


def questions(arguments: Json) -> str:
    """The questions only: an option that the user did not choose was never agreed to."""
    return "\n".join(text(question.get("question")) for question in tables(arguments.get("questions")))


def chosen(arguments: Json, answers: list[str]) -> str:
    """The user's answers to `questions`, each with the description of the option that it names."""
    described = {
        text(option.get("label")): text(table(option).get("description"))
        for question in tables(arguments.get("questions"))
        for option in tables(question.get("options"))
    }
    return "\n".join(f"{answer}: {described[answer]}" if described.get(answer) else answer for answer in answers)
