"""Messages that the user typed while the agent worked. Many versions log them only as `queue-operation` rows."""

import zlib
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from replay.parsers.agents.user_words import unwrap
from replay.parsers.events import Event, Json, Raw
from replay.parsers.fields import moment, prose, text

_MOST_QUEUED = 100
# A background task's report, in versions that queue it as JSON.
_TASK_REPORT = '{"task_id"'


class _Entry(NamedTuple):
    id: str
    # Empty if the row does not hold it, as with an image.
    content: str
    raw: Raw | None
    removed_at: float = 0


class Queue:
    """`dequeue` starts a turn, `remove` gives a message to the running turn, and `popAll` takes them all back."""

    def __init__(self) -> None:
        self._waiting: deque[_Entry] = deque(maxlen=_MOST_QUEUED)
        self._removed: deque[_Entry] = deque(maxlen=_MOST_QUEUED)
        # Reported from their rows, so that a record of the same words which comes late is a repeat.
        self._reported: deque[str] = deque(maxlen=_MOST_QUEUED)

    def take(self, row: Json, raw: Raw | None) -> None:
        operation, content = row.get("operation"), prose(row.get("content")).strip()
        if operation == "enqueue":
            # Notifications wait behind whatever the user typed, so they can be left out of the count.
            if not content or (unwrap(content).text and not content.startswith(_TASK_REPORT)):
                digest = zlib.crc32(content.encode(errors="replace"))
                self._waiting.append(_Entry(f"queued:{text(row.get('timestamp'))}:{digest:08x}", content, raw))
        elif operation == "popAll":
            self._waiting.clear()
        elif operation in ("dequeue", "remove") and (entry := self._next(operation, content)):
            self._waiting.remove(entry)
            # Only newer versions say why.
            if operation == "remove" and text(row.get("reason", "absorbed")).startswith("absorbed"):
                self._removed.append(entry._replace(removed_at=moment(row.get("timestamp")) or 0))

    def logged(self, words: str) -> None:
        """Forgets the messages that have turned up in a record of their own. Several can share one."""
        lines = f"\n{words.strip()}\n"
        for entries in (self._waiting, self._removed):
            for entry in [entry for entry in entries if entry.content and f"\n{entry.content}\n" in lines]:
                entries.remove(entry)

    def is_repeat(self, words: str) -> bool:
        """Whether a mid-turn record holds a message that was reported from its rows."""
        if is_repeat := words.strip() in self._reported:
            self._reported.remove(words.strip())
        return is_repeat

    def delivered(self, by: str) -> Iterator[Event]:
        """The messages given to the agent by that time. Rows are written at once, and so ahead of earlier records."""
        while self._removed and self._removed[0].removed_at <= (moment(by) or float("inf")):
            entry = self._removed.popleft()
            self._reported.append(entry.content)
            for event in unwrap(entry.content).events(entry.id, mid_turn=True):
                event.raw = entry.raw
                yield event

    def _next(self, operation: str, content: str) -> _Entry | None:
        if content:
            return next((entry for entry in self._waiting if entry.content == content), None)
        # A slash command waits for the turn to end.
        movable = (entry for entry in self._waiting if operation == "dequeue" or not _is_command(entry.content))
        return next(movable, None)


def _is_command(content: str) -> bool:
    name = content.split(None, 1)[0] if content else ""
    return name.startswith("/") and name.count("/") == 1
