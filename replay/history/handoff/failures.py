"""What went wrong in a session, and was not put right."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.checks import Outcome
from replay.parsers.events import Kind, Status
from replay.parsers.shell.script import Purpose
from replay.review.review import Review
from replay.session.steps import Action


class Failure(NamedTuple):
    step: int
    action: str
    # "failed", "denied" or "no result"
    outcome: str
    detail: str


def failures_in(review: Review) -> Iterator[Failure]:
    """A search that finds nothing exits 1 too, and is no failure."""
    report, timeline = review.audit.report, review.audit.timeline
    standing: dict[str, Failure] = {}
    for action in timeline.actions:
        runs = report.actions[action].runs
        for run in runs:
            if run.outcome is Outcome.PASSED:
                standing.pop(run.purpose, None)
            elif run.outcome is Outcome.FAILED:
                standing[run.purpose] = Failure(action.number, run.text, "failed", run.proof or _complaint(action))
        if action.status is Status.DENIED:
            standing[action.target] = Failure(action.number, named(action), "denied", action.answer)
        elif action.status is Status.OK:
            standing.pop(action.target, None)
        elif action.status is Status.FAILED and not runs and _is_work(action):
            standing[action.target] = Failure(action.number, named(action), "failed", _complaint(action))
    yield from sorted(standing.values())
    stop = report.stops.get(timeline.sessions[-1])
    lost = [action for action in (stop.steps if stop else ()) if action.status is Status.UNKNOWN]
    yield from (Failure(action.number, named(action), "no result", "It may have run in part.") for action in lost)


def _is_work(action: Action) -> bool:
    if action.by_user:
        return False
    if action.kind is Kind.SHELL:
        return not action.commands or any(command.purpose is not Purpose.LOOK for command in action.commands)
    return action.kind not in (Kind.READ, Kind.SEARCH, Kind.PLAN)


def named(action: Action) -> str:
    return action.target if action.kind is Kind.SHELL else f"{action.verb} {action.target}"


def _complaint(action: Action) -> str:
    return action.output.text.strip().rpartition("\n")[2]
