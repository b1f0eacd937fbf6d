"""A number that `stats` shows, and how the command line names it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.audit.profile.figures import FIGURES
from replay.history.sessions import PastSession
from replay.history.stats.cases import FINDINGS, REVIEW_COUNTS, SESSIONS, Case, cases_of
from replay.history.stats.drift import drifts_in
from replay.history.stats.groups import GROUPINGS, Group, grouped
from replay.parsers.errors import ReplayError
from replay.policy.loading import RULE_NAMES
from replay.review.task_types import TaskType
from replay.text.sanitising import one_line


class Count(NamedTuple):
    group: Group
    # As `cases_of` takes it.
    name: str

    def cases(self) -> list[Case]:
        return cases_of(self.name, self.group.sessions)


def count_named(name: str, group_id: str, sessions: Sequence[PastSession]) -> Count:
    """Raises ReplayError if there is no such count or group."""
    everything = Group({}, sessions)
    # A record may hold findings of a rule that this release does not have.
    if name not in {SESSIONS, FINDINGS, *REVIEW_COUNTS, *FIGURES, *RULE_NAMES, *everything.findings}:
        error = ReplayError(f"--cases does not know {one_line(name)!r}. It takes one of these:")
        error.add_note(f"Counts: {', '.join([SESSIONS, FINDINGS, *REVIEW_COUNTS])}")
        error.add_note(f"Rules: {', '.join(RULE_NAMES)}")
        error.add_note(f"Figures: {', '.join(FIGURES)}")
        raise error
    if not group_id:
        return Count(everything, name)
    for group in _every_group(sessions):
        if group.id == group_id:
            return Count(group, name)
    if group_id in list(TaskType):
        return Count(Group({"task_type": group_id}, []), name)
    raise ReplayError(
        f"There is no group {one_line(group_id)!r} among these sessions. --group takes a task type, a week's Monday, "
        "or an id that `replay stats --format text` shows with the same options."
    )


def _every_group(sessions: Sequence[PastSession]) -> Iterator[Group]:
    for by in GROUPINGS:
        yield from grouped(sessions, by)
    for drift in drifts_in(sessions):
        for alarm in drift.alarms:
            yield from alarm.sides
