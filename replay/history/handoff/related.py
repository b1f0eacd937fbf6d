"""Decisions and notes from other sessions that bear on this one."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import NamedTuple

import orjson

from replay.history.handoff.brief import Brief
from replay.history.history import History, as_json
from replay.history.index.entries import Topic, Write
from replay.history.namesakes import SessionKey
from replay.history.search import search
from replay.history.sessions import PastSession

_MOST = 5
_TASK_WORDS = 40
# One word in common is chance.
_SHARED_WORDS = 3


class Related(NamedTuple):
    session: PastSession
    step: int | None
    text: str

    def cleaned(self, clean: Callable[[str], str]) -> "Related":
        """The index is masked for this machine alone."""
        sign_offs = tuple(each._replace(message=clean(each.message)) for each in self.session.sign_offs)
        session = self.session._replace(task=clean(self.session.task), sign_offs=sign_offs)
        return Related(session, self.step, clean(self.text))


def related_to(history: History, brief: Brief, own: Collection[SessionKey]) -> list[Related]:
    """Those on the files that it changed or read, then those that share words with its task."""
    found: dict[tuple[object, int | None], Related] = {}
    for each in (*islice(_on_files(history, brief, own), _MOST), *_on_task(history, brief, own)):
        found.setdefault((each.session.key, each.step), each)
    return list(found.values())[:_MOST]


def _on_files(history: History, brief: Brief, own: Collection[SessionKey]) -> Iterator[Related]:
    paths = as_json([*(file.path for file in brief.changed), *brief.read, *brief.untouched])
    query = "SELECT session, path, facts FROM writes WHERE path IN (SELECT value FROM json_each(?))"
    rows = (row for row in history.database.execute(query, (paths,)) if row[0] in history.rows)
    writes = [(row, path, Write(*orjson.loads(facts))) for row, path, facts in rows if history.key_at(row) not in own]
    told = set()
    for row, path, write in sorted(writes, key=lambda each: each[2].time or 0, reverse=True):
        decisions = [f"{each['summary']}, chosen by {each['chosen_by']}." for each in write.decisions]
        notes = [f"{note['author']} noted: {note['text']}" for note in write.notes]
        if (text := " ".join(decisions + notes)) and (path, text) not in told:
            told.add((path, text))
            yield Related(history.sessions_at([row])[row], write.step, f"{path}: {text}")


def _on_task(history: History, brief: Brief, own: Collection[SessionKey]) -> Iterator[Related]:
    words = " ".join(word for word in brief.task.replace('"', " ").split()[:_TASK_WORDS] if len(word) > 3)
    for match in search(history, words, topics=(Topic.DECISION, Topic.NOTE), without=own).matches:
        for hit in match.hits:
            if len({hit.excerpt[start:end].lower() for start, end in hit.marks}) >= _SHARED_WORDS:
                yield Related(match.session, hit.step, hit.excerpt)
