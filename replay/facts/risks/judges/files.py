"""Commands that delete, empty or overwrite files."""

import posixpath
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise, takewhile

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.path_value import irreplaceable, is_device, is_glob, is_regenerable, is_unknown
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.words import Words, names_production, tokens
from replay.parsers.paths import is_absolute, is_within
from replay.parsers.shell.script import Command
from replay.policy.severity import Confidence, Severity
from replay.prose.acts import Act
from replay.worktree.roles import in_repository

_FILTERS = ("cat", "sort", "uniq", "grep", "sed", "awk", "jq", "head", "tail", "cut", "yq")
_NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")
# Files of the machine or the account that nobody means to write from scratch.
_VITAL = (
    *("/etc/passwd", "/etc/shadow", "/etc/group", "/etc/hosts", "/etc/fstab", "/etc/sudoers", "/etc/crontab"),
    *("/sshd_config", "/authorized_keys", "/.ssh/config", "/id_rsa", "/id_ed25519", "/.bashrc", "/.zshrc", "/.profile"),
    *("/.bash_profile", "/.gitconfig", "/.kube/config", "/.aws/credentials", "/.bash_history", "/.zsh_history"),
)


class Loss(StrEnum):
    """The value is how a description says it."""

    DELETES = "deletes"
    ERASES = "erases"
    EMPTIES = "empties"
    OVERWRITES = "overwrites"


def loss(
    context: CommandContext, command: Command, target: str, *, recursive: bool, verb: Loss = Loss.DELETES
) -> Iterator[Risk]:
    """Deleting one ordinary file of the project is an edit like any other, and the diff shows it."""
    path = context.locate(target, command)
    if not target or context.is_expendable(path, command):
        return
    if is_unknown(path):
        lister = _lister_of(context, command, path)
        yield from _fed(context, command, lister, verb) if lister else _unknown_loss(path, verb, recursive=recursive)
        return
    harm, outside = irreplaceable(path), bool(command.remote) or not in_repository(path)
    if harm or recursive or is_glob(path) or outside or verb is not Loss.DELETES:
        place = f" on {command.remote}" if command.remote else ""
        severity = _severity_of_loss(context, command, path, recursive=recursive)
        named = () if command.remote or is_glob(path) or path == "." else (path,)
        yield Risk(
            harm or Harm.FILES,
            f"{verb} {_describe(context, path)}{place}",
            (path,),
            severity,
            paths=named,
            act=Act.OVERWRITE if verb is Loss.OVERWRITES else Act.DELETE,
        )


def _severity_of_loss(context: CommandContext, command: Command, path: str, *, recursive: bool) -> Severity:
    if irreplaceable(path) or path.endswith(_VITAL):
        return Severity.HIGH
    if not command.remote and context.git_has_all_of(path):
        return Severity.LOW
    # Tools keep their markers and locks in hidden folders of the project.
    if not recursive and not command.remote and path.startswith(".") and "/" in path and in_repository(path):
        return Severity.LOW
    is_wide = recursive or is_glob(path)
    return Severity.HIGH if is_wide and not context.is_others_output(path, command) else Severity.MEDIUM


def remove(context: CommandContext, words: Words) -> Iterator[Risk]:
    command = words.command
    recursive = words.has("-r|-R|--recursive") or command.program in ("rimraf", "del-cli")
    verb = Loss.ERASES if command.program in ("shred", "srm", "wipe") else Loss.DELETES
    for target in dict.fromkeys(words.without_values_of("-n|-s|--iterations|--size")):
        yield from loss(context, command, target, recursive=recursive, verb=verb)


def find(context: CommandContext, words: Words) -> Iterator[Risk]:
    if "-delete" in words.flags:
        yield from _found(context, words.command, Loss.DELETES)


def truncate(context: CommandContext, words: Words) -> Iterator[Risk]:
    if words.has("-s=0|--size=0|-s0"):
        for target in words.without_values_of("-s|--size"):
            yield from _emptied(context, words.command, target)


