"""`replay doctor`: which agents' logs are found, and what in them is not understood.

The output is meant for bug reports, so it holds only counts, versions, and names that look like identifiers.
"""

import argparse
import os
import platform
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from replay.parsers.agents.registry import AGENTS
from replay.parsers.checkup import Checkup, check_up
from replay.parsers.patterns import regex
from replay.text.masking import Masker
from replay.text.release import release
from replay.text.wording import count_of

_IDENTIFIER = regex(r"\(none\)|[A-Za-z0-9][\w.-]{0,47}(?:/[\w-]{1,40})?", re.ASCII)
_NAMES_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--recent", type=int, default=10, metavar="N", help="sessions to read per agent (default: 10)")


def run(arguments: argparse.Namespace) -> int:
    print(f"replay {release()}, Python {platform.python_version()}, {platform.system()}")
    checkups = [check_up(agent, max(arguments.recent, 0)) for agent in AGENTS]
    for checkup in checkups:
        if checkup.sessions or checkup.unreadable:
            print(f"\n{checkup.agent.title}: {count_of(checkup.sessions, 'session')}")
            print(*(f"  {label:17}{value}" for label, value in _details(checkup) if value), sep="\n")
    if absent := [checkup for checkup in checkups if not (checkup.sessions or checkup.unreadable)]:
        print("\nNo sessions found:")
        print(*(f"  {checkup.agent.title:17}{_places(checkup)}" for checkup in absent), sep="\n")
    print("\nThis holds no prompts, commands, file names or session ids, so it can go into a bug report.")
    return 0


def _details(checkup: Checkup) -> Iterator[tuple[str, str]]:
    yield "looked in", _places(checkup)
    yield "versions", ", ".join(sorted(_safe(checkup.versions)))
    yield "unreadable", count_of(checkup.unreadable, "file") if checkup.unreadable else ""
    yield "newer layout", f"{', '.join(sorted(checkup.newer))}. Upgrade replay." if checkup.newer else ""
    problems = {"unknown records": checkup.unknown_records, "unknown tools": checkup.unknown_tools}
    if checkup.checked:
        verdict = "" if any(problems.values()) else ": every record type and tool is known"
        yield "read", f"the latest {count_of(checkup.checked, 'session')}{verdict}"
    for label, names in (problems | {"notices": checkup.troubles}).items():
        counts = Counter(_safe(names.elements())).most_common(_NAMES_SHOWN)
        yield label, ", ".join(f"{name} ({count})" for name, count in counts)


def _safe(names: Iterable[str]) -> Iterator[str]:
    masker = Masker()
    return (name if _IDENTIFIER.fullmatch(name) and masker.mask(name) == name else "[withheld]" for name in names)


def _places(checkup: Checkup) -> str:
    agent = checkup.agent
    places = dict.fromkeys([*agent.places(), *agent.configured(Path.cwd())])
    return ", ".join([*map(_anonymous, places), *(f"./{pattern}" for pattern in agent.in_project)])


def _anonymous(place: Path) -> str:
    """By the variable that leads there, or else from the home folder: a full path can name a person or a client."""
    settings = {
        Path(value).expanduser(): f"${name}" for name, value in sorted(os.environ.items()) if _is_place(name, value)
    }
    for folder in (place, *place.parents):
        if name := "~" if folder == Path.home() else settings.get(folder):
            return (name / place.relative_to(folder)).as_posix()
    return f"…/{place.name}"


def _is_place(name: str, value: str) -> bool:
    return name.endswith(("_HOME", "_DIR", "_DB")) and (value.startswith("~/") or Path(value).is_absolute())
