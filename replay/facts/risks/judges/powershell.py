"""PowerShell's cmdlets, and the commands of `cmd`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.judges import files, http
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.statements import in_sql
from replay.facts.risks.vocabulary import REPLACEABLE, harm_to
from replay.facts.risks.words import Words, tokens
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command
from replay.policy.severity import Confidence
from replay.prose.acts import Act

_CMDLET = regex(
    r"(?:Remove|Clear|Format|Stop|Restart|Invoke|Set|Disable|Unregister|Initialize|Publish)-[A-Za-z]+", re.IGNORECASE
)
_SWITCH = regex(r"/[a-zA-Z?](?::.{0,20})?")
_DELETERS = ("remove-item", "ri", "rm", "del", "erase", "rd", "rmdir")
_ALIASES = ("del", "erase", "rd", "ri", "clc", "iwr", "irm", "robocopy", "icacls")
_LISTERS = ("get-childitem", "gci", "dir", "ls", "get-item")
_NOT_PATHS = ("-erroraction", "-ea", "-exclude", "-filter", "-include", "-depth", "-value", "-encoding")
# What `Remove-` and `Clear-` take only from the running session, or what can be installed again.
_HARMLESS_NOUNS = REPLACEABLE | {"variable", "job", "host", "history", "event", "session", "drive", "type"}
_MACHINE = {
    **dict.fromkeys(
        ("format-volume", "clear-disk", "initialize-disk", "remove-partition"), "erases a disk or partition"
    ),
    **dict.fromkeys(("stop-computer", "restart-computer"), "stops or restarts the machine"),
    "clear-eventlog": "deletes system logs",
    "clear-recyclebin": "empties the recycle bin",
    "unregister-scheduledtask": "deletes a scheduled job",
}


def is_windows_command(command: Command) -> bool:
    if command.program in ("rm", "rmdir"):
        return any(word.lower() in ("/s", "-recurse", "-force", "-path") for word in command.argv)
    return is_windows_program(command.program)


def judge(context: CommandContext, words: Words) -> Iterator[Risk]:
    words = _plain(words.command)
    command, program = words.command, words.command.program.lower()
    if program in _DELETERS:
        yield from _delete(context, words)
    elif program in ("clear-content", "clc") or (program == "set-content" and words.has("/dev/null|-value=")):
        for target in _targets(words)[:1]:
            yield from files.loss(context, command, target, recursive=False, verb=files.Loss.EMPTIES)
    elif program in ("invoke-restmethod", "invoke-webrequest", "irm", "iwr"):
        yield from http.judge(context, words)
    elif program == "invoke-sqlcmd":
        yield from in_sql(";".join(words.values("-query")), shared=words.in_production)
    else:
        yield from _on_machine(context, words)


@lru_cache(maxsize=1024)
def is_windows_program(program: str) -> bool:
    return program.lower() in _ALIASES or _CMDLET.fullmatch(program) is not None


def _plain(command: Command) -> Words:
    """Parameters are not case-sensitive, and either slash will do in a path."""
    argv = tuple(word.lower() if word[:1] == "-" else word.replace("\\", "/") for word in command.argv)
    return Words(replace(command, argv=argv))


def _on_machine(context: CommandContext, words: Words) -> Iterator[Risk]:
    program, paths = words.command.program.lower(), _targets(words)
    verb, *nouns = tokens(words.command.program)
    if program in _MACHINE:
        yield Risk(Harm.SYSTEM, _MACHINE[program])
    elif program == "robocopy" and words.has("/mir|/purge") and not words.has("/l") and len(paths) > 1:
        yield from files.loss(context, words.command, paths[1], recursive=True, verb=files.Loss.OVERWRITES)
    elif program == "icacls" and words.has("/grant*") and words.has("everyone:*f*|everyone:*m*"):
        yield Risk(Harm.ACCESS, f"opens {paths[0]} for anyone to write", (paths[0],), act=Act.GRANT)
    elif program in ("set-mppreference", "set-netfirewallprofile") and words.has("-disable*=$true|-enabled=*false"):
        yield Risk(Harm.ACCESS, "disables the system's protections", act=Act.STOP)
    elif verb == "publish":
        yield Risk(Harm.RELEASE, "publishes a package")
    elif verb in ("remove", "clear") and _HARMLESS_NOUNS.isdisjoint(nouns):
        description = f"deletes resources with `{words.command.program}`"
        yield Risk(harm_to(nouns) or Harm.RESOURCES, description, tuple(paths[:2]), confidence=Confidence.MEDIUM)


def _delete(context: CommandContext, words: Words) -> Iterator[Risk]:
    targets = [target for target in _targets(words) if not target.lower().startswith(("$_", "env:"))]
    recursive, source, feeder = words.has("-rec*|-r|/s"), words, words.command.fed_by
    while feeder and feeder.program.lower() not in _LISTERS:
        feeder = feeder.fed_by
    if feeder and not targets:
        source, recursive = _plain(feeder), True
        targets = _targets(source) or ["."]
    for target in targets:
        for path in [f"{target}/{pattern}" for pattern in source.values("-filter|-include")] or [target]:
            yield from files.loss(context, words.command, path, recursive=recursive)


def _targets(words: Words) -> list[str]:
    """In `-Include bin,obj` the second name has no flag of its own, and is no more a path than the first."""
    targets, flag = [], ""
    for word in words.operands:
        flag = word.flag or (flag if flag in ("-include", "-exclude") else "")
        if flag not in _NOT_PATHS and not _SWITCH.fullmatch(word.text):
            targets.append(word.text)
    return targets
