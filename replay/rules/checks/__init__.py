"""The read, edit, verify loop."""

from replay.rules.checks.context import Context, Relatives, context_of, contexts_of
from replay.rules.checks.runs import Outcome, Run, runs_of
from replay.rules.checks.slips import BlindRetry, Guess, blind_retry_of, guess_behind

__all__ = [
    "BlindRetry",
    "Context",
    "Guess",
    "Outcome",
    "Relatives",
    "Run",
    "blind_retry_of",
    "context_of",
    "contexts_of",
    "guess_behind",
    "runs_of",
]
