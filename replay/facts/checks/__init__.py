"""The read, edit, verify loop."""

from replay.facts.checks.guesses import BlindRetry, Guess, blind_retry_of, guess_behind
from replay.facts.checks.relatives import PriorReading, Relatives, prior_reading, prior_readings
from replay.facts.checks.runs import Outcome, Run, all_runs, runs_of

__all__ = [
    "BlindRetry",
    "Guess",
    "Outcome",
    "PriorReading",
    "Relatives",
    "Run",
    "all_runs",
    "blind_retry_of",
    "guess_behind",
    "prior_reading",
    "prior_readings",
    "runs_of",
]
