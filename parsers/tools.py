"""Tool tables: an agent says where each of its tools keeps its arguments, and gets calls in the shared terms."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import NamedTuple

from replay.parsers.events import Call, Json, Kind, PlanItem
from replay.parsers.fields import count, items, optional_text, table, tables, text
from replay.parsers.file_ops import Delete, Edit, FileOp, Read, Replace, Transform, Write
from replay.parsers.limits import check_nesting
from replay.parsers.mcp_shell import runs_here, shell_code
from replay.parsers.patches import parse_apply_patch

Ops = Callable[[Json], tuple[FileOp, ...]]
Plan = Callable[[Json], tuple[PlanItem, ...]]

# The last line of a read that gives only its first.
END_OF_FILE = 1 << 30
_PLAN_STATES = {"in_progress": "active", "completed": "done", "done": "done", "cancelled": "done"}
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd"}
_SCRIPT_OPTIONS = {"-c", "-lc", "-ic", "-lic", "-ilc", "-command", "/c"}


class Tool(NamedTuple):
    """The strings name arguments, with spaces between alternatives; the functions are given all the arguments."""

    kind: Kind
    subject: str = ""
    command: str = ""
    cwd: str = ""
    background: str = ""
    ops: Ops | None = None
    plan: Plan | None = None
    proposal: Callable[[Json], str] | None = None
    # For a tool that does what a shell command would: that command, by which it is judged. Empty if it does nothing.
    acts_as: Callable[[Json], str] | None = None
    # For a tool that is several in one: which of them these arguments call.
    choose: "Callable[[Json], Tool | None] | None" = None


_UNLISTED = Tool(Kind.OTHER)
_path_of = attrgetter("path")


def make_call(tools: Mapping[str, Tool], name: str, arguments: Json, action_id: str, call_id: str = "") -> Call:
    check_nesting(arguments)
    tool = tools.get(name, _UNLISTED)
    if tool.choose:
        tool = tool.choose(arguments) or _UNLISTED
    call = Call(id=action_id, call_id=call_id or action_id, tool=name or "unnamed", kind=tool.kind, arguments=arguments)
    if tool is _UNLISTED:
        call.known = name.startswith("mcp__")
        _take_shell_code(call)
    if tool.subject:
        call.subject = next((value for key in tool.subject.split() if (value := text(arguments.get(key)))), "")
    if tool.command:
        call.command = shell_text(first_of(arguments, tool.command))
        call.cwd = text(first_of(arguments, tool.cwd)) or None
    if tool.acts_as and (command := tool.acts_as(arguments)):
        call.kind, call.command = Kind.SHELL, command
    if tool.background:
        call.background = arguments.get(tool.background) is True
    if tool.ops:
        call.ops = tuple(filter(_path_of, tool.ops(arguments)))
        # A file tool whose file cannot be made out must not pass for one that touched nothing.
        call.known = bool(call.ops)
    if tool.plan:
        call.plan = tool.plan(arguments)
    if tool.proposal:
        call.proposal = tool.proposal(arguments)
    return call


def user_command(command: str, action_id: str, cwd: str = "") -> Call:
    """A command that the user ran through the agent, with its `!` prefix or the like."""
    call = Call(id=action_id, call_id=action_id, tool="shell", kind=Kind.SHELL, arguments={"command": command})
    call.command, call.cwd, call.by_user = command, cwd or None, True
    return call


def _take_shell_code(call: Call) -> None:
    """OpenCode names an MCP tool `<server>_<tool>`, so the prefix cannot be relied on."""
    if "_" in call.tool and (code := shell_code(call.tool, call.arguments)) and runs_here(call.tool, call.arguments):
        call.kind, call.command = Kind.SHELL, code
        call.cwd = text(first_of(call.arguments, "cwd workdir working_directory workingDirectory directory")) or None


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


def first_of(arguments: Json, names: str) -> object:
    """The first of the arguments, named with spaces between them, that is present."""
    if " " not in names:
        return arguments.get(names)
    return next((value for name in names.split() if (value := arguments.get(name)) is not None), None)


def line_range(first: object, last: object) -> tuple[int, int] | None:
    return (count(first) or 1, count(last) or END_OF_FILE) if count(last) or count(first) > 1 else None


def reads(path: str, first: str = "", limit: str = "", last: str = "") -> Ops:
    """`first` is the 1-based line to start at, `limit` the number of lines, and `last` the line to stop at."""

    def ops(arguments: Json) -> tuple[FileOp, ...]:
        start, length = count(first_of(arguments, first)) or 1, count(arguments.get(limit))
        lines = line_range(start, start + length - 1 if length else arguments.get(last))
        return (Read(text(first_of(arguments, path)), lines=lines),)

    return ops


def writes(path: str, content: str) -> Ops:
    return lambda arguments: (Write(text(first_of(arguments, path)), optional_text(first_of(arguments, content))),)


def replaces(path: str, old: str, new: str, everywhere: str = "", several: str = "") -> Ops:
    """`several` names a list of such edits. Replacing nothing is how these tools create a file."""

    def ops(arguments: Json) -> tuple[FileOp, ...]:
        target, edits = text(first_of(arguments, path)), []
        for edit in tables(arguments.get(several)) or [arguments]:
            if type(replaced := first_of(edit, old)) is not str:
                return (Transform(target),)
            edits.append(Edit(replaced, text(first_of(edit, new)), bool(first_of(edit, everywhere))))
        if not edits[0].old:
            return (Write(target, edits[0].new), *([Replace(target, tuple(edits[1:]))] if edits[1:] else []))
        return (Replace(target, tuple(edits)),)

    return ops


def changes(path: str) -> Ops:
    """For a tool whose arguments do not tell what the file becomes."""
    return lambda arguments: (Transform(text(first_of(arguments, path))),)


def deletes(path: str) -> Ops:
    return lambda arguments: (Delete(text(first_of(arguments, path))),)


def patches(patch: str) -> Ops:
    return lambda arguments: parse_apply_patch(text(first_of(arguments, patch)))


def spliced(path: str, start: int, end: int, new: str) -> Transform:
    """Lines `start` to `end`, counted from 0 and without the last, give way to the lines of `new`."""

    def apply(old: str) -> str:
        lines = old.split("\n")
        return "\n".join([*lines[:start], *new.split("\n"), *lines[end:]])

    return Transform(path, apply)


def words_of(name: str) -> Callable[[Json], str]:
    return lambda arguments: text(first_of(arguments, name))


def plan_item(words: object, state: object) -> PlanItem:
    return PlanItem(text(words), _PLAN_STATES.get(text(state).lower().removeprefix("todo_status_"), "pending"))


def todos(entries: str, words: str, state: str = "status") -> Plan:
    return lambda arguments: tuple(plan_item(it.get(words), it.get(state)) for it in tables(arguments.get(entries)))


def questions(arguments: Json) -> str:
    """The questions only: an option that the user did not choose was never agreed to."""
    return "\n".join(text(question.get("question")) for question in tables(arguments.get("questions")))


def offered(arguments: Json) -> dict[str, list[str]]:
    """Returns the labels of each question's options."""
    return {
        text(question.get("question")): [text(option.get("label")) for option in tables(question.get("options"))]
        for question in tables(arguments.get("questions"))
    }


def chosen(arguments: Json, answers: list[str]) -> str:
    """The user's answers to `questions`, each with the description of the option that it names."""
    described = {
        text(option.get("label")): text(table(option).get("description"))
        for question in tables(arguments.get("questions"))
        for option in tables(question.get("options"))
    }
    return "\n".join(f"{answer}: {described[answer]}" if described.get(answer) else answer for answer in answers)
