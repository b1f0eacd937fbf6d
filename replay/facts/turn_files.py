"""What a turn did to each file, gathered once for all of its actions."""

from collections import defaultdict
from typing import NamedTuple

from replay.facts.cache import per_turn
from replay.facts.evidence import Evidence
from replay.session.steps import Action, Turn
from replay.worktree.changes import Change


class TurnFiles(NamedTuple):
    """Each is by path."""

    first_readers: dict[str, Action]
    first_writers: dict[str, Action]
    # With those that it only set out to make.
    changes: dict[str, list[Change]]


@per_turn
def files_of(evidence: Evidence, turn: Turn) -> TurnFiles:
    changes = defaultdict(list)
    for action in turn.actions:
        for change in evidence.worktree.intended_by(action):
            changes[change.path].append(change)
    readers = {path: action for action in reversed(turn.actions) for path in action.reads}
    writers = {path: action for action in reversed(turn.actions) for path in action.writes}
    return TurnFiles(readers, writers, dict(changes))
