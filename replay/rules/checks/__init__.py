"""The read, edit, verify loop."""

from replay.rules.checks.context import Context, Relatives, context_of
from replay.rules.checks.runs import Outcome, Run, runs_of

__all__ = ["Context", "Outcome", "Relatives", "Run", "context_of", "runs_of"]