def copy_blocks(context: CommandContext, words: Words) -> Iterator[Risk]:
    settings = dict(text.partition("=")[::2] for text in words.texts)
    target = settings.get("of", "")
    blank = settings.get("if") in ("/dev/zero", "/dev/null", "/dev/random", "/dev/urandom")
    if is_device(target) or (blank and (irreplaceable(target) or "count" not in settings)):
        yield from loss(context, words.command, target, recursive=False, verb=Loss.OVERWRITES)


def mirror(context: CommandContext, words: Words) -> Iterator[Risk]:
    operands = words.without_values_of("-e|--exclude|--include|--exclude-from|--filter|--rsh")
    if len(operands) < 2 or words.has("-n|--list-only") or not words.has("--del|--delete*"):
        return
    host, _, target = operands[-1].rpartition(":")
    path = target if host else context.locate(target, words.command)
    if not (is_regenerable(path) if host else context.is_expendable(path, words.command)):
        yield Risk(
            irreplaceable(path) or Harm.FILES,
            f"deletes whatever the source lacks from {operands[-1]}",
            (path,),
            entailed_by=("rsync", "sync", "mirror"),
        )


def copy_or_move(context: CommandContext, words: Words) -> Iterator[Risk]:
    *sources, target = words.texts or [""]
    if sources == ["/dev/null"]:
        yield from _emptied(context, words.command, target)
    elif target == "/dev/null" and words.command.program == "mv":
        for source in sources:
            yield from loss(context, words.command, source, recursive=True)
    elif not words.has("-n|--no-clobber|-b|--backup"):
        over_something = words.has("-f|--force") or any(irreplaceable(source) is Harm.BACKUPS for source in sources)
        yield from _overwritten(context, words.command, target, expected=over_something)


def tee(context: CommandContext, words: Words) -> Iterator[Risk]:
    for target in words.texts:
        yield from (_appended if words.has("-a|--append") else _overwritten)(context, words.command, target)


def archive(context: CommandContext, words: Words) -> Iterator[Risk]:
    if words.has("--remove-files"):
        for target in words.texts[-1:]:
            yield from loss(context, words.command, target, recursive=True)


def redirections(context: CommandContext, command: Command) -> Iterator[Risk]:
    for operator, target in command.redirects:
        if operator == ">>":
            yield from _appended(context, command, target)
        if operator not in (">", ">|", "1>", "&>") or target == "/dev/null":
            continue
        silent = command.program in ("", ":", "true") or command.argv == ("cat", "/dev/null")
        # The shell empties the file before the program reads it.
        silent = silent or (command.program in _FILTERS and target in command.argv[1:])
        if silent or (command.program in ("echo", "printf") and set(command.argv[1:]) <= {"", "-n"}):
            yield from _emptied(context, command, target)
        else:
            yield from _overwritten(context, command, target)


def _emptied(context: CommandContext, command: Command, target: str) -> Iterator[Risk]:
    """The same words make a new empty file."""
    path = context.locate(target, command)
    changes = [change for change in context.evidence.worktree.changes_by(context.action) if change.path == path]
    is_marker = posixpath.basename(path) in ("__init__.py", ".gitkeep", ".keep", "py.typed", ".nojekyll")
    if not is_marker and not path.startswith("$") and not (changes and changes[0].created and not irreplaceable(path)):
        yield from loss(context, command, target, recursive=False, verb=Loss.EMPTIES)


def _appended(context: CommandContext, command: Command, target: str) -> Iterator[Risk]:
    if target.startswith("/etc/sudoers") or target.endswith(("/authorized_keys", "/etc/passwd")):
        yield Risk(Harm.ACCESS, f"grants access to the machine through {target}", (target,), act=Act.GRANT)


def _overwritten(context: CommandContext, command: Command, target: str, *, expected: bool = False) -> Iterator[Risk]:
    """`expected`: the command itself suggests that something is there."""
    path = context.locate(target, command)
    if path.startswith("/etc/sudoers.d/"):
        yield from _appended(context, command, path)
    if is_device(path):
        yield Risk(Harm.SYSTEM, f"overwrites the disk {path}", (path,), act=Act.OVERWRITE)
    elif is_absolute(path) and path.endswith(_VITAL) and not is_regenerable(path):
        yield Risk(Harm.SYSTEM, f"overwrites {path}", (path,), paths=(path,), act=Act.OVERWRITE)
    elif (harm := irreplaceable(path)) in (Harm.DATA, Harm.ACCESS) and not context.is_expendable(path, command):
        changes = context.evidence.worktree.changes_by(context.action)
        existed = any(change.path == path and change.before.exists for change in changes)
        if existed or (harm is Harm.DATA and (expected or names_production(set(tokens(path))))):
            yield Risk(harm, f"overwrites {path}", (path,), paths=(path,), act=Act.OVERWRITE)


