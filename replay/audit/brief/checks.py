"""How the tests, the linter and the build last ended."""

from collections.abc import Sequence

from replay.audit.brief.brief import Check
from replay.facts.checks import Run, runs_of
from replay.facts.checks.runs import TASK_RUNNERS
from replay.facts.evidence import Evidence
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose
from replay.session.steps import Action
from replay.worktree.roles import is_source

IN_ORDER = (Purpose.TEST, Purpose.LINT, Purpose.BUILD)
_MOST_OTHER_SUITES = 2
_SUITE = regex(r"tests?(?:[:_-][\w:-]+)?|e2e|integration")
# Where the output and the caches go, and where the program is installed, say nothing of what was checked.
_PLUMBING = regex(r" 2>&1|\b(?:env )?\w*(?:CACHE|TMP)\w*=\S+ (?:[~/]\S*/)?|^[~/]\S*/")


def last_checks(evidence: Evidence, actions: Sequence[Action]) -> tuple[Check, ...]:
    """Returns the last run of each kind, and after the last of the tests, that of any other named suite."""
    runs = [run for action in actions for run in runs_of(evidence, action) if not run.is_baseline]
    last = {run.purpose: run for run in runs}
    suites = {suite: run for run in runs if run.purpose is Purpose.TEST for suite in _suites_of(run)}
    others = [
        run for run in sorted(suites.values(), key=lambda run: -run.action.number) if run is not last[Purpose.TEST]
    ]
    chosen = [*last.values(), *others[:_MOST_OTHER_SUITES]]
    chosen.sort(key=lambda run: IN_ORDER.index(run.purpose))
    return tuple(check_of(evidence, run, _changed_since(evidence, run, actions)) for run in chosen)


def check_of(evidence: Evidence, run: Run, changed: tuple[str, ...]) -> Check:
    """`changed` is the source files that have changed since the run."""
    return Check(run.purpose, run.outcome, commands_of(evidence, [run]), evidence.quote(run.proof), run.action, changed)


def commands_of(evidence: Evidence, runs: Sequence[Run]) -> str:
    return evidence.quote("; ".join(_PLUMBING.sub("", command.text) for run in runs for command in run.commands))


def _suites_of(run: Run) -> list[str]:
    """A project's tasks, such as `make test-e2e`, each run tests of their own."""
    tasks = (command.argv[1:3] for command in run.commands if command.program in TASK_RUNNERS)
    return [word for words in tasks for word in words if _SUITE.fullmatch(word)][:1]


def _changed_since(evidence: Evidence, run: Run, actions: Sequence[Action]) -> tuple[str, ...]:
    later = (action for action in actions if action.number > run.action.number)
    changes = (change for action in later for change in evidence.worktree.changes_by(action))
    paths = dict.fromkeys(change.path for change in changes if not (change.formats or change.by_git))
    branch = evidence.branch
    return tuple(path for path in paths if is_source(path) and (not branch or branch.contains(path)))
