"""The sessions in a scope, from an index that has just been brought up to date."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

import orjson

from replay.history.index.database import open_index
from replay.history.index.entries import Source
from replay.history.index.heads import Head, heads_under
from replay.history.index.refreshing import Progress, refresh
from replay.history.index.sources import log_sources, record_sources
from replay.history.index.stored_heads import stored_heads
from replay.history.namesakes import SessionKey, Trace, keys_of, without_suffix
from replay.history.scope import Scope, home_of
from replay.history.sessions import PastSession, merged, session_from
from replay.parsers.discovery import FoundSession, Refusal
from replay.policy.locations import AUDITS_FOLDER
from replay.text.sanitising import one_line
from replay.worktree.git import GitError, Repository


class History:
    def __init__(self, database: sqlite3.Connection, scope: Scope) -> None:
        self.database, self.scope = database, scope
        self.heads: list[Head] = []
        # The logs and records that had to be read this time.
        self.read: list[Source] = []
        self._sources: dict[int, Source] = {}
        self._unread_in_git: list[str] = []
        self._refused: list[Refusal] = []

    def update(self, progress: Progress | None = None, *, audit_logs: bool = True) -> None:
        """Without `audit_logs`, `sessions` is sure to have only those with a record. Most logs are only found."""
        repositories = {home_of(each): each for each in self.scope.repositories}
        logs: list[Source] = []
        found = [(repository, self._heads_in(repository, folders)) for repository, folders in self._places()]
        for repository, heads in found:
            self.heads += heads
            logs += log_sources(heads, repository) if audit_logs else ()
        if self.scope.everywhere:
            self._take(logs, (), progress)
            repositories, logs = self._other_repositories(repositories) | repositories, []
        records = [source for repository in repositories.values() for source in record_sources(repository)]
        self._take(logs + records, repositories, progress)
        if not audit_logs:
            in_doubt = self._in_doubt()
            for repository, heads in found:
                self._take([*log_sources(filter(in_doubt.__contains__, heads), repository)], (), progress)

    @cached_property
    def sessions(self) -> list[PastSession]:
        """Oldest first. Repositories that share a name go by their paths."""
        sessions = sorted(self._merged(self._keys), key=lambda session: (session.started, session.id))
        places = Counter(name for name, _ in {(each.instance.repository, each.repository) for each in sessions})
        return [_by_path(each) if places[each.instance.repository] > 1 else each for each in sessions]

    def sessions_at(self, rows: Collection[int]) -> dict[int, PastSession]:
        """For rows of the index's `sessions` table, where a log and a record of one session have one each."""
        keys = {self._keys[row] for row in rows}
        found = {each.key: each for each in self._merged(row for row, key in self._keys.items() if key in keys)}
        return {row: found[self._keys[row]] for row in rows}

    @cached_property
    def rows(self) -> dict[int, Source]:
        """Those that are in scope, each with where it came from."""
        return {row: self._sources[source] for row, source, _ in self._listing}

    def key_at(self, row: int) -> SessionKey:
        return self._keys[row]

    def key_of(self, head: Head) -> SessionKey:
        """A log that was not read has no namesake."""
        found = head.found
        return self._keys_by_log.get((str(found.path), found.id)) or SessionKey(found.agent, found.id)

    def keys_like(self, trace: Trace) -> set[SessionKey]:
        """Returns the keys of what the index has of that run."""
        namesakes = (row for row, key in self._keys.items() if (key.agent, key.id) == (trace.agent, trace.id))
        return {self._keys[row] for row in namesakes if trace.agrees_with(self._traces[row])}

    @property
    def problems(self) -> list[str]:
        """Logs and records that could not be read, and so are in no answer."""
        rows = self.database.execute("SELECT id, problem FROM sources WHERE problem != ''")
        refused = dict.fromkeys(one_line(refusal.message) for refusal in self._refused)
        return [*refused, *self._unread_in_git, *(problem for row, problem in rows if row in self._sources)]

    @cached_property
    def _listing(self) -> list[tuple[int, int, bytes]]:
        rows = self.database.execute("SELECT id, source, trace FROM sessions")
        return [row for row in rows if row[1] in self._sources]

    @cached_property
    def _traces(self) -> dict[int, Trace]:
        return {row: Trace.from_json(trace) for row, _, trace in self._listing}

    @cached_property
    def _keys(self) -> dict[int, SessionKey]:
        return keys_of(self._traces)

    @cached_property
    def _keys_by_log(self) -> dict[tuple[str, str], SessionKey]:
        logs = ((row, source) for row, source in self.rows.items() if not source.is_record)
        return {(path_of(source), source.name): self._keys[row] for row, source in logs}

    def _merged(self, rows: Iterable[int]) -> Iterator[PastSession]:
        query = "SELECT id, repository, facts FROM sessions WHERE id IN (SELECT value FROM json_each(?))"
        accounts: dict[SessionKey, list[PastSession]] = {}
        for row, repository, facts in self.database.execute(query, (as_json(rows),)):
            key, path = self._keys[row], path_of(self.rows[row])
            accounts.setdefault(key, []).append(session_from(key, orjson.loads(facts), os.fsdecode(repository), path))
        return map(merged, accounts.values())

    def _in_doubt(self) -> set[Head]:
        """Returns the logs that must be read to tell which run they are, or whether they went on after a sign-off."""
        signed: dict[str, list[tuple[Trace, float]]] = defaultdict(list)
        rows = self.database.execute("SELECT source, trace, json_extract(facts, '$.sign_off[2]') FROM sessions")
        for source, stored, time in rows:
            if time and source in self._sources:
                trace = Trace.from_json(stored)
                signed[without_suffix(trace.id)].append((trace, datetime.fromisoformat(time).timestamp()))
        places = Counter(session_id for session_id, _ in {(head.found.id, head.found.path) for head in self.heads})
        return {
            head
            for head in self.heads
            if places[head.found.id] > 1 or not _is_as_signed(head.found, signed[without_suffix(head.found.id)])
        }

    def _heads_in(self, repository: Repository | None, folders: list[str] | None) -> list[Head]:
        """A copy in git is left out if this machine has as much of the session."""
        local = heads_under(self.database, folders, self._refused)
        if not repository:
            return local
        in_git, problems = stored_heads(self.database, repository)
        self._unread_in_git += problems
        largest = {head.found.id: head for head in sorted(in_git, key=lambda head: head.stored_size or 0)}
        for found in (head.found for head in local if head.found.id in largest):
            if _holds_all_of(found, largest[found.id]):
                del largest[found.id]
        return [*local, *largest.values()]

    def _places(self) -> Iterator[tuple[Repository | None, list[str] | None]]:
        if self.scope.everywhere:
            yield None, None
        elif not self.scope.repositories:
            yield None, [Path.cwd().as_posix()]
        # Even with `everywhere`: some logs are kept in the project, or only tell whether they ran in a given folder.
        for repository in self.scope.repositories:
            yield repository, [top.as_posix() for top in repository.worktrees]

    def _other_repositories(self, known: Collection[str]) -> dict[str, Repository]:
        """With those that only their records are left of, if they were ever asked about."""
        found = {}
        for home in {os.fsdecode(row[0]) for row in self.database.execute("SELECT DISTINCT repository FROM sessions")}:
            if home not in known and os.path.isabs(home) and os.path.isdir(f"{home}/.replay"):  # noqa: PTH112, PTH117
                with suppress(GitError):
                    found[home] = Repository.find(Path(home))
        return {home: repository for home, repository in found.items() if repository}

    def _take(self, sources: list[Source], repositories: Collection[str], progress: Progress | None) -> None:
        refreshed = refresh(self.database, sources, repositories, progress)
        self._sources |= refreshed.rows
        self.read += refreshed.read


