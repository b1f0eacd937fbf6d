"""The shell's own commands."""

import posixpath
import re

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options, Unknown, like
from replay.parsers.shell.escapes import unescape
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import LONGEST_VALUE, Stream

_ECHO_OPTION = regex(r"-[neE]++")
_DIRECTIVE = regex(r"(%.?)", re.S)


def _cd(call: Invocation) -> None:
    shell, operands = call.shell, Options(call.arguments).operands
    call.does(Purpose.LOOK, quietly=call.command.program == "cd" and operands != ["-"])
    before = shell.cwd
    if call.command.program == "popd":
        shell.cwd, shell.pushed = shell.pushed[-1] if shell.pushed else None, shell.pushed[:-1]
    elif operands == ["-"]:
        shell.cwd, shell.previous = shell.previous, shell.cwd
    else:
        shell.pushed += (shell.cwd,) if call.command.program == "pushd" else ()
        shell.enter(operands[0] if operands else "~")
    # If the folder is not there, what follows fails or happens somewhere else.
    shell.trace.steady &= shell.cwd == before


def _echo(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    words, flags = list(call.arguments), ""
    while words and _ECHO_OPTION.fullmatch(words[0]):
        flags += words.pop(0)
    text = " ".join(words)
    if "e" in flags:
        text = unescape(text, quotes=False)
    unsure = Unknown("") if "e" in flags and re.search(r"\\[c\d]", " ".join(words)) else ""
    call.stdout = Stream(like(text + ("" if "n" in flags else "\n"), unsure, *words), call.substituted)


def _printf(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    words = call.arguments[call.arguments[:1] == ("--",) :]
    if len(words) > 1 and words[0] == "-v":
        call.shell.assign(words[1], [Unknown(f"${words[1]}")])
    elif words:
        text = _formatted(words[0], list(words[1:]))
        call.stdout = Stream(None if text is None else like(text, *words), call.substituted)


def _formatted(template: str, values: list[str]) -> str | None:
    if len(template) * len(values) > LONGEST_VALUE // 100:
        return None
    parts, printed = _DIRECTIVE.split(template), []
    values.reverse()
    while True:
        left = len(values)
        for part in parts:
            if not part.startswith("%") or part == "%%":
                printed.append("%" if part == "%%" else unescape(part, quotes=True))
                continue
            value = values.pop() if values else ""
            if part not in ("%s", "%b") and not (part == "%d" and value.isdecimal() and value[0] != "0"):
                return None
            printed.append(unescape(value, quotes=False) if part == "%b" else value)
        if len(values) in (0, left):
            return "".join(printed)


def _pwd(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    call.stdout = Stream(call.shell.cwd and f"{call.shell.cwd}\n")


def _path_part(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    if call.arguments and not any(isinstance(word, Unknown) or word.startswith("-") for word in call.arguments):
        folder, name = posixpath.split(call.arguments[0].rstrip("/"))
        name = name.removesuffix("".join(call.arguments[1:2]))
        call.stdout = Stream(f"{name if call.command.program == 'basename' else folder or '.'}\n")


def _export(call: Invocation) -> None:
    call.does(Purpose.LOOK, quietly=any("=" in word for word in call.arguments))
    if call.command.program == "export":
        call.shell.exported = (*call.shell.exported, *(word for word in call.arguments if "=" in word))[-50:]


def _forget(call: Invocation) -> None:
    call.does(Purpose.LOOK, quietly=True)
    for name in filter(str.isidentifier, call.arguments):
        call.shell.assign(name, [Unknown(f"${name}")])
        call.shell.exported = tuple(pair for pair in call.shell.exported if not pair.startswith(f"{name}="))


def _shift(call: Invocation) -> None:
    call.does(Purpose.LOOK, quietly=True)
    for name in "@*123456789":
        call.shell.variables.pop(name, None)


def _set(call: Invocation) -> None:
    call.does(Purpose.LOOK, quietly=bool(call.arguments))
    shell = call.shell
    for word in call.arguments:
        if word == "--":
            _shift(call)
            break
        if word == "errexit" or (word[:1] in "-+" and "e" in word):
            shell.errexit = not word.startswith("+")
        shell.pipefail |= word == "pipefail"
    shell.trace.steady &= not shell.errexit


def _exit(call: Invocation) -> None:
    call.does(Purpose.LOOK, quietly=True)
    # With a failing code the call's outcome tells whether the rest ran; with 0 nothing does.
    if call.arguments in ((), ("0",)):
        call.shell.trace.cut_short = True


def _nothing(call: Invocation) -> None:
    call.does(Purpose.LOOK, quietly=True)


HANDLERS: dict[str, Handler] = {
    "cd pushd popd": _cd,
    "echo": _echo,
    "printf": _printf,
    "pwd": _pwd,
    "basename dirname": _path_part,
    "export declare local readonly typeset": _export,
    "unset read mapfile readarray getopts let": _forget,
    "shift": _shift,
    "set": _set,
    "exit return": _exit,
    ": true false test [ sleep wait break continue shopt setopt umask ulimit disown trap exec": _nothing,
}
