"""Programs that copy, move, remove and create files."""

import posixpath

from replay.parsers.file_ops import Runs
from replay.parsers.shell.argv import Options, Unknown, like
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import Stream

_COPY_VALUED = "-t --target-directory -S --suffix -m --mode -o --owner -g --group"


def remove(call: Invocation) -> None:
    options = Options(call.arguments, "-n -s" if call.command.program == "shred" else "")
    call.does(Purpose.FILES, quietly=not options.has("-v"))
    for word in options.operands:
        if call.command.program == "shred" and not options.has("-u --remove"):
            call.write(word)
        else:
            call.delete(
                word, recursive=options.has("-r -R --recursive") or call.command.program not in ("rm", "unlink")
            )


def copy(call: Invocation) -> None:
    options = Options(call.arguments, _COPY_VALUED)
    call.does(Purpose.FILES, quietly=not options.has("-v"))
    if call.command.program == "install" and options.has("-d"):
        return
    runs = call.shell.runs
    if options.has("-n --no-clobber -u --update -i"):
        call.shell.runs = Runs.MAYBE
    for source, target in destinations(options, call.shell.home):
        call.copy(source, target, move=call.command.program == "mv")
    call.shell.runs = runs


def destinations(options: Options, home: str) -> list[tuple[str, str]]:
    """Each source of a `cp`, `mv` or `ln`, with where it lands."""
    folder = options.value("-t --target-directory")
    sources = options.operands if folder else options.operands[:-1]
    if not sources:
        return [(word, Unknown(word)) for word in options.operands if isinstance(word, Unknown)]
    target = folder or options.operands[-1]
    into = folder or len(sources) > 1 or target.endswith("/") or posixpath.basename(target) in (".", "..")
    into = into or target in ("/tmp", "/var/tmp", home)
    if not (into or (isinstance(sources[0], Unknown) and "*" in sources[0])) or options.has("-T"):
        return [(sources[0], target)]
    return [(word, like(f"{target}/{posixpath.basename(word.rstrip('/'))}", target, word)) for word in sources]


def _link(call: Invocation) -> None:
    call.does(Purpose.FILES, quietly=True)
    options = Options(call.arguments, _COPY_VALUED)
    if len(options.operands) == 1:
        options.operands.append(".")
    for _, target in destinations(options, call.shell.home):
        call.write(target)


def _touch(call: Invocation) -> None:
    call.does(Purpose.FILES, quietly=True)
    for word in Options(call.arguments, "-d -t -r --date --reference").operands:
        call.write(word, "", append=True)


def _truncate(call: Invocation) -> None:
    call.does(Purpose.FILES, quietly=True)
    options = Options(call.arguments, "-s --size -r --reference")
    for word in options.operands:
        call.write(word, "" if options.value("-s --size") == "0" else None)


def _tee(call: Invocation) -> None:
    options = Options(call.arguments)
    call.does(Purpose.FILES if options.operands else Purpose.LOOK)
    call.stdout = call.stdin or Stream()
    for word in options.operands:
        call.save(word, call.stdout, append=options.has("-a --append"))


def _dd(call: Invocation) -> None:
    targets = [like(word[3:], word) for word in call.arguments if word.startswith("of=")]
    call.does(Purpose.FILES if targets else Purpose.LOOK)
    for word in targets:
        call.write(word)


def _metadata(call: Invocation) -> None:
    call.does(Purpose.FILES, quietly=call.command.program != "mktemp")


HANDLERS: dict[str, Handler] = {
    "rm rmdir unlink shred trash trash-put rimraf del-cli": remove,
    "cp mv install": copy,
    "ln": _link,
    "touch": _touch,
    "truncate": _truncate,
    "tee sponge": _tee,
    "dd": _dd,
    "mkdir mktemp mkfifo chmod chown chgrp chattr setfacl xattr": _metadata,
}
