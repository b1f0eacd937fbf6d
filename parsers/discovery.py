"""Find the sessions that agents have logged on this machine."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from replay.parsers import paths
from replay.parsers.agents.base import Agent, Translator
from replay.parsers.agents.registry import agents, recognise
from replay.parsers.errors import ReplayError
from replay.parsers.events import Call, Message, Notice, Prompt

# How far into a log to look for its task.
_HEAD_RECORDS = 500


class FoundSession(NamedTuple):
    agent: str
    id: str
    path: Path
    cwd: str
    branch: str
    # Seconds since the epoch.
    started: float | None
    modified: float
    # The first prompt.
    task: str


def places() -> dict[str, list[Path]]:
    """The folders in which each agent's logs are looked for, by the agent's name."""
    return {agent.name: agent.places() for agent in agents()}


def discover(folders: Sequence[str] | None = None) -> list[FoundSession]:
    """Main sessions that started at or under one of `folders`, or all of them. The last to be written is first."""
    roots = None if folders is None else [paths.resolve(folder, "") for folder in folders]
    found = (_describe(agent, path, roots) for agent in agents() for path in _candidates(agent))
    return sorted(filter(None, found), key=lambda session: (session.modified, session.id), reverse=True)


def _candidates(agent: Agent) -> Iterator[Path]:
    for place in agent.places():
        for pattern in agent.patterns:
            yield from place.glob(pattern)


def _describe(agent: Agent, path: Path, roots: list[str] | None) -> FoundSession | None:
    try:
        recognised = recognise(path, None, [agent])
        return _read_head(agent, recognised[1], roots) if recognised else None
    except (OSError, ReplayError):
        # One unreadable file must not hide the rest; opening it by name says what is wrong.
        return None


def _read_head(agent: Agent, translator: Translator, roots: list[str] | None) -> FoundSession | None:
    cwd, started, task, has_steps = "", None, "", False
    for record in islice(translator.source.read(final=True), _HEAD_RECORDS):
        if isinstance(record, Notice):
            continue
        translator.records_read += 1
        started = started or translator.time(record[0])
        events = list(translator.translate(record[0]))
        cwd = cwd or translator.facts.get("cwd", "")
        if translator.is_subagent or (cwd and not _is_under(cwd, roots)):
            return None
        has_steps = has_steps or any(isinstance(event, Prompt | Message | Call) for event in events)
        if task := next((event.text for event in events if isinstance(event, Prompt) and not event.thread), ""):
            break
    if not has_steps or not _is_under(cwd, roots):
        return None
    path, facts = translator.source.path, translator.facts
    session_id = facts.get("session_id", path.stem)
    return FoundSession(agent.name, session_id, path, cwd, facts.get("branch", ""), started, path.stat().st_mtime, task)


def _is_under(cwd: str, roots: list[str] | None) -> bool:
    return roots is None or any(paths.is_within(paths.resolve(cwd, ""), root) for root in roots)