def _is_as_signed(log: FoundSession, sign_offs: Sequence[tuple[Trace, float]]) -> bool:
    """Whether every record of its id is plainly of this log, which has not changed since the last of them."""
    if not sign_offs:
        return True
    if log.started is None or log.modified >= max(time for _, time in sign_offs):
        return False
    return all((trace.id, trace.started) == (log.id, int(log.started)) for trace, _ in sign_offs)


def _holds_all_of(local: FoundSession, stored: Head) -> bool:
    if local.started != stored.found.started:
        return False
    return local.path.suffix != ".jsonl" or local.path.stat().st_size >= (stored.stored_size or 0)


def _by_path(session: PastSession) -> PastSession:
    return session._replace(instance=session.instance._replace(repository=one_line(session.repository)))


def path_of(source: Source) -> str:
    return f"{source.folder}/{AUDITS_FOLDER}/{source.name}" if source.is_record else source.location or source.place


def as_json(values: Iterable[object]) -> str:
    """For `IN (SELECT value FROM json_each(?))`, which takes any number of them."""
    return orjson.dumps(list(values)).decode()


@contextmanager
def open_history(scope: Scope, progress: Progress | None = None, *, audit_logs: bool = True) -> Iterator[History]:
    with open_index() as database:
        history = History(database, scope)
        history.update(progress, audit_logs=audit_logs)
        # One snapshot for every query, as another process may be indexing the same logs.
        database.execute("BEGIN")
        yield history
