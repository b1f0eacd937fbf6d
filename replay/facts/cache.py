"""The one cache of an audit. It forgets whatever a new or revised step can have changed.

So a followed log gives the same results as a fresh read, as long as each function keeps to its decorator's promise.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import wraps
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from replay.session.backlog import Backlog
from replay.session.steps import Action, Step
from replay.session.timeline import Timeline

if TYPE_CHECKING:
    from replay.facts.evidence import Evidence

S = TypeVar("S", bound=Step)
T = TypeVar("T")

_number = itemgetter(0)


class Index(Generic[T]):
    """Values filed by key, in the order of the steps that gave them. It reads no further than it is asked about."""

    def __init__(self, steps: list[Step], entries_of: Callable[[Step], Iterable[tuple[Hashable, T]]]) -> None:
        self._steps, self._entries_of = steps, entries_of
        self._read = 0
        self._by_key: dict[Hashable, list[tuple[int, T]]] = {}
        # The key of every entry, in the order they were filed.
        self._journal: list[tuple[int, Hashable]] = []

    def before(self, key: Hashable, number: int) -> Iterator[T]:
        """Yields what the steps before that one gave, the latest first."""
        entries = self._entries(key, number - 1)
        for at in reversed(range(bisect_left(entries, number, key=_number))):
            yield entries[at][1]

    def first(self, key: Hashable, before: int) -> T | None:
        entries = self._entries(key, before - 1)
        return entries[0][1] if entries and entries[0][0] < before else None

    def between(self, key: Hashable, first: int, last: int) -> list[T]:
        """Returns what those two steps and the ones between them gave, in order."""
        entries = self._entries(key, last)
        start, end = bisect_left(entries, first, key=_number), bisect_right(entries, last, key=_number)
        return [value for _, value in entries[start:end]]

    def all(self, key: Hashable) -> list[T]:
        return self.between(key, 1, len(self._steps))

    def forget_from(self, number: int) -> None:
        while self._journal and self._journal[-1][0] >= number:
            self._by_key[self._journal.pop()[1]].pop()
        self._read = min(self._read, number - 1)

    def _entries(self, key: Hashable, last: int) -> list[tuple[int, T]]:
        while self._read < last and self._read < len(self._steps):
            step = self._steps[self._read]
            for each, value in list(self._entries_of(step)):
                self._by_key.setdefault(each, []).append((step.number, value))
                self._journal.append((step.number, each))
            self._read += 1
        return self._by_key.get(key, [])


class Cache:
    """For one thread at a time."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._backlog = timeline, Backlog(timeline)
        self._settings: object = None
        self._revision = -1
        # By function, then by step number.
        self.of_steps: dict[object, dict[int, Any]] = {}
        self.in_hindsight: dict[object, dict[int, Any]] = {}
        self.indexes: dict[object, Index[Any]] = {}
        self.of_revision: dict[object, Any] = {}

    def refresh(self, secrets: int) -> None:
        """Call it after the timeline has changed. Results hold masked text, so it needs the number of known secrets."""
        timeline = self._timeline
        changed = self._backlog.take()
        sessions = [(each.continues, len(each.instructions), each.places.checkouts) for each in timeline.sessions]
        settings = secrets, sessions
        if settings != self._settings:
            changed = timeline.steps[:1]
        if changed or timeline.revision != self._revision:
            self.of_revision.clear()
        self._settings, self._revision = settings, timeline.revision
        if not changed:
            return
        self._forget(self.of_steps, changed[0].number)
        for index in self.indexes.values():
            index.forget_from(changed[0].number)
        turns = {step.turn for step in changed}
        self._forget(self.in_hindsight, min(turn.unfinished_before[0].steps[0].number for turn in turns))

    def _forget(self, results: dict[object, dict[int, Any]], first: int) -> None:
        for by_step in filter(None, results.values()):
            for number in range(first, len(self._timeline.steps) + 1):
                by_step.pop(number, None)


def per_step(work_out: Callable[["Evidence", S], T]) -> Callable[["Evidence", S], T]:
    """For a function that looks at its step and at earlier ones, and at nothing later."""
    return _kept_in("of_steps", work_out)


def in_hindsight(work_out: Callable[["Evidence", S], T]) -> Callable[["Evidence", S], T]:
    """For a function that also looks ahead, as far as the end of `Turn.until_finished`."""
    return _kept_in("in_hindsight", work_out)


def indexed(
    entries_of: Callable[["Evidence", Step], Iterable[tuple[Hashable, T]]],
) -> Callable[["Evidence"], Index[T]]:
    """Turns a function that yields a step's keys and values into the index of all of them. It may not look ahead."""

    def index_of(evidence: "Evidence") -> Index[T]:
        indexes = evidence.cache.indexes
        if entries_of not in indexes:
            indexes[entries_of] = Index(evidence.timeline.steps, lambda step: entries_of(evidence, step))
        return indexes[entries_of]

    return index_of


def per_revision(work_out: Callable[["Evidence"], T]) -> Callable[["Evidence"], T]:
    """For a function that may look at anything."""

    @wraps(work_out)
    def remembered(evidence: "Evidence") -> T:
        results = evidence.cache.of_revision
        if work_out not in results:
            results[work_out] = work_out(evidence)
        result: T = results[work_out]
        return result

    return remembered


def actions_with(evidence: "Evidence", work_out: Callable[["Evidence", Action], object]) -> list[Action]:
    """Returns, in order, the actions of which `work_out` finds something. It may not look ahead."""

    def entries_of(step: Step) -> list[tuple[None, Action]]:
        return [(None, step)] if isinstance(step, Action) and work_out(evidence, step) else []

    indexes = evidence.cache.indexes
    if work_out not in indexes:
        indexes[work_out] = Index(evidence.timeline.steps, entries_of)
    return indexes[work_out].all(None)


def _kept_in(store: str, work_out: Callable[["Evidence", S], T]) -> Callable[["Evidence", S], T]:
    @wraps(work_out)
    def remembered(evidence: "Evidence", step: S) -> T:
        results: dict[int, T] = getattr(evidence.cache, store).setdefault(work_out, {})
        if step.number not in results:
            results[step.number] = work_out(evidence, step)
        return results[step.number]

    return remembered
