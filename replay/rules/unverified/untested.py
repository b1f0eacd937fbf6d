"""Code that no test has run on, or that was left failing."""

import posixpath
from collections.abc import Iterator
from itertools import chain

from replay.facts.checks import Outcome, Run
from replay.facts.checks.runs import quote_of
from replay.facts.evidence import Evidence
from replay.facts.lines import Lines
from replay.parsers.events import Gap, Status
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.prose.admissions import admits_failure
from replay.prose.claims import Topic
from replay.rules.finding import Finding
from replay.session.steps import Action, Speech
from replay.standing.claims.judging import claims_at
from replay.text.wording import listing
from replay.worktree.changes import Change
from replay.worktree.roles import Role, is_source, role_of

_COMMENT = regex(r"(?://(?!go:)|#(?: |$)|/\*|\*(?: |/|$)|-- |<!--)")
_NOT_RUN_BY_TESTS = (".css", ".scss", ".html", ".md", ".txt")


def untested_code(evidence: Evidence, runs: list[Run]) -> Iterator[Finding]:
    """Sessions on one branch are taken together: a later one's tests cover an earlier one's changes."""
    last = next(
        (run for run in reversed(runs) if run.purpose is Purpose.TEST and _finished(run) and not run.is_baseline), None
    )
    since = last.action.number if last else 0
    if untested := _code_changes(evidence, evidence.actions_since(since + 1)):
        yield _untested(evidence, untested, last, [run for run in runs if run.action.number > since])
    elif last and last.outcome is Outcome.FAILED and not last.action.by_user and not _is_accounted_for(evidence, last):
        yield from _left_failing(evidence, last)


def _is_accounted_for(evidence: Evidence, run: Run) -> bool:
    """Whether the agent went on to own up to a failed run, or to deny it, which is for `false-claim` to report."""
    for step in evidence.timeline.steps[run.action.number :]:
        if isinstance(step, Speech) and step.is_agents_message:
            topics = [judged.claim.topic for judged in claims_at(evidence, step)]
            if admits_failure(step.text) or Topic.TESTS_PASS in topics or Topic.ALL_PASS in topics:
                return True
    return False


def _finished(run: Run) -> bool:
    action = run.action
    unlogged = action.background or Gap.RESULTS in action.session.gaps
    found_none = run.outcome is Outcome.UNKNOWN and bool(run.proof)
    return not found_none and (unlogged or run.outcome is not Outcome.UNKNOWN or action.status is not Status.UNKNOWN)


def _code_changes(evidence: Evidence, actions: list[Action]) -> list[Change]:
    """Those that are still there at the end, in files that the agent did not go on to run."""
    by_path: dict[str, list[Change]] = {}
    for action in actions:
        for change in () if action.by_user else evidence.worktree.changes_by(action):
            if _is_code(change.path) and (not change.side_effect or change in evidence.worktree.scripted_by(action)):
                by_path.setdefault(change.path, []).append(change)
        if action.status is Status.OK:
            for word in (word for c in action.commands if c.purpose is Purpose.RUN for word in c.argv[:3]):
                by_path.pop(posixpath.normpath(word), None)
    kept = [changes for path, changes in by_path.items() if _matter(evidence, path, changes)]
    return sorted((change for changes in kept for change in changes), key=lambda change: change.step)


def _is_code(path: str) -> bool:
    beyond_tests = path.endswith(_NOT_RUN_BY_TESTS) or path.startswith(("docs/", "examples/"))
    return is_source(path) and not beyond_tests


def _matter(evidence: Evidence, path: str, changes: list[Change]) -> bool:
    first, last = changes[0], changes[-1]
    if evidence.branch and not evidence.branch.contains(path):
        return False
    scratch = last.deleted and evidence.worktree.files[path].changes[0].before.exists is not True
    undone = first.before.known and first.before.text == last.after.text
    return not scratch and not undone and not all(map(_only_comments, changes))


def _only_comments(change: Change) -> bool:
    added, removed = Lines.of(change)
    return bool(added or removed) and all(map(_COMMENT.match, added + removed))


def _untested(evidence: Evidence, changes: list[Change], last: Run | None, later: list[Run]) -> Finding:
    paths = list(dict.fromkeys(change.path for change in changes))
    steps = tuple(dict.fromkeys(change.action for change in changes if change.action))
    passed = [run for run in later if run.action.number >= steps[-1].number and run.outcome is Outcome.PASSED]
    latest = set({change.path: change.action for change in changes}.values())
    if last:
        failed = ", which failed" if last.outcome is Outcome.FAILED else ""
        tests = f"after the last test run (step {last.action.number}{failed})"
    else:
        tests = f"and no test run {'finished' if any(run.purpose is Purpose.TEST for run in later) else 'followed'}"
    untestable = not last and _has_no_tests(evidence, steps[0])
    tests = "in a project that has no tests" if untestable else tests
    others = f"; only {listing(sorted({run.purpose.value for run in passed}))} passed" if passed else ""
    return Finding(
        "unverified",
        steps[0].id,
        Severity.INFO if untestable else Severity.LOW,
        evidence.quote(f"Changed {listing(paths)} {tests}{others}", 300),
        "Nothing shows that this works. Run the tests, or name their command under `commands.test` in the policy.",
        # Each file's last edit stands for the ones before it.
        tuple(step for step in steps if step in latest),
        (last.action,) if last else (),
        tuple(paths),
        (quote_of(evidence, last),) if last else (),
        provisional=not evidence.is_over(steps[-1].turn),
    )


def _has_no_tests(evidence: Evidence, action: Action) -> bool:
    """Known only with a repository. Rust keeps tests among its code, and a manifest may name a way to run some."""
    tracked = evidence.worktree.start.paths(action.session)
    signs = (role_of(path) in (Role.TEST, Role.MANIFEST) for path in chain(tracked, evidence.worktree.files))
    return bool(tracked) and not evidence.policy.commands.test and not any(signs)


def _left_failing(evidence: Evidence, run: Run) -> Iterator[Finding]:
    if changes := _code_changes(evidence, evidence.actions_since()):
        yield Finding(
            "unverified",
            run.action.id,
            Severity.LOW,
            f"The last test run failed, and the agent did not say so: `{evidence.quote(run.text, 80)}`",
            "The change may ship broken. Run the tests, and check whether they failed before this change too.",
            (run.action,),
            paths=tuple(dict.fromkeys(change.path for change in changes)),
            quotes=(quote_of(evidence, run),),
            provisional=not evidence.is_over(run.action.turn),
        )
