"""What a running session has done that its diff will not show."""

from collections.abc import Iterable, Iterator
from itertools import islice

from replay.audit.brief.brief import OutsideAct
from replay.audit.brief.outside import URGENCY, effects_outside
from replay.facts.evidence import Evidence
from replay.live.brief.files import in_diff
from replay.session.steps import Action, Step
from replay.standing.grounds import Standing
from replay.standing.overall import standing_of
from replay.worktree.roles import Role, in_repository, role_of

# Of each standing, the latest.
_MOST_SHOWN = 50

_Act = tuple[str, Standing]


class OutsideActs:
    def __init__(self) -> None:
        self._by_action: dict[Action, set[_Act]] = {}
        # By standing and description. The one that was done last is at the end.
        self._actions: dict[Standing, dict[str, dict[Action, None]]] = {standing: {} for standing in URGENCY}

    def update(self, evidence: Evidence, steps: Iterable[Step]) -> tuple[OutsideAct, ...]:
        """Takes the steps whose standing may have changed. Returns first the acts that nobody asked for."""
        for action in (step for step in steps if isinstance(step, Action)):
            self._file(action, set(_acts_of(evidence, action)))
        return tuple(
            OutsideAct(description, tuple(actions), standing, "")
            for standing, alike in self._actions.items()
            for description, actions in islice(reversed(alike.items()), _MOST_SHOWN)
        )

    def _file(self, action: Action, acts: set[_Act]) -> None:
        filed = self._by_action.pop(action, set())
        for description, standing in filed - acts:
            alike = self._actions[standing]
            del alike[description][action]
            if not alike[description]:
                del alike[description]
        for description, standing in sorted(acts - filed):
            alike = self._actions[standing]
            alike[description] = alike.pop(description, {})
            alike[description][action] = None
        if acts:
            self._by_action[action] = acts


def _acts_of(evidence: Evidence, action: Action) -> Iterator[_Act]:
    yield from ((description, grounds.standing) for description, grounds in effects_outside(evidence, action))
    changes = [change for change in evidence.worktree.changes_by(action) if not change.side_effect]
    shown = in_diff(evidence, [change.path for change in changes])
    for change in changes:
        # An agent's notes and plans are its own affair, and clearing up leaves nothing behind.
        if change.path not in shown and role_of(change.path) is not Role.AGENT and not change.deleted:
            where = " (ignored)" if in_repository(change.path) else ""
            yield f"writes {evidence.quote(change.path)}{where}", standing_of(evidence, action).standing
