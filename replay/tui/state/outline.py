"""Which steps are listed, given what is folded and what is searched for."""

import time
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from replay.session.steps import Step, Turn
from replay.session.timeline import Timeline
from replay.tui.state.runs import Run, RunKind

_SLICE_SECONDS = 0.015


def _number(step: Step) -> int:
    return step.number


class Outline:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        # The first steps of turns, and the actions that started subagents.
        self.folded: set[Step] = set()
        # By their first steps, which stand for them while they are folded.
        self.runs: dict[Step, Run] = {}
        self.folded_runs: set[Step] = set()
        self._run_of: dict[Step, Step] = {}
        self.rows: Sequence[Step] = timeline.steps
        self._wanted: Callable[[Step], bool] | None = None
        self._found: list[Step] = []
        self._searched = 0

    @property
    def searching(self) -> bool:
        return self._wanted is not None and self._searched < len(self._timeline.steps)

    def search(self, wanted: Callable[[Step], bool] | None) -> None:
        self._wanted, self._found, self._searched = wanted, [], 0
        self.rebuild()
        self.search_on()

    def search_on(self) -> None:
        """Takes only a moment, so that keys work while a long log is searched."""
        until = time.monotonic() + _SLICE_SECONDS
        while self._wanted and self.searching and time.monotonic() < until:
            step = self._timeline.steps[self._searched]
            self._searched += 1
            if self._wanted(step):
                self._found.append(step)

    def rebuild(self) -> None:
        steps = self._timeline.steps
        if self._wanted:
            self.rows = self._found
        else:
            self.rows = list(filter(self._shows, steps)) if self.folded or self.folded_runs else steps

    def _shows(self, step: Step) -> bool:
        head = self._run_of.get(step)
        if head in self.folded_runs and (step is not head or self.runs[step].kind is RunKind.OTHER_WORK):
            return step is head
        first = step.turn.steps[0]
        return self.folded.isdisjoint(_heads(step)) if step.subagent else step is first or first not in self.folded

    def fold(self, turns: Iterable[Turn]) -> None:
        self.folded |= {turn.steps[0] for turn in turns if turn.steps}
        self.rebuild()

    def set_apart(self, runs: Iterable[Run]) -> None:
        self.runs = {run.steps[0]: run for run in runs}
        self._run_of = {step: first for first, run in self.runs.items() for step in run.steps}
        self.folded_runs = set(self.runs)
        self.rebuild()

    def toggle(self, step: Step) -> Step:
        """Folds or unfolds what `step` heads, or else is part of. Returns the head."""
        first = self._run_of.get(step)
        if first and (first is step or self.runs[first].kind is not RunKind.OTHER_WORK):
            self.folded_runs ^= {first}
            self.rebuild()
            return first
        starts_subagent = any(subagent.started_by is step for subagent in self._timeline.subagents)
        head = step if starts_subagent else next(iter(_heads(step)), step)
        self.folded ^= {head}
        self.rebuild()
        return head

    def folded_run(self, step: Step) -> Run | None:
        """Returns the run that the step's row stands for."""
        return self.runs[step] if step in self.folded_runs and not self._wanted else None

    def is_folded_turn(self, step: Step) -> bool:
        return step in self.folded and step is step.turn.steps[0] and not self._wanted

    def unfold_to(self, step: Step, *, itself: bool = False) -> None:
        """With `itself`, its row does not stand for a run that it begins."""
        hiding = self.folded.intersection(_heads(step))
        run = self.folded_runs & {self._run_of.get(step)}
        if not itself:
            run.discard(step)
        if hiding or run:
            self.folded -= hiding
            self.folded_runs -= run
            self.rebuild()

    def index(self, step: Step) -> int:
        """Of the step, or else of the next that is listed."""
        return bisect_left(self.rows, step.number, key=_number)

    def lists(self, step: Step) -> bool:
        index = self.index(step)
        return index < len(self.rows) and self.rows[index] is step

    def beside(self, step: Step, direction: int) -> Step | None:
        index = self.index(step) + (-1 if direction < 0 else self.lists(step))
        return self.rows[index] if 0 <= index < len(self.rows) else None


def _heads(step: Step) -> list[Step]:
    """The steps that hide this one when folded, innermost first."""
    heads: list[Step] = []
    subagent = step.subagent
    while subagent and (parent := subagent.started_by) and parent not in heads:
        heads.append(parent)
        subagent = parent.subagent
    return [head for head in (*heads, step.turn.steps[0]) if head is not step]