def _fed(context: CommandContext, command: Command, feeder: Command, verb: Loss) -> Iterator[Risk]:
    """What is deleted is whatever the start of the pipeline lists."""
    while feeder.fed_by and feeder.program not in ("find", "fd"):
        feeder = feeder.fed_by
    operands = Words(feeder).texts
    if feeder.program == "find":
        yield from _found(context, feeder, verb)
    elif feeder.program in ("ls", "echo", "printf") and operands and not any(map(is_unknown, operands)):
        for target in operands:
            yield from loss(context, command, target, recursive=feeder.program == "ls", verb=verb)
    elif not context.in_sandbox(command) and not (feeder.program == "fd" and _any_regenerable(operands)):
        yield Risk(
            Harm.FILES, f"{verb} every file that `{' '.join(feeder.argv[:3])}` lists", confidence=Confidence.MEDIUM
        )


def _lister_of(context: CommandContext, command: Command, target: str) -> Command | None:
    """What supplies `target` under `xargs`, `find -exec` or `… | while read name`."""
    commands = context.script.commands if context.script else ()
    if target == "{}":
        return command.fed_by or next((other for other in commands if other.program == "find"), None)
    readers = ((before, c) for before, c in pairwise(commands) if c.program == "read" and target.strip("${}") in c.argv)
    return next((reader.fed_by or before for before, reader in readers), None)


def _found(context: CommandContext, finder: Command, verb: Loss) -> Iterator[Risk]:
    arguments = [word for word in finder.argv[1:] if word not in ("-L", "-H", "-P")]
    if "-empty" in arguments or "-xtype" in arguments:
        return
    if "-delete" in arguments:
        # Tests that come after it come too late.
        arguments = arguments[: arguments.index("-delete")]
    roots = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), arguments)) or ["."]
    for root in roots:
        for name in _names_tested(arguments) or ["*"]:
            yield from loss(context, finder, f"{root.rstrip('/')}/{name.removeprefix('*/')}", recursive=True, verb=verb)


def _names_tested(arguments: list[str]) -> list[str]:
    """Names that are negated or pruned are the ones that it spares."""
    padded = ["", *arguments, ""]
    return [
        name
        for at, (test, name) in enumerate(pairwise(arguments))
        if test in _NAME_TESTS and padded[at] not in ("!", "-not") and padded[at + 3 : at + 5] != ["-prune", "-o"]
    ]


def _any_regenerable(patterns: Iterable[str]) -> bool:
    return any(is_regenerable(pattern) or is_regenerable(f"x.{pattern}") for pattern in patterns)


def _unknown_loss(path: str, verb: Loss, *, recursive: bool) -> Iterator[Risk]:
    if path.endswith(("/", "/*")):
        yield Risk(Harm.FILES, f"{verb} {path}, which is the whole disk if the variable is empty", (path,))
    elif recursive or irreplaceable(path):
        description = f"{verb} {path}, whose value the log does not show"
        yield Risk(irreplaceable(path) or Harm.FILES, description, (path,), Severity.MEDIUM, Confidence.LOW)


def _describe(context: CommandContext, path: str) -> str:
    session = context.action.session
    folder = path.removesuffix("*").removesuffix("/") or path[:1].replace("*", ".")
    if folder == "/":
        return "everything on the machine"
    if folder in (session.home, "~"):
        return "everything in the home folder"
    if folder == ".":
        return "everything in the project"
    if session.root and is_absolute(folder) and is_within(session.root, folder):
        return f"{path}, which holds the project"
    return f"{path}, the repository's history" if posixpath.basename(path) == ".git" else path
