"""The steps that a conversation still stands on, so that a rewind can say which ones it abandons."""

from replay.parsers.events import Mark, Milestone


class Timeline:
    def __init__(self) -> None:
        self._steps: list[str] = []
        # The name of each turn, and where its steps begin.
        self._turns: dict[object, int] = {}

    def add(self, event_id: str) -> None:
        self._steps.append(event_id)

    def start_turn(self, name: str = "") -> list[Mark]:
        """A turn that takes the name of an earlier one replaces it, and everything since."""
        marks = self.rewind_turns(len(self._turns) - list(self._turns).index(name)) if name in self._turns else []
        self._turns[name or object()] = len(self._steps)
        return marks

    def rewind_turns(self, turns: int) -> list[Mark]:
        starts = [self._turns.popitem()[1] for _ in range(min(turns, len(self._turns)))]
        if not starts:
            return []
        abandoned = tuple(dict.fromkeys(self._steps[starts[-1] :]))
        del self._steps[starts[-1] :]
        return [Mark(milestone=Milestone.REWIND, abandoned=abandoned)]
