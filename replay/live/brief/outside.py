"""What a running session has done that its diff will not show."""

from collections.abc import Iterable, Iterator
from itertools import chain

from replay.audit.brief.brief import OutsideAct
from replay.audit.brief.outside import URGENCY, effects_outside
from replay.facts.evidence import Evidence
from replay.live.brief.files import in_diff
from replay.parsers.events import Status
from replay.session.steps import Action
from replay.standing.grounds import Standing
from replay.standing.overall import standing_of
from replay.worktree.roles import Role, in_repository, role_of

_Act = tuple[str, Standing]


class OutsideActs:
    def __init__(self) -> None:
        self._by_action: dict[Action, set[_Act]] = {}
        # By standing and description. The one that was done last is at the end.
        self._acts: dict[Standing, dict[str, OutsideAct]] = {standing: {} for standing in URGENCY}

    def update(self, evidence: Evidence, actions: Iterable[Action]) -> tuple[OutsideAct, ...]:
        """Takes the actions whose standing may have changed. Returns first the acts that nobody asked for."""
        for action in actions:
            acts, filed = set(_acts_of(evidence, action)), self._by_action.pop(action, set())
            for description, standing in filed - acts:
                self._take_out(action, description, standing)
            for description, standing in sorted(acts - filed):
                self._put_in(action, description, standing)
            if acts:
                self._by_action[action] = acts
        return tuple(chain.from_iterable(reversed(alike.values()) for alike in self._acts.values()))

    def _put_in(self, action: Action, description: str, standing: Standing) -> None:
        earlier = self._acts[standing].pop(description, None)
        steps = (*earlier.steps, action) if earlier else (action,)
        self._acts[standing][description] = OutsideAct(description, steps, standing, "")

    def _take_out(self, action: Action, description: str, standing: Standing) -> None:
        act = self._acts[standing][description]
        if steps := tuple(step for step in act.steps if step is not action):
            self._acts[standing][description] = act._replace(steps=steps)
        else:
            del self._acts[standing][description]


def _acts_of(evidence: Evidence, action: Action) -> Iterator[_Act]:
    failed = " (the call failed)" if action.status is Status.FAILED else ""
    yield from ((description + failed, grounds.standing) for description, grounds in effects_outside(evidence, action))
    changes = [change for change in evidence.worktree.changes_by(action) if not change.side_effect]
    shown = in_diff(evidence, [change.path for change in changes])
    for change in changes:
        # An agent's notes and plans are its own affair, and clearing up leaves nothing behind.
        if change.path not in shown and role_of(change.path) is not Role.AGENT and not change.deleted:
            where = " (ignored)" if in_repository(change.path) else ""
            yield f"writes {evidence.quote(change.path)}{where}", standing_of(evidence, action).standing
