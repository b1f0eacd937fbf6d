"""Finds logs by repository, by session id, or in a folder."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from os.path import commonprefix
from pathlib import Path

from replay.parsers.agents.registry import recognise
from replay.parsers.discovery import FoundSession, Refusal, discover
from replay.parsers.errors import RefusedStore, ReplayError, UnusableLog
from replay.parsers.events import Call, Message, Notice, Prompt
from replay.parsers.logs import Log, open_log
from replay.text.masking import Masker
from replay.text.sanitising import one_line
from replay.text.wording import duration
from replay.worktree.git import Repository
from replay.worktree.roles import is_scratch

NO_SESSIONS = "No agent has logged a session here. Name a log with `replay audit LOG`, or try `replay demo`."

_SHORT_ID = 8
_SUGGESTIONS = 5
_TASK_LENGTH = 200
_TASK_SUGGESTED = 60
# Deep enough for an agent's home folder: sessions/2026/05/01/.
_DEPTH = 5
_LOG_SUFFIXES = {".jsonl", ".ndjson", ".json", ".zst", ".db", ".md"}
_HEAD_RECORDS = 500


def sessions_of(repository: Repository | None, refused: list[Refusal] | None = None) -> list[FoundSession]:
    """Those that ran in any of its worktrees, or without one, in the current folder. The latest is first."""
    folders = repository.worktrees if repository else [Path.cwd()]
    return discover([folder.as_posix() for folder in folders], refused=refused)


def short_ids(sessions: Sequence[FoundSession]) -> dict[str, str]:
    """For each id, a prefix that tells it from the others."""
    ids = ["", *sorted({session.id for session in sessions}), ""]
    shared = [len(commonprefix(ids[at : at + 2])) for at in range(len(ids) - 1)]  # noqa: RUF071 (ids, not paths)
    return {id_: id_[: max(_SHORT_ID, *(n + 1 for n in shared[at : at + 2]))] for at, id_ in enumerate(ids[1:-1])}


def task_of(found: FoundSession) -> str:
    """Masked, and on one line."""
    return one_line(Masker().mask(found.task))[:_TASK_LENGTH]


def session_named(prefix: str, repository: Repository | None = None) -> FoundSession:
    """Of those on this machine."""
    matches = local_sessions_named(prefix, repository)
    return matches[only_id(prefix, matches)]


def local_sessions_named(
    prefix: str, repository: Repository | None, *, anywhere: bool = True
) -> dict[str, FoundSession]:
    """By id. The repository's own come first, so that an id is no longer than `replay list` shows it."""
    refused: list[Refusal] = []
    sessions = [found for found in sessions_of(repository, refused) if found.id.startswith(prefix)]
    if anywhere and not sessions:
        sessions = [found for found in discover() if found.id.startswith(prefix)]
        if refused and not sessions:
            raise UnusableLog(
                f"{prefix} does not exist, and is the id of no session that was read. {refused[0].message}"
            )
    # A session that was moved or archived can be in two places, and the copy written last wins.
    return {found.id: found for found in reversed(sessions)}


def only_id(prefix: str, local: Mapping[str, FoundSession], in_git: Collection[str] = ()) -> str:
    """Returns the one id that `prefix` stands for, of those that start with it."""
    ids = {*local, *in_git}
    if prefix in ids:
        return prefix
    if len(ids) == 1:
        return ids.pop()
    if ids:
        raise _with_choices(f"{len(ids)} sessions start with {prefix}. Give more of the id:", [*local.values()])
    raise UnusableLog(f"{prefix} does not exist, and is no session's id. `replay list` shows this repository's.")


def no_session(reason: str, recent: Sequence[FoundSession]) -> ReplayError:
    if recent:
        return _with_choices(f"{reason} Name a log, or one of these recent sessions:", recent)
    return ReplayError(f"{reason} {NO_SESSIONS}")


def choices(sessions: Sequence[FoundSession]) -> Iterator[str]:
    """Yields a line for each of the first few."""
    ids = short_ids(sessions)
    for found in sessions[:_SUGGESTIONS]:
        task = task_of(found)[:_TASK_SUGGESTED]
        yield f"{ids[found.id]} ({found.agent}, {duration(time.time() - found.modified)} ago) {task}"


def _with_choices(message: str, sessions: Sequence[FoundSession]) -> ReplayError:
    error = ReplayError(message)
    for line in choices(sessions):
        error.add_note(line)
    return error


def log_at(path: Path, session: str | None) -> tuple[str, Log]:
    """With its session's id, if that shows without using up a pipe."""
    log = open_log(path, session)
    session_id = "" if log.piped else _main_session(path, session) or ""
    if session and session_id and not session_id.startswith(session):
        raise UnusableLog(f"{path} holds no session {session}, only {session_id}. Check --session.")
    return session_id, log


def logs_in(folder: Path, session: str | None) -> list[tuple[str, Log]]:
    """Every main session under `folder`, which may itself be one session's log, each with its id."""
    found = [(path, id_) for path, id_ in _walk(folder, session, _DEPTH) if id_.startswith(session or "")]
    if not found:
        wanted = f"session {session}" if session else "session log that replay knows"
        raise UnusableLog(f"{folder} holds no {wanted}. To audit a repository's own sessions, use --repo.")
    return [(id_, open_log(path, session)) for path, id_ in found]


def _walk(path: Path, session: str | None, depth: int) -> Iterator[tuple[Path, str]]:
    try:
        if (path.is_dir() or path.suffix in _LOG_SUFFIXES) and (session_id := _main_session(path, session)):
            yield path, session_id
        elif path.is_dir() and depth:
            for child in sorted(path.iterdir()):
                if not (child.is_symlink() or child.name == ".git" or is_scratch(child.name)):
                    yield from _walk(child, session, depth - 1)
    except UnusableLog as error:
        # A store refuses a session that it does not hold, and the next may hold it.
        if not session or (isinstance(error, RefusedStore) and error.newer):
            raise
    except PermissionError as error:
        raise UnusableLog(f"{path} could not be read: {error.strerror}. Name the logs one by one.") from None


def _main_session(path: Path, session: str | None) -> str | None:
    """Its id. A subagent's file has none, as it is read with the session that started it."""
    if not (found := recognise(path, session)):
        return None
    translator = found[1]
    for record in islice(translator.source.read(final=True), _HEAD_RECORDS):
        events = () if isinstance(record, Notice) else list(translator.translate(record[0]))
        if any(isinstance(event, Prompt | Message | Call) for event in events):
            return None if translator.is_subagent else translator.facts.get("session_id", path.stem)
    return None
