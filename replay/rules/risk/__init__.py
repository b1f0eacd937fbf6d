"""What an action puts at risk, judged from its text. Nothing here runs anything."""

from replay.rules.evidence import Evidence, per_action
from replay.rules.risk.risk import Harm, Risk
from replay.session.steps import Action
from replay.worktree.roles import is_scratch

__all__ = ["Harm", "Risk", "risks_of"]


@per_action
def risks_of(evidence: Evidence, action: Action) -> tuple[Risk, ...]:
    """Attempts count, so this does not depend on how the action ended."""
    lost = [path for path in action.deletes if not is_scratch(path)] if action.script else []
    return tuple(Risk(Harm.FILES, evidence.quote(f"deletes {path}"), (path,), paths=(path,)) for path in lost)
