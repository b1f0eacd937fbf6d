"""Values filed by key, in the order of the steps that gave them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, TypeVar, cast

from replay.session.steps import Step

T = TypeVar("T")


class Index(Generic[T]):
    """It reads no further than it is asked about."""

    def __init__(self, steps: list[Step], entries_of: Callable[[Step], Iterable[tuple[Hashable, T]]]) -> None:
        self._steps, self._entries_of = steps, entries_of
        self._read = 0
        # The numbers of the steps, and beside them their values.
        self._by_key: dict[Hashable, tuple[list[int], list[T]]] = {}
        # Where each entry went, in the order they were filed.
        self._journal: list[tuple[list[int], list[T]]] = []

    def before(self, key: Hashable, number: int) -> Iterator[T]:
        """Yields what the steps before that one gave, the latest first."""
        numbers, values = self._entries(key, number - 1)
        return map(values.__getitem__, reversed(range(bisect_left(numbers, number))))

    def first(self, key: Hashable, before: int) -> T | None:
        numbers, values = self._entries(key, before - 1)
        return values[0] if numbers and numbers[0] < before else None

    def between(self, key: Hashable, first: int, last: int, most: int | None = None) -> list[T]:
        """Returns what those two steps and the ones between them gave, in order."""
        numbers, values = self._entries(key, last)
        start, end = bisect_left(numbers, first), bisect_right(numbers, last)
        return values[start : end if most is None else min(end, start + most)]

    def since(self, key: Hashable, first: int, most: int | None = None) -> list[T]:
        return self.between(key, first, len(self._steps), most)

    def holding(self, part: str, last: int) -> list[str]:
        """For an index by words: returns its keys, up to that step, that hold this text."""
        self._entries(part, last)
        return [word for word in cast("dict[str, object]", self._by_key) if part in word]

    def forget_from(self, number: int) -> None:
        while self._journal and self._journal[-1][0][-1] >= number:
            numbers, values = self._journal.pop()
            numbers.pop()
            values.pop()
        self._read = min(self._read, number - 1)

    def _entries(self, key: Hashable, last: int) -> tuple[list[int], list[T]]:
        while self._read < last and self._read < len(self._steps):
            step = self._steps[self._read]
            for each, value in list(self._entries_of(step)):
                numbers, values = entries = self._by_key.get(each) or self._by_key.setdefault(each, ([], []))
                numbers.append(step.number)
                values.append(value)
                self._journal.append(entries)
            self._read += 1
        return self._by_key.get(key) or ([], [])
