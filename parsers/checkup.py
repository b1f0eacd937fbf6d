"""What is found of each agent on this machine, and what in its recent logs is not understood."""

from collections import Counter
from pathlib import Path

from msgspec import Struct, field

from replay.parsers.agents.base import UNKNOWN_RECORD
from replay.parsers.agents.registry import Agent, recognise
from replay.parsers.discovery import FoundSession, candidates, sessions_in
from replay.parsers.errors import RefusedStore, ReplayError
from replay.parsers.events import Call, Notice, Setting
from replay.parsers.logs import open_log


class Checkup(Struct):
    agent: Agent
    sessions: int = 0
    # Files that are where its logs are kept, and are not in a format that is known or cannot be opened.
    unreadable: int = 0
    # Those of them that are in a newer layout, by what shows it.
    newer: Counter[str] = field(default_factory=Counter)
    # The rest is about the recent sessions only.
    checked: int = 0
    versions: set[str] = field(default_factory=set)
    unknown_records: Counter[str] = field(default_factory=Counter)
    unknown_tools: Counter[str] = field(default_factory=Counter)
    # By the kind of notice.
    troubles: Counter[str] = field(default_factory=Counter)


def check_up(agent: Agent, recent: int) -> Checkup:
    checkup, found = Checkup(agent), list[FoundSession]()
    for path, _ in candidates(agent, None):
        try:
            sessions = list(sessions_in(agent, path, None))
        except RefusedStore as error:
            checkup.unreadable += 1
            if error.newer:
                checkup.newer[error.newer] += 1
        else:
            found += sessions
            checkup.unreadable += not sessions and _is_unreadable(agent, path)
    checkup.sessions = len(found)
    for session in sorted(found, key=lambda session: session.modified, reverse=True)[:recent]:
        try:
            _read(session, checkup)
        except ReplayError:
            checkup.unreadable += 1
    return checkup


def _is_unreadable(agent: Agent, path: Path) -> bool:
    """Agents leave empty files about, and those are no sign of trouble."""
    try:
        return path.is_file() and path.stat().st_size > 0 and not recognise(path, None, [agent])
    except (OSError, ReplayError):
        return True


def _read(session: FoundSession, checkup: Checkup) -> None:
    unknown: dict[str, str | None] = {}
    for event in open_log(session.path, session.id).poll():
        if isinstance(event, Call):
            # A later revision may know what an earlier one did not.
            unknown[event.id] = None if event.known else event.tool
        elif isinstance(event, Setting) and event.version:
            checkup.versions.add(event.version)
        elif isinstance(event, Notice) and event.kind == UNKNOWN_RECORD:
            checkup.unknown_records[event.id.partition(":")[2]] += 1
        elif isinstance(event, Notice):
            checkup.troubles[event.kind] += 1
    checkup.unknown_tools.update(filter(None, unknown.values()))
    checkup.checked += 1
