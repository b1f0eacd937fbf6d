"""What each program does, from its words. One that no table lists may do anything."""

from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.programs import builtins, editors, files, git, interpreters, outside, transfers, viewers
from replay.parsers.shell.programs.developing import purpose_of_script, run_tool
from replay.parsers.shell.script import Purpose

_HANDLERS: dict[str, Handler] = {
    name: handler
    for module in (builtins, editors, files, git, interpreters, outside, transfers, viewers)
    for spaced, handler in module.HANDLERS.items()
    for name in spaced.split()
}
_ASKS_VERSION = {("--version",), ("-version",), ("-V",), ("version",)}
_SHORT_VERSION = frozenset({"node", "npm", "pnpm", "yarn", "bun", "ruby", "perl", "php", "tsc", "docker", "gcc"})


def describe(call: Invocation) -> None:
    program, arguments = call.command.program, call.arguments
    handler = _HANDLERS.get(program) or (interpreters.python if program.startswith("python3.") else None)
    asks = arguments in _ASKS_VERSION and not (handler and arguments == ("version",))
    asks = asks or (arguments == ("-v",) and program in _SHORT_VERSION)
    # A script of the project's own may well ignore `--help`, and `rm x -- --help` removes x.
    if program != "echo" and (asks or (arguments[-1:] == ("--help",) and "--" not in arguments and "." not in program)):
        call.does(Purpose.LOOK)
    elif handler:
        handler(call)
    elif not run_tool(call, program, arguments):
        call.does(purpose_of_script(call.command.argv[0]), opaque=True)
