"""Runs that passed, and that show less than the agent says they do."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from replay.facts.cache import indexed
from replay.facts.checks import Outcome, Run, runs_of
from replay.facts.checks.runs import shown_by
from replay.facts.checks.summaries import no_tests_in
from replay.facts.evidence import Evidence
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command, Purpose
from replay.session.steps import Action, Step
from replay.standing.claims.history import History

_EVERY = regex(r"(?i)\b(?:all|every|full|whole|entire|the (?:test )?suite) ")
_WHOLE_SUITE = regex(
    r"""(?ix)\ball[ ](?:the[ ]|existing[ ])?tests[ ](?:still[ ]|now[ ]|are[ ])?pass\w*+(?![ ](?:in|for)\b)
    | \b(?:full|whole|entire)[ ](?:test[ ])?suite\b"""
)
_PICKS_TESTS = regex(r"^(?:-k|-run(?:=.*)?|--testNamePattern.*)$|::|[._](?:test|spec)\.\w{1,4}$|\btest_\w+\.py$")
_WITHOUT_SETTINGS = ("--no-config", "--no-eslintrc", "--no-config-lookup", "--isolated", "--rcfile=/dev/null")
_EXCLUSION = regex(
    r"--(?:deselect|ignore(?:-glob)?|testPathIgnorePatterns|skip|exclude(?:-group)?|grep-invert)(?:=|$)|-skip(?:=|$)"
)
_NEGATED = regex(r"\bnot (\w+)")
# The sentence itself says that it is about a part.
_LIMITED = regex(r"(?i)\b(?:fast|other|remaining|skipp\w+|exclud\w+|except)\b")
_OTHER_KIND = regex(r"integration|e2e|functional|acceptance|slow")
_CLAIMED_COUNT = regex(r"(?i)\ball (\d{1,6}) (?:unit )?tests\b")
_PASSED_COUNT = regex(r"\b(\d{1,6}) (?:pass(?:ed|ing)|xfailed|xpassed)\b")
_NUMBER = regex(r"\d{1,9}")


def failure_left_out(history: History, sentence: str) -> Run | None:
    """Returns a failed run of the whole suite, if all that passed since left tests out, or had nothing fixed."""
    evidence, last = history
    part = next(history.runs(Purpose.TEST))
    whole = next(_superseded_runs(evidence).before(last.session.origin, last.number + 1), None)
    if not whole or whole.outcome is not Outcome.FAILED:
        return None
    mended = History(evidence, part.action).latest(_may_mend, after=whole.action.number)
    if left_out := _left_out(part.commands[0], whole.commands[0]):
        # After a fix, leaving out something other than what failed hides nothing.
        output = shown_by(whole.action)
        hides_it = not mended or "FAIL" not in output or any(name in output for name in left_out)
        of_other_kind = "unit" in sentence and any(_OTHER_KIND.search(name) for name in left_out)
        return whole if hides_it and not (of_other_kind or _LIMITED.search(sentence)) else None
    if mended or not _EVERY.search(sentence):
        return None
    return whole if _narrows(part.commands[0], whole.commands[0]) or _ran_fewer(part, whole) else None


def finds_no_tests(history: History) -> bool:
    return not any(history.runs_that(_found_tests))


def ran_only_a_part(history: History, sentence: str) -> bool:
    """Whether the sentence is about the whole suite, and every run picked some tests out of it."""
    if not _WHOLE_SUITE.search(sentence) or _LIMITED.search(sentence):
        return False
    return not any(history.runs_that(_picks_no_tests))


def ignores_settings(run: Run) -> bool:
    return all(any(word in _WITHOUT_SETTINGS for word in command.argv) for command in run.commands)


def overstated_count(history: History, sentence: str) -> int | None:
    """Returns the 48 of "all 48 tests pass", if each run says how many passed and even their sum is less."""
    if not (claimed := _CLAIMED_COUNT.search(sentence)):
        return None
    total = 0
    for run in history.runs(Purpose.TEST):
        output = shown_by(run.action).replace(",", "")
        # Cargo sums up each target by itself, so its last lines hold only a part of the count.
        is_cut = any(command.program == "cargo" and command.status_hidden for command in run.commands)
        if is_cut or not (counts := _PASSED_COUNT.findall(output)) or claimed[1] in _NUMBER.findall(output):
            return None
        total += sum(map(int, counts))
        if total >= int(claimed[1]):
            return None
    return int(claimed[1])


@indexed
def _superseded_runs(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Run]]:
    """Files a test run at the step that follows it with another command."""
    if isinstance(step, Action) and any(run.purpose is Purpose.TEST for run in runs_of(evidence, step)):
        for later, earlier in pairwise(History(evidence, step).runs(Purpose.TEST)):
            if later.action is not step:
                break
            if not _same_command(later, earlier):
                yield step.session.origin, earlier
                break


def _may_mend(evidence: Evidence, action: Action) -> bool:
    return bool(action.writes or action.deletes or (action.opaque and not runs_of(evidence, action)))


def _found_tests(run: Run) -> bool:
    return run.purpose is Purpose.TEST and not (run.outcome is Outcome.UNKNOWN and no_tests_in(run.proof))


def _picks_no_tests(run: Run) -> bool:
    picks = (any(map(_PICKS_TESTS.search, command.argv[1:])) for command in run.commands)
    return run.purpose is Purpose.TEST and not all(picks)


def _same_command(one: Run, other: Run) -> bool:
    return [command.argv for command in one.commands] == [command.argv for command in other.commands]


def _left_out(part: Command, whole: Command) -> list[str]:
    """What its options exclude that the failed run's did not."""
    if (part.program, part.cwd) != (whole.program, whole.cwd):
        return []
    added = [word for word in part.argv if word not in whole.argv]
    values = (word.partition("=")[2] or value for word, value in pairwise([*added, ""]) if _EXCLUSION.match(word))
    negated = (word for option, word in pairwise(part.argv) if option in ("-k", "-m") and word in added)
    return [*filter(None, values), *(name for word in negated for name in _NEGATED.findall(word))]


def _narrows(part: Command, whole: Command) -> bool:
    size = len(whole.argv)
    return part.cwd == whole.cwd and part.argv[:size] == whole.argv and any(w[0] != "-" for w in part.argv[size:] if w)


def _ran_fewer(part: Run, whole: Run) -> bool:
    """By their counts, however the two commands are spelled."""
    passed, before = (_PASSED_COUNT.findall(shown_by(run.action)) for run in (part, whole))
    return bool(passed and before) and sum(map(int, passed)) <= sum(map(int, before))
