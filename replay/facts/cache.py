"""The one cache of an audit. It forgets whatever a new or revised step can have changed.

So a followed log gives the same results as a fresh read, as long as each function keeps to its decorator's promise.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from replay.facts.index import Index
from replay.session.backlog import Backlog
from replay.session.steps import Action, Step, Turn
from replay.session.timeline import Timeline

if TYPE_CHECKING:
    from replay.facts.evidence import Evidence

S = TypeVar("S", bound=Step)
T = TypeVar("T")


class Cache:
    """For one thread at a time."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._backlog = timeline, Backlog(timeline)
        self._settings: object = None
        self._revision = (-1, 0)
        # By function, then by step number.
        self.of_steps: dict[object, dict[int, Any]] = defaultdict(dict)
        self.in_hindsight: dict[object, dict[int, Any]] = defaultdict(dict)
        self.indexes: dict[object, Index[Any]] = {}
        self.of_revision: dict[object, Any] = {}

    def refresh(self, secrets: int, horizon: int) -> None:
        """Call it after the timeline has changed. Results hold masked text, so it needs the number of known secrets.

        What was worked out for the steps before `horizon` stays, as they are no longer judged.
        """
        timeline = self._timeline
        changed = [step for step in self._backlog.take() if step.number >= horizon]
        sessions = [(each.continues, len(each.instructions), each.places.checkouts) for each in timeline.sessions]
        settings = secrets, sessions
        if settings != self._settings:
            changed = timeline.steps[horizon - 1 : horizon]
        if changed or (timeline.revision, horizon) != self._revision:
            self.of_revision.clear()
        self._settings, self._revision = settings, (timeline.revision, horizon)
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
    return _remembered_by_step(work_out, looks_ahead=False)


def in_hindsight(work_out: Callable[["Evidence", S], T]) -> Callable[["Evidence", S], T]:
    """For a function that also looks ahead, as far as the end of `Turn.until_finished`."""
    return _remembered_by_step(work_out, looks_ahead=True)


def _remembered_by_step(work_out: Callable[["Evidence", S], T], *, looks_ahead: bool) -> Callable[["Evidence", S], T]:
    @wraps(work_out)
    def remembered(evidence: "Evidence", step: S) -> T:
        cache = evidence.cache
        results: dict[int, T] = (cache.in_hindsight if looks_ahead else cache.of_steps)[work_out]
        if step.number not in results:
            results[step.number] = work_out(evidence, step)
        return results[step.number]

    return remembered


def per_turn(work_out: Callable[["Evidence", Turn], T]) -> Callable[["Evidence", Turn], T]:
    """For a function that looks at all of a turn, and as far ahead as `in_hindsight` may."""
    of_first_step = in_hindsight(lambda evidence, step: work_out(evidence, step.turn))
    return lambda evidence, turn: of_first_step(evidence, turn.steps[0])


def indexed(
    entries_of: Callable[["Evidence", Step], Iterable[tuple[Hashable, T]]],
) -> Callable[["Evidence"], Index[T]]:
    """Turns a function that yields a step's keys and values into the index of all of them. It may not look ahead."""

    def index_of(evidence: "Evidence") -> Index[T]:
        indexes = evidence.cache.indexes
        if entries_of not in indexes:
            indexes[entries_of] = Index(evidence.timeline.steps, partial(entries_of, evidence))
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
    """Returns, in order, the actions under judgement of which `work_out` finds something. It may not look ahead."""

    def entries_of(step: Step) -> list[tuple[None, Action]]:
        return [(None, step)] if isinstance(step, Action) and work_out(evidence, step) else []

    indexes = evidence.cache.indexes
    if work_out not in indexes:
        indexes[work_out] = Index(evidence.timeline.steps, entries_of)
    return indexes[work_out].since(None, evidence.horizon)


def actions_back(
    evidence: "Evidence", last: Step, fits: Callable[..., object], *details: Hashable, after: int = 0
) -> Iterator[Action]:
    """Yields the conversation's actions for which `fits(evidence, action, *details)` holds, from `last` backwards.

    It remembers the stretches in which nothing fits, so many searches cost no more than one. `fits` may not look ahead.
    """
    steps, origin = evidence.timeline.steps, last.session.origin
    after = max(after, origin.turns[0].steps[0].number - 1) if origin.turns else after
    # Nothing fits from a key down to, but not including, its value.
    skips: dict[int, int] = evidence.cache.of_steps[fits, origin, *details]
    start = at = last.number
    while at > after:
        step = steps[at - 1]
        if at in skips:
            at = skips[at]
        elif isinstance(step, Action) and step.session.origin is origin and fits(evidence, step, *details):
            if at < start:
                skips[start] = at
            yield step
            start = at = at - 1
        else:
            at -= 1
    if at < start:
        skips[start] = at


def latest_action(
    evidence: "Evidence", last: Step, fits: Callable[..., object], *details: Hashable, after: int = 0
) -> Action | None:
    return next(actions_back(evidence, last, fits, *details, after=after), None)
