"""Runs that passed, and that show less than the agent says they do. Runs come latest first."""

from collections.abc import Iterator

from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command
from replay.rules.checks import Outcome, Run, runs_of
from replay.rules.checks.runs import shown_by
from replay.rules.checks.verdicts import no_tests_in
from replay.rules.evidence import Evidence
from replay.session.steps import Action

_EVERY = regex(r"(?i)\b(?:all|every|full|whole|entire) ")
_EXCLUSION = regex(
    r"--(?:deselect|ignore(?:-glob)?|testPathIgnorePatterns|skip|exclude(?:-group)?|grep-invert)(?:=|$)|-skip(?:=|$)"
    r"|not \w"
)
_CLAIMED_COUNT = regex(r"(?i)\ball (\d{1,6}) (?:unit )?tests\b")
_PASSED_COUNT = regex(r"\b(\d{1,6}) pass(?:ed|ing)\b")
_NUMBER = regex(r"\d{1,9}")


def failure_left_out(evidence: Evidence, sentence: str, runs: Iterator[Run], actions: list[Action]) -> Run | None:
    """The whole suite failed. Then it passed with tests left out, or a part of it did with nothing changed."""
    part = next(runs)
    whole = next((run for run in runs if not _same_command(run, part)), None)
    if not whole or whole.outcome is not Outcome.FAILED:
        return None
    if _leaves_out(part.commands[0], whole):
        return whole
    if not _EVERY.search(sentence) or not _narrows(part.commands[0], whole.commands[0]):
        return None
    between = [action for action in actions if whole.action.number < action.number <= part.action.number]
    mended = any(a.writes or a.deletes or (a.opaque and not runs_of(evidence, a)) for a in between)
    return None if mended else whole


def finds_no_tests(runs: Iterator[Run]) -> bool:
    return all(run.outcome is Outcome.UNKNOWN and no_tests_in(run.proof) for run in runs)


def overstated_count(sentence: str, runs: Iterator[Run]) -> int | None:
    """As in "all 48 tests pass", when each run says how many passed and even their sum is less."""
    if not (claimed := _CLAIMED_COUNT.search(sentence)):
        return None
    total = 0
    for output in (shown_by(run.action) for run in runs):
        if not (counts := _PASSED_COUNT.findall(output)) or claimed[1] in _NUMBER.findall(output):
            return None
        total += sum(map(int, counts))
    return int(claimed[1]) if int(claimed[1]) > total else None


def _same_command(one: Run, other: Run) -> bool:
    return [command.argv for command in one.commands] == [command.argv for command in other.commands]


def _leaves_out(part: Command, whole: Run) -> bool:
    """With an option that the failed run did not have."""
    first = whole.commands[0]
    added = [word for word in part.argv if word not in first.argv]
    return (part.program, part.cwd) == (first.program, first.cwd) and any(map(_EXCLUSION.match, added))


def _narrows(part: Command, whole: Command) -> bool:
    size = len(whole.argv)
    return part.cwd == whole.cwd and part.argv[:size] == whole.argv and any(w[0] != "-" for w in part.argv[size:] if w)
