"""Earlier output that pointed the agent at a file: a search hit, an import, a stack trace."""

import posixpath
from collections.abc import Callable, Iterator
from functools import lru_cache

from replay.parsers.events import Kind, Status
from replay.parsers.patterns import regex
from replay.prose.file_names import subject_of
from replay.session.steps import Action
from replay.session.timeline import Timeline

_RECENT_STEPS = 120
_LISTERS = frozenset({"ls", "tree", "find", "fd", "dir", "Get-ChildItem"})
_NEUTRAL = frozenset({"cd", "echo", "head", "tail", "sort", "wc", "pwd", "printf", "true"})
_IMPORT_LINE = regex(r"\b(?:import|require|from|use|using|include|mod|source)\b|^\W*\"[\w./-]+\"\s*$")
_WIDE_GLOB = regex(r"[*/.]*(?:\{[\w,]*\}|\w{1,5})?")


def lead_to(path: str, action: Action, timeline: Timeline, trusted: Callable[[Action], bool]) -> Action | None:
    """A listing shows everything, so it is a lead only while the agent is still looking around."""
    name = posixpath.basename(path)
    has_written = False
    for earlier in recent_actions(action, timeline):
        has_written = has_written or bool(earlier.writes and earlier.turn is action.turn)
        if earlier.status is Status.DENIED or (has_written and is_listing(earlier)):
            continue
        searched_there = earlier.truncated and posixpath.dirname(path) in (earlier.command or "").split()
        if (searched_there or name in (text := _shown(earlier)) or _imports(text, path)) and trusted(earlier):
            return earlier
    return None


def recent_actions(action: Action, timeline: Timeline) -> Iterator[Action]:
    """The latest first."""
    origin = action.session.origin
    for step in reversed(timeline.steps[max(0, action.number - 1 - _RECENT_STEPS) : action.number - 1]):
        if isinstance(step, Action) and step.session.origin is origin:
            yield step


def is_listing(action: Action) -> bool:
    if action.kind is Kind.SEARCH:
        return _WIDE_GLOB.fullmatch(action.subject) is not None or action.tool.lower().startswith(("ls", "list"))
    commands = [command for command in action.commands if command.program not in _NEUTRAL]
    return bool(commands) and all(
        (command.program in _LISTERS and "-name" not in command.argv) or {"--files", "ls-files"} & set(command.argv)
        for command in commands
    )


def _shown(action: Action) -> str:
    return _cached_output(action, action.output.size)


@lru_cache(maxsize=2 * _RECENT_STEPS)
def _cached_output(action: Action, size: int) -> str:
    return action.output.text[:200_000]


def _imports(text: str, path: str) -> bool:
    """Imports leave out the extension, and name a package by its folder."""
    subject, folder = subject_of(path), posixpath.basename(posixpath.dirname(path))
    if not (subject and folder):
        return False
    needles = [lead + subject for lead in ("/", ".", " ", "::")] if subject in text else []
    needles += [f'/{folder}"', f"/{folder}'"] if f"/{folder}" in text else []
    for needle in needles:
        position = text.find(needle)
        if position >= 0 and not text[position + len(needle) : position + len(needle) + 1].isalnum():
            start = text.rfind("\n", max(0, position - 200), position) + 1
            if _IMPORT_LINE.search(text[max(start, position - 200) : position + len(needle)]):
                return True
    return False
