"""The steps that a conversation still stands on, so that a rewind can say which ones it abandons."""

from replay.parsers.events import Mark, Milestone


class Timeline:
    def __init__(self) -> None:
        self._steps: list[str] = []
        # The name of each turn, and where its steps begin.
        self._turns: dict[object, int] = {}
        self._points: dict[str, int] = {}

    def add(self, event_id: str) -> None:
        self._steps.append(event_id)

    def start_turn(self, name: str = "") -> list[Mark]:
        """A turn that takes the name of an earlier one replaces it, and everything since."""
        marks = self.rewind_turns(len(self._turns) - list(self._turns).index(name)) if name in self._turns else []
        self._turns[name or object()] = len(self._steps)
        return marks

    def rewind_turns(self, turns: int) -> list[Mark]:
        starts = [self._turns.popitem()[1] for _ in range(min(turns, len(self._turns)))]
        return self._cut(starts[-1]) if starts else []

    def name_point(self, name: str) -> None:
        """Remember the present end, to rewind to."""
        if name:
            self._points.setdefault(name, len(self._steps))

    def __contains__(self, name: str) -> bool:
        return name in self._points

    def rewind_to(self, name: str) -> list[Mark]:
        start = self._points.get(name, len(self._steps))
        return self._cut(start) if start < len(self._steps) else []

    def _cut(self, start: int) -> list[Mark]:
        abandoned = tuple(dict.fromkeys(self._steps[start:]))
        del self._steps[start:]
        return [Mark(milestone=Milestone.REWIND, abandoned=abandoned)]
