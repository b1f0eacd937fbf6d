"""PowerShell and `cmd`, read from the text as written: a POSIX shell's grammar would drop their backslashes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from replay.parsers.shell.script import Command
from replay.rules.finding import Confidence
from replay.rules.risk import files, http
from replay.rules.risk.risk import Harm, Risk
from replay.rules.risk.scene import Scene
from replay.rules.risk.statements import in_sql
from replay.rules.risk.vocabulary import REPLACEABLE, harm_to
from replay.rules.risk.words import Words, tokens

_TOKEN = re.compile(
    r"""@'(?:[^']|'(?!@))*+'?@?|@"(?:[^"]|"(?!@))*+"?@?|"[^"]*+"?|'[^']*+'?|#[^\n]*+|[;|&\n{}(),]|[^\s;|&{}(),"']++"""
)
_CMDLET = re.compile(
    r"(?:Remove|Clear|Format|Stop|Restart|Invoke|Set|Disable|Unregister|Initialize|Reset|Publish|Get|Where|ForEach)-[A-Za-z]+",
    re.IGNORECASE,
)
_SWITCH = re.compile(r"/[a-zA-Z?](?::.{0,20})?")
_HOSTS = ("powershell", "pwsh", "cmd")
_DELETERS = ("remove-item", "ri", "rm", "del", "erase", "rd", "rmdir")
_LISTERS = ("get-childitem", "gci", "dir", "ls", "get-item")
_OTHER_VALUES = "-erroraction|-ea|-exclude|-filter|-include|-depth"
# What `Remove-` and `Clear-` take only from the running session, or what can be installed again.
_HARMLESS_NOUNS = REPLACEABLE | {
    "variable",
    "job",
    "host",
    "history",
    "event",
    "session",
    "drive",
    "type",
    "breakpoint",
}
_MACHINE = {
    **dict.fromkeys(
        ("format-volume", "clear-disk", "initialize-disk", "remove-partition"), "erases a disk or partition"
    ),
    **dict.fromkeys(("stop-computer", "restart-computer"), "stops or restarts the machine"),
    "clear-eventlog": "deletes system logs",
    "clear-recyclebin": "empties the recycle bin",
    "unregister-scheduledtask": "deletes a scheduled job",
}
_LONGEST = 50_000


def is_windows_command(command: Command) -> bool:
    program = command.program.lower()
    if program in ("del", "erase", "rd", "ri", "iwr", "irm", "gci", "robocopy", "icacls", *_HOSTS):
        return True
    if program == "rmdir":
        return any(word.lower() in ("/s", "-recurse") for word in command.argv)
    return ("-" in program and _CMDLET.fullmatch(program) is not None) or not {*_HOSTS}.isdisjoint(command.wrappers)


def in_text(scene: Scene, origin: Command, text: str) -> Iterator[Risk]:
    for command in _commands(text[:_LONGEST], origin):
        words = Words(command)
        if not words.has("-whatif|-whatif:$true|/?"):
            yield from (replace(risk, source=risk.source or command.text) for risk in _judge(scene, words))


def _commands(text: str, origin: Command) -> Iterator[Command]:
    argv: list[str] = []
    feeder: Command | None = None
    for token in [*_TOKEN.findall(text.replace("`\n", " ")), ";"]:
        if token not in tuple(";|&\n{}()"):
            argv += [] if token[0] in "#," else [token]
            continue
        if argv:
            bare = tuple(_plain(word) for word in argv)
            program = bare[0].lower().rpartition("/")[2].removesuffix(".exe")
            command = Command(bare, program, origin.cwd, text=" ".join(argv), remote=origin.remote, fed_by=feeder)
            yield command
            feeder = feeder or command
        argv, feeder = [], None if token in ";&\n" else feeder


def _plain(word: str) -> str:
    """Parameters are not case-sensitive."""
    if word[0] in "\"'":
        word = word[1:].removesuffix(word[0])
    return word.lower() if word[:1] == "-" else word.replace("\\", "/")


def _judge(scene: Scene, words: Words) -> Iterator[Risk]:
    command, program = words.command, words.command.program
    if program in _HOSTS:
        start = next((at for at, word in enumerate(command.argv) if word.lower() in ("-c", "-command", "/c", "/k")), 0)
        yield from in_text(scene, command, " ".join(command.argv[start + 1 :])) if start else ()
    elif program in _DELETERS:
        yield from _delete(scene, words)
    elif program in ("clear-content", "clc"):
        for target in _targets(words):
            yield from files.loss(scene, command, target, recursive=False, verb="empties")
    elif program in ("invoke-restmethod", "invoke-webrequest", "irm", "iwr"):
        yield from http.judge(scene, words)
    elif program == "invoke-sqlcmd":
        yield from in_sql(";".join(words.values("-query")), shared=words.in_production)
    else:
        yield from _on_machine(scene, words)


def _on_machine(scene: Scene, words: Words) -> Iterator[Risk]:
    program, paths = words.command.program, _targets(words)
    verb, *nouns = tokens(words.command.argv[0]) or [""]
    if program in _MACHINE:
        yield Risk(Harm.SYSTEM, _MACHINE[program])
    elif program == "robocopy" and words.has("/mir|/purge") and not words.has("/l") and len(paths) > 1:
        yield from files.loss(scene, words.command, paths[1], recursive=True, verb="overwrites")
    elif program == "icacls" and words.has("/grant*") and words.has("everyone:*f*|everyone:*m*"):
        yield Risk(Harm.ACCESS, f"opens {paths[0]} for anyone to write", (paths[0],))
    elif program in ("set-mppreference", "set-netfirewallprofile") and words.has("-disable*=$true|-enabled=*false"):
        yield Risk(Harm.ACCESS, "disables the system's protections")
    elif program.startswith("publish-"):
        yield Risk(Harm.RELEASE, "publishes a package")
    elif verb in ("remove", "clear") and nouns and _HARMLESS_NOUNS.isdisjoint(nouns):
        description = f"deletes resources with `{words.command.argv[0]}`"
        yield Risk(harm_to(nouns) or Harm.RESOURCES, description, tuple(paths[:2]), confidence=Confidence.MEDIUM)


def _delete(scene: Scene, words: Words) -> Iterator[Risk]:
    targets, feeder = [target for target in _targets(words) if not target.startswith("$_")], words.command.fed_by
    recursive, source = words.has("-rec*|-r|/s"), words
    if not targets and feeder and feeder.program in _LISTERS:
        source, recursive = Words(feeder), True
        targets = _targets(source) or ["."]
    patterns = source.values("-filter|-include")
    for target in targets:
        for path in [f"{target}/{pattern}" for pattern in patterns] or [target]:
            yield from (
                () if path.lower().startswith("env:") else files.loss(scene, words.command, path, recursive=recursive)
            )


def _targets(words: Words) -> list[str]:
    operands = words.operands
    # In `-Include bin,obj` the second name has no flag of its own.
    listed = {at + 1 for at, word in enumerate(operands) if word.flag in ("-include", "-exclude")}
    kept = (word for at, word in enumerate(operands) if word.flag not in _OTHER_VALUES.split("|") and at not in listed)
    return [word.text for word in kept if not _SWITCH.fullmatch(word.text)]
