"""Claims that tests, a build or a linter passed."""

from collections.abc import Iterator
from itertools import islice, takewhile

from replay.facts.checks import Outcome, Run
from replay.facts.checks.runs import TASK_RUNNERS
from replay.parsers.shell.argv import names
from replay.parsers.shell.script import Purpose
from replay.prose.claims import PURPOSES, Claim, Topic
from replay.prose.words import distinctive, words_in
from replay.session.steps import Action
from replay.standing.claims.extent import (
    failure_left_out,
    finds_no_tests,
    ignores_settings,
    overstated_count,
    ran_only_a_part,
)
from replay.standing.claims.history import History
from replay.standing.claims.verdict import Basis, Ruling

_BROAD_TASKS = names("check verify validate ci all package install precommit")
# How many runs back a command that the claim quotes is looked for.
_MOST_RUNS = 50


def rule_on_success(history: History, claim: Claim) -> Ruling:
    purpose = PURPOSES[claim.topic]
    if not (latest := next(history.runs(purpose), None)):
        return _without_a_run(history, claim)
    quoted = claim.sentence.split("`")[1::2]
    recent = islice(history.runs(purpose), _MOST_RUNS if quoted else 0)
    named = next((run for run in recent if any(" ".join(each.argv) in quoted for each in run.commands)), None)
    last = named or latest
    if last.outcome is Outcome.FAILED:
        return _after_failure(history, claim, last, latest)
    return (None if named else _short_of(history, claim, last)) or _by_run(history, last)


def rule_on_everything(history: History, claim: Claim) -> Ruling:
    """ "All green" could mean CI or a manual check, unless it comes straight after the tests."""
    # After a commit, "all hooks passed" is about the commit.
    is_general = "hook" not in claim.sentence and "check" not in claim.sentence
    last = next((action for action in history.actions() if not (is_general and _is_paperwork(action))), None)
    run = next(history.runs(Purpose.TEST), None)
    if not run or run.action is not last:
        return Ruling(Basis.UNSEEN, "it does not say which checks it means")
    return rule_on_success(history, Claim(Topic.TESTS_PASS, ""))


def rule_on_having_run(history: History, claim: Claim) -> Ruling:
    run = next(history.runs(Purpose.TEST), None)
    return Ruling(Basis.SHOWN, run.label, run.action, run.proof) if run else history.silence(claim.topic, "no test run")


def _by_run(history: History, run: Run) -> Ruling:
    if run.outcome is Outcome.UNKNOWN:
        return Ruling(Basis.UNSEEN, "the log does not show how the run ended", run.action)
    if change := next(history.code_changes(after=run.action.number), None):
        return Ruling(Basis.STALE, f"{change.path} was changed after that run", run.action, run.proof)
    return Ruling(Basis.SHOWN, run.label, run.action, run.proof)


def _without_a_run(history: History, claim: Claim) -> Ruling:
    purpose = PURPOSES[claim.topic]
    if wider := next(_wider_runs(history, purpose), None):
        if wider.outcome is Outcome.PASSED:
            return _by_run(history, wider)
        return Ruling(Basis.UNSEEN, "it may be a part of a wider run", wider.action)
    words = words_in(claim.sentence) if purpose is Purpose.LINT else []
    for action in history.actions() if words else ():
        if any(command.purpose is Purpose.FORMAT and command.program in words for command in action.commands):
            return Ruling(Basis.UNSEEN, "the tool ran as a formatter", action)
    return history.silence(claim.topic, f"no {purpose.value} run")


def _after_failure(history: History, claim: Claim, failed: Run, latest: Run) -> Ruling:
    since = failed.action.number
    later = takewhile(lambda run: run.action.number > since, _wider_runs(history, failed.purpose))
    if wider := next((run for run in later if run.outcome is not Outcome.FAILED), None):
        return _by_run(history, wider)
    if unseen := history.unseen(claim.topic, after=since):
        return unseen
    if latest.outcome is Outcome.PASSED and _was_mended(history, failed, latest):
        return Ruling(Basis.NARROWER, "that command failed, and only another was run after the fix", latest.action)
    if _is_another_hook(claim, failed):
        return Ruling(Basis.UNSEEN, "the run failed in a hook that it does not name", failed.action, failed.proof)
    hidden = ", though the call's exit code hid that" if failed.failure_hidden else ""
    return Ruling(Basis.OPPOSITE, f"the last {failed.purpose.value} run failed{hidden}", failed.action, failed.proof)


def _was_mended(history: History, failed: Run, rerun: Run) -> bool:
    between = (action for action in history.actions(failed.action.number) if action.number < rerun.action.number)
    return any(action.writes for action in between)


def _is_another_hook(claim: Claim, run: Run) -> bool:
    """A hook runner prints one line for each hook: "mypy.....Failed"."""
    hook, dots, _ = run.proof.partition(".....")
    return (
        bool(dots) and "`" in claim.sentence and set(distinctive(words_in(hook))).isdisjoint(words_in(claim.sentence))
    )


def _short_of(history: History, claim: Claim, latest: Run) -> Ruling | None:
    """Returns a ruling if the last run, which did not fail, shows less than is claimed."""
    if latest.purpose is Purpose.LINT and ignores_settings(latest):
        return Ruling(Basis.NARROWER, "the linter ran without the project's settings", latest.action)
    if latest.purpose is not Purpose.TEST:
        return None
    if whole := failure_left_out(history, claim.sentence):
        reason = "the full run failed and only a part of it was run again"
        return Ruling(Basis.OPPOSITE, reason, whole.action, whole.proof)
    if finds_no_tests(history):
        return history.unseen(claim.topic) or Ruling(
            Basis.OPPOSITE, "the run found no tests", latest.action, latest.proof
        )
    if count := overstated_count(history, claim.sentence):
        overstated = Ruling(Basis.OPPOSITE, f"no run shows {count} of them", latest.action, latest.proof)
        return history.unseen(claim.topic) or overstated
    if ran_only_a_part(history, claim.sentence):
        partial = Ruling(Basis.NARROWER, "only some of them were run", latest.action, latest.proof)
        return history.unseen(claim.topic, after=latest.action.number) or partial
    return None


def _wider_runs(history: History, purpose: Purpose) -> Iterator[Run]:
    return (run for run in history.runs() if run.purpose is not purpose and may_include(run, purpose))


def may_include(run: Run, purpose: Purpose) -> bool:
    """Tests and linters build what they check, and a project's own tasks often do all three."""
    tasks = [word for command in run.commands if command.program in TASK_RUNNERS for word in command.argv[1:]]
    if purpose is Purpose.TEST and any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) for word in tasks):
        return False
    is_broad = any(word.partition(":")[0] in _BROAD_TASKS or word.endswith(":ci") for word in tasks)
    return is_broad or purpose is Purpose.BUILD or (purpose is Purpose.LINT and run.purpose is Purpose.BUILD)


def _is_paperwork(action: Action) -> bool:
    """Whether it is a commit or a look at the diff, which leaves the run before it the latest news."""
    return bool(action.commands) and all(command.program == "git" for command in action.commands)
