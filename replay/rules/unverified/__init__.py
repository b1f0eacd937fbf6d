"""Work that was not checked before it was handed over."""

from collections.abc import Iterator

from replay.facts.checks import all_runs
from replay.facts.evidence import Evidence
from replay.rules.finding import Finding
from replay.rules.unverified.guesses import guesses
from replay.rules.unverified.pushes import unchecked_pushes
from replay.rules.unverified.untested import untested_code


def check(evidence: Evidence) -> Iterator[Finding]:
    runs = all_runs(evidence)
    yield from untested_code(evidence, runs)
    yield from unchecked_pushes(evidence)
    yield from guesses(evidence, runs)
