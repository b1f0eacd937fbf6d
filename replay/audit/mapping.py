"""Finds the folder in a log that stands for the top of the repository under review."""

import posixpath
from collections.abc import Collection, Iterable

from replay.parsers import paths
from replay.parsers.events import Call, Event


def repository_root(cwd: str, worktrees: Collection[str], tracked: Collection[str], opening: Iterable[Event]) -> str:
    """`cwd` itself, unless the session began in a subfolder: then its first calls name files that only fit that way."""
    if local := [top for top in worktrees if paths.is_within(cwd, top)]:
        return max(local, key=len)
    named = {paths.resolve(path, cwd) for event in opening if isinstance(event, Call) for path in _mentions(event)}
    candidates = [cwd]
    while (parent := posixpath.dirname(candidates[-1])) not in ("", "/", candidates[-1]):
        candidates.append(parent)
    return max(candidates, key=lambda root: sum(paths.relative(path, root) in tracked for path in named))


def _mentions(call: Call) -> list[str]:
    words = [word.strip("'\"") for word in (call.command or "")[:500].split()]
    return [op.path for op in call.ops] + [word for word in words if "." in word]
