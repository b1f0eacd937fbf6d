"""What a command line does, in short."""

from replay.parsers.file_ops import Copy, Delete, Read, Restore
from replay.parsers.paths import relative
from replay.parsers.shell import analyse

CWD, HOME = "/home/dev/shop", "/home/dev"


def script(text):
    return analyse(text, CWD, HOME)


def lines(text):
    return [" ".join(command.argv) for command in script(text).commands]


def effects(text):
    """As in "read a, write b, delete c, opaque"."""
    found = script(text)
    parts = []
    for op in found.ops:
        verb = {Read: "read", Delete: "delete", Restore: "restore"}.get(type(op), "write")
        if isinstance(op, Copy):
            verb = f"{'move' if op.move else 'copy'} {relative(op.source, CWD)} to"
        parts.append(f"{verb} {relative(op.path, CWD)}")
    return ", ".join(parts + ["opaque"] * found.opaque)
