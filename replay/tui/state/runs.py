"""Runs of steps that the list folds into one row."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from replay.audit.audit import Audit
from replay.facts.tiers import Tier
from replay.parsers.events import Kind, Status
from replay.parsers.patterns import regex
from replay.session.steps import Action, Speech, Step, Voice

_SHORTEST = 3
_LONGEST_COMPARED = 400
_WAITING = regex(r"\bsleep [\d.]+\w?\s*(?:&&|;)?\s*")
_LOOKING = (Kind.READ, Kind.SEARCH, Kind.SHELL)


class RunKind(Enum):
    OTHER_WORK = auto()
    READING = auto()
    # The same call again and again, with nothing changed in between.
    POLLING = auto()


class Run(NamedTuple):
    kind: RunKind
    steps: list[Step]

    @property
    def actions(self) -> list[Action]:
        return [step for step in self.steps if isinstance(step, Action)]


def runs_in(audit: Audit) -> list[Run]:
    """A step with a finding is in no run of reading or polling."""
    flagged = {step for finding in audit.findings if finding.counts for step in finding.steps}
    runs = []
    for context, group in groupby(audit.timeline.steps, audit.report.context.get):
        steps = list(group)
        if context and len(steps) > 1:
            runs.append(Run(RunKind.OTHER_WORK, steps))
        elif not context:
            for is_plain, plain in groupby(steps, lambda step: step not in flagged and _is_plain(audit, step)):
                runs += _runs_among(audit, list(plain)) if is_plain else ()
    return runs


def _is_plain(audit: Audit, step: Step) -> bool:
    if not isinstance(step, Action):
        return isinstance(step, Speech) and step.voice in (Voice.AGENT, Voice.REASONING)
    changes = step.writes or step.deletes or audit.worktree.changes_by(step)
    return not (changes or step.by_user or step.unreadable or step.proposal or step.status is Status.DENIED)


def _runs_among(audit: Audit, steps: Sequence[Step]) -> Iterator[Run]:
    """Polling takes in the remarks between its calls. Reading takes in only the reasoning."""
    first = steps[0].number
    taken: set[Step] = set()
    for _, calls in groupby((step for step in steps if isinstance(step, Action)), _call_made):
        if len(same := list(calls)) >= _SHORTEST:
            run = list(steps[same[0].number - first : same[-1].number - first + 1])
            taken.update(run)
            yield Run(RunKind.POLLING, run)

    def reader(step: Step) -> object:
        is_read = (
            isinstance(step, Action) and step.kind in _LOOKING and audit.report.actions[step].tier is Tier.READ_ONLY
        )
        return (step.turn, step.subagent) if is_read and step not in taken else None

    unthinking = (step for step in steps if not (isinstance(step, Speech) and step.voice is Voice.REASONING))
    for who, calls_made in groupby(unthinking, reader):
        if who and len(reads := list(calls_made)) >= _SHORTEST:
            yield Run(RunKind.READING, list(steps[reads[0].number - first : reads[-1].number - first + 1]))


def _call_made(action: Action) -> object:
    """Reads of one file are of different parts, and updates to a plan each say something."""
    if action.kind in (Kind.READ, Kind.PLAN, Kind.SUBAGENT) or len(target := action.target) > _LONGEST_COMPARED:
        return action
    return action.turn, action.subagent, action.tool, _WAITING.sub("", target)
