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
            self.next = next(self.records, None)
            if isinstance(self.next, tuple):
                self.time = self.translator.time(self.next[0]) or self.time
        return self.next is not None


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
            if not self._step():
                break

    def _step(self) -> bool:
        if len(self._active) == 1:
            part = self._active[0]
            part.advance()
        elif active := [part for part in self._active if part.advance()]:
            self._active = active
            part = min(active, key=self._turn)
        else:
            return False
        record, part.next = part.next, None
        if isinstance(record, tuple):
            part.translator.records_read += 1
            if output := part.translator.translate(record[0]):
                self._accept(part, output, *record)
        elif record:
            self._accept(part, (record,))
        return record is not None

    def _turn(self, part: _Part) -> tuple[float, int]:
        # What joined later comes first: a history's own history, or a subagent in a format without times.
        return -math.inf if part.earlier else part.time or 0, -part.number

    def _accept(self, part: _Part, output: Output, record: Json | None = None, raw: Raw | None = None) -> None:
        translator = part.translator
        for index, event in enumerate(output):
            if isinstance(event, Companion):
                self._join(event)
                continue
            event.id = event.id or f"{translator.key(record or {})}.{index}"
            if type(event) is Notice:
                if event.id in self._notices:
                    continue
                self._notices.add(event.id)
            event.time = event.time or part.time
            event.thread = event.thread or translator.thread
            event.raw = event.raw or raw
            self._ready.append(event)

    def _join(self, companion: Companion) -> None:
        part = _Part(*companion, len(self._parts))
        part.records = part.translator.source.read(self._final)
        self._parts.append(part)
        self._active.append(part)
