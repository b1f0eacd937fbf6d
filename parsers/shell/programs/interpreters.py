"""Interpreters: the module, script or inline code that they are given."""

from replay.parsers.shell.argv import Options, program_of
from replay.parsers.shell.inline.python import follow_python
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.programs.developing import purpose_of_script, run_tool
from replay.parsers.shell.programs.editors import perl_filter
from replay.parsers.shell.script import Purpose


def python(call: Invocation) -> None:
    arguments = call.arguments
    if (
        "-m" in arguments[:4]
        and arguments[-1] != "-m"
        and all(w[:1] == "-" for w in arguments[: arguments.index("-m")])
    ):
        module, *rest = arguments[arguments.index("-m") + 1 :]
        if module == "json.tool":
            _json_tool(call, Options(rest, "--indent").operands)
        elif not run_tool(call, module, tuple(rest)):
            call.does(Purpose.RUN, opaque=True)
        return
    options = Options(arguments, "-c -W -X", in_order=True)
    if code := _inline(call, options, "-c"):
        follow_python(call, code, options.operands[not options.has("-c") :])
    else:
        _script(call, options.operands)


def _json_tool(call: Invocation, files: list[str]) -> None:
    if len(files) > 1:
        call.does(Purpose.FILES, quietly=True)
        call.write(files[1])
    else:
        call.does(Purpose.LOOK)
        call.shows(call.inputs(files))


def _inline(call: Invocation, options: Options, flags: str) -> str | None:
    return options.value(flags) or (call.command.stdin if options.operands[:1] in ([], ["-"]) else None)


def _node(call: Invocation) -> None:
    options = Options(call.arguments, "-e --eval -p --print -pe -r --require --import --loader", in_order=True)
    if options.has("--test"):
        call.does(Purpose.TEST, opaque=True)
    elif options.has("--check -c"):
        call.does(Purpose.LINT)
    elif code := _inline(call, options, "-e --eval -p --print -pe"):
        from replay.parsers.shell.inline.javascript import follow_javascript

        follow_javascript(call, code, prints=options.has("-p --print -pe"))
    else:
        _script(call, options.operands)


def _other(call: Invocation) -> None:
    program = call.command.program
    if program in ("perl", "ruby") and perl_filter(call):
        return
    options = Options(call.arguments, "-I -M -e -E -r -d -o", in_order=True)
    if options.has({"perl": "-c", "ruby": "-c", "php": "-l"}.get(program, "-n")):
        call.does(Purpose.LINT)
    else:
        _script(call, options.operands)


def _script(call: Invocation, operands: list[str]) -> None:
    if not (operands and run_tool(call, program_of(operands[0]), tuple(operands[1:]))):
        call.does(purpose_of_script(operands[0]) if operands else Purpose.RUN, opaque=True)


HANDLERS: dict[str, Handler] = {
    "python python2 python3 py pypy pypy3": python,
    "node nodejs tsx ts-node": _node,
    "perl ruby php bash sh zsh dash": _other,
}
