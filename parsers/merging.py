"""The files of one session, read side by side in order of time."""

import math
from collections import deque
from collections.abc import Iterator

from replay.parsers.agents.base import Companion, Output, Translator
from replay.parsers.events import Event, Json, Notice, Raw
from replay.parsers.sources.base import Record


class _Part:
    """One file, and the record that is next in it. A record is translated only when its turn comes."""

    def __init__(self, translator: Translator, earlier: bool = False, number: int = 0) -> None:
        self.translator = translator
        self.number = number
        self.earlier = earlier
        self.records: Iterator[Record | Notice] = iter(())
        self.next: Record | Notice | None = None
        # A record with no time of its own keeps that of the one before it.
        self.time: float | None = None

    def advance(self) -> bool:
        if self.next is None:
            record = self.next = next(self.records, None)
            if type(record) is not tuple:
                return record is not None
            self.time = self.translator.time(record[0]) or self.time
        return True


class Merger:
    def __init__(self, main: Translator) -> None:
        self._parts = [_Part(main)]
        self._active: list[_Part] = []
        # Events wait here, so that a caller who stops in mid-poll finds them in the next one.
        self._ready: deque[Event] = deque()
        self._notices: set[str] = set()
        self._final = True

    @property
    def translators(self) -> list[Translator]:
        return [part.translator for part in self._parts]

    def poll(self, final: bool) -> Iterator[Event]:
        self._final = final
        self._active = list(self._parts)
        for part in self._active:
            part.translator.source.refresh()
            part.records = part.translator.source.read(final)
        for part in list(self._parts):
            self._accept(part, part.translator.look_around())
        yield from self._drain()
        for part in self._parts if final else ():
            self._accept(part, part.translator.conclude())
            yield from self._drain()

    def _drain(self) -> Iterator[Event]:
        ready = self._ready
        while True:
            while ready:
                yield ready.popleft()
            part = self._active[0] if len(self._active) == 1 else self._earliest()
            if not part.advance():
                break
            record, part.next = part.next, None
            if isinstance(record, tuple):
                part.translator.records_read += 1
                part.translator.raw = record[1]
                if output := part.translator.translate(record[0]):
                    self._accept(part, output, record[0], record[1])
            elif record:
                self._accept(part, (record,))

    def _earliest(self) -> _Part:
        """The part whose record comes next; once none has one, any."""
        self._active = [part for part in self._active if part.advance()] or self._active[:1]
        return min(self._active, key=self._turn)

    def _turn(self, part: _Part) -> tuple[float, int]:
        # What joined later comes first: a history's own history, or a subagent in a format without times.
        return -math.inf if part.earlier else part.time or 0, -part.number

    def _accept(self, part: _Part, output: Output, record: Json | None = None, raw: Raw | None = None) -> None:
        translator = part.translator
        for index, event in enumerate(output):
            if isinstance(event, Companion):
                self._join(event)
                continue
            if not event.id:
                event.id = f"{translator.key(record or {})}.{index}"
            if type(event) is Notice:
                if event.id in self._notices:
                    continue
                self._notices.add(event.id)
            event.time, event.raw = event.time or part.time, event.raw or raw
            if translator.thread and not event.thread:
                event.thread = translator.thread
            self._ready.append(event)

    def _join(self, companion: Companion) -> None:
        part = _Part(*companion, len(self._parts))
        part.records = part.translator.source.read(self._final)
        self._parts.append(part)
        self._active.append(part)
