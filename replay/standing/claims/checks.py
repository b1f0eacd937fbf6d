"""Claims that tests, a build or a linter passed."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from operator import attrgetter

from replay.facts.cache import indexed
from replay.facts.checks import Outcome, Run
from replay.facts.checks.runs import TASK_RUNNERS
from replay.facts.evidence import Evidence
from replay.parsers.shell.argv import names
from replay.parsers.shell.script import Purpose
from replay.prose.claims import PURPOSES, Claim, Topic
from replay.prose.words import distinctive, words_in
from replay.session.steps import Action, Step
from replay.standing.claims.extent import (
    failure_left_out,
    finds_no_tests,
    ignores_settings,
    overstated_count,
    ran_only_a_part,
)
from replay.standing.claims.history import History, is_any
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
    last = history.latest(_is_not_paperwork if is_general else is_any)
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
    if wider := next(history.runs_that(_is_wider, purpose), None):
        if wider.outcome is Outcome.PASSED:
            return _by_run(history, wider)
        return Ruling(Basis.UNSEEN, "it may be a part of a wider run", wider.action)
    if purpose is Purpose.LINT and (formatting := _latest_formatting(history, words_in(claim.sentence))):
        return Ruling(Basis.UNSEEN, "the tool ran as a formatter", formatting)
    return history.silence(claim.topic, f"no {purpose.value} run")


def _after_failure(history: History, claim: Claim, failed: Run, latest: Run) -> Ruling:
    since = failed.action.number
    if wider := next(history.runs_that(_is_wider_and_not_failed, failed.purpose, after=since), None):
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
    before_rerun = History(history.evidence, rerun.action).actions(_writes, after=failed.action.number)
    return any(action is not rerun.action for action in before_rerun)


def _writes(evidence: Evidence, action: Action) -> bool:
    return bool(action.writes)


def _latest_formatting(history: History, programs: Iterable[str]) -> Action | None:
    index, last = _formatters(history.evidence), history.last
    each_latest = (next(index.before((last.session.origin, program), last.number + 1), None) for program in programs)
    return max(filter(None, each_latest), key=attrgetter("number"), default=None)


@indexed
def _formatters(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    if isinstance(step, Action):
        yield from (((step.session.origin, c.program), step) for c in step.commands if c.purpose is Purpose.FORMAT)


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


def _is_wider(run: Run, purpose: Purpose) -> bool:
    return run.purpose is not purpose and may_include(run, purpose)


def _is_wider_and_not_failed(run: Run, purpose: Purpose) -> bool:
    return run.outcome is not Outcome.FAILED and _is_wider(run, purpose)


def may_include(run: Run, purpose: Purpose) -> bool:
    """Tests and linters build what they check, and a project's own tasks often do all three."""
    tasks = [word for command in run.commands if command.program in TASK_RUNNERS for word in command.argv[1:]]
    if purpose is Purpose.TEST and any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) for word in tasks):
        return False
    is_broad = any(word.partition(":")[0] in _BROAD_TASKS or word.endswith(":ci") for word in tasks)
    return is_broad or purpose is Purpose.BUILD or (purpose is Purpose.LINT and run.purpose is Purpose.BUILD)


def _is_not_paperwork(evidence: Evidence, action: Action) -> bool:
    """A commit or a look at the diff leaves the run before it the latest news."""
    return not action.commands or any(command.program != "git" for command in action.commands)
