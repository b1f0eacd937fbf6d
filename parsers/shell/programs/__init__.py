"""What each program does, from its words."""

from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.programs import builtins, files
from replay.parsers.shell.script import Purpose

_HANDLERS: dict[str, Handler] = {
    name: handler for module in (builtins, files) for spaced, handler in module.HANDLERS.items() for name in spaced.split()
}


def describe(call: Invocation) -> None:
    if handler := _HANDLERS.get(call.command.program):
        handler(call)
    else:
        call.does(Purpose.RUN, opaque=True)
