"""Find the sessions that agents have logged on this machine."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from replay.parsers import paths
from replay.parsers.agents.base import Translator
from replay.parsers.agents.registry import AGENTS, Agent, recognise
from replay.parsers.errors import RefusedStore, ReplayError
from replay.parsers.events import Call, Event, Message, Notice, Prompt
from replay.parsers.titles import PROMPTS_CONSIDERED, first_request, is_request, title_of

# How far into a log to look for its task, and for where it ran.
_HEAD_RECORDS = 500
_TELLING_CALLS = 12


class FoundSession(NamedTuple):
    agent: str
    id: str
    path: Path
    cwd: str
    branch: str
    # Seconds since the epoch.
    started: float | None
    modified: float
    # Its title.
    task: str


class Refusal(NamedTuple):
    """A log or a database that was found and not read."""

    message: str
    modified: float


# Stands between a file and the reading of its sessions, so that a cache can answer instead.
Recall = Callable[[Path, Callable[[], Iterable[FoundSession]]], Iterable[FoundSession]]


def discover(
    folders: Sequence[str] | None = None,
    recall: Recall = lambda path, read: read(),
    refused: list[Refusal] | None = None,
) -> list[FoundSession]:
    """Main sessions that started at or under one of `folders`, or all of them. The last to be written is first.

    A store that may hold such a session and cannot be read is added to `refused`.
    """
    roots = None if folders is None else [paths.resolve(folder, "") for folder in folders]
    found: list[FoundSession] = []
    for agent in AGENTS:
        for path, is_in_project in candidates(agent, folders):
            try:
                found += recall(path, partial(sessions_in, agent, path, None if is_in_project else roots))
            except RefusedStore as error:
                if refused is not None and (is_in_project or not error.cwd or _is_under(error.cwd, roots)):
                    refused.append(Refusal(str(error), _last_written(path)))
    return sorted(found, key=lambda session: session.modified, reverse=True)


def candidates(agent: Agent, folders: Sequence[str] | None) -> Iterator[tuple[Path, bool]]:
    """What may be its logs, and whether each is in the project itself: in `folders`, or else the current one."""
    projects = [Path.cwd()] if folders is None else [Path(folder) for folder in folders]
    configured = [place for project in projects for place in agent.configured(project)]
    found = dict.fromkeys(_matches([*agent.places(), *configured], agent.patterns), False)
    if agent.in_project:
        # An agent that writes into the project is configured with a file, not a folder.
        for file in filter(os.path.isfile, configured):
            found[file] = any(map(file.is_relative_to, projects))
        found |= dict.fromkeys(_matches(projects, agent.in_project), True)
    return iter(found.items())


def _matches(places: Iterable[Path], patterns: Sequence[str]) -> list[Path]:
    found: dict[str, Path] = {}
    for place, pattern in product(places, patterns):
        # A folder that a container or sudo left unreadable must not hide the other agents' logs.
        with suppress(OSError):
            found |= {str(path): path for path in ([place] if place.is_file() else place.glob(pattern))}
    return [found[name] for name in sorted(found, reverse=True)]


def sessions_in(agent: Agent, path: Path, roots: list[str] | None) -> Iterator[FoundSession]:
    try:
        if recognised := recognise(path, None, [agent]):
            translators = map(type(recognised[1]), recognised[1].source.sessions())
            yield from filter(None, (_describe(agent, translator, roots) for translator in translators))
    except RefusedStore:
        raise
    except (OSError, ReplayError):
        # One unreadable file must not hide the rest; opening it by name says what is wrong.
        return


def _last_written(path: Path) -> float:
    """A database takes its writes in a second file."""
    return max((file.stat().st_mtime for file in (path, Path(f"{path}-wal")) if file.exists()), default=0.0)


def _describe(agent: Agent, translator: Translator, roots: list[str] | None) -> FoundSession | None:
    cwd, started, has_steps, has_title = "", None, False, False
    calls: list[Call] = []
    prompts: list[str] = []
    for time, events in _records(translator):
        started, cwd = started or time, cwd or translator.facts.get("cwd", "")
        if translator.is_subagent or (cwd and not _is_under(cwd, roots)):
            return None
        calls += [event for event in events if isinstance(event, Call)]
        has_steps = has_steps or any(isinstance(event, Prompt | Message | Call) for event in events)
        for event in events:
            if isinstance(event, Prompt) and not event.thread:
                prompts.append(event.text)
                has_title = has_title or is_request(event.text) or len(prompts) >= PROMPTS_CONSIDERED
        is_past_head = translator.records_read >= _HEAD_RECORDS
        is_placed = bool(cwd) or len(calls) >= _TELLING_CALLS or is_past_head
        # A session that opens with "go on" is read as far as its first request, however late that comes.
        if (has_title and is_placed) or (is_past_head and not prompts):
            break
    cwd = cwd or next((root for root in roots or () if translator.ran_in(root) or _worked_in(root, calls)), "")
    if not has_steps or not _is_under(cwd, roots):
        return None
    source, facts = translator.source, translator.facts
    task = title_of(first_request(prompts))
    session_id = facts.get("session_id", source.path.stem)
    return FoundSession(
        agent.name, session_id, source.path, cwd, facts.get("branch", ""), started, source.modified, task
    )


def _records(translator: Translator) -> Iterator[tuple[float | None, list[Event]]]:
    for record in translator.source.read(final=True):
        if not isinstance(record, Notice):
            translator.records_read += 1
            output = translator.translate(record[0])
            yield translator.time(record[0]), [event for event in output if isinstance(event, Event)]


def _is_under(cwd: str, roots: list[str] | None) -> bool:
    return roots is None or any(paths.inside(paths.resolve(cwd, ""), root) for root in roots)


def _worked_in(root: str, calls: list[Call]) -> bool:
    """For a log that does not say where it ran: whether it names a file that is there."""
    named = (paths.resolve(path, root) for call in calls for path in call.mentions if "/" in path)
    return any(paths.inside(path, root) and os.path.isfile(path) for path in named)  # noqa: PTH113 (never raises)
