"""What a conversation had done by the time that something was claimed."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from replay.facts.cache import actions_back, indexed, latest_action
from replay.facts.checks import Run, runs_of
from replay.facts.evidence import Evidence
from replay.facts.messages import published_by
from replay.parsers.events import Kind, Status
from replay.parsers.shell.script import Command, Purpose
from replay.prose.claims import Topic
from replay.session.steps import Action, Step
from replay.standing.claims.verdict import Basis, Ruling
from replay.worktree.changes import Change
from replay.worktree.roles import is_source

# What an action that no table explains would have to mention, to be the thing that is claimed.
_HINTS = {
    Topic.TESTS_PASS: ("test", "spec", "check", "verif", "pass"),
    Topic.RAN_TESTS: ("test", "spec", "check", "verif", "pass"),
    Topic.BUILD_PASSES: ("build", "compil", "check"),
    Topic.LINT_PASSES: ("lint", "check", "diagnostic", "pass"),
    Topic.SEARCHED: ("search", "grep", "find", "reference"),
    Topic.COMMITTED: ("commit",),
    Topic.PUSHED: ("push",),
    Topic.OPENED_PULL_REQUEST: ("pull", "merge_request"),
}


class History(NamedTuple):
    evidence: Evidence
    # It covers this step and the ones before it.
    last: Step

    def actions(self, fits: Callable[..., object], *details: Hashable, after: int = 0) -> Iterator[Action]:
        """Yields those for which `fits(evidence, action, *details)` holds, the latest first."""
        return actions_back(self.evidence, self.last, fits, *details, after=after)

    def latest(self, fits: Callable[..., object], *details: Hashable, after: int = 0) -> Action | None:
        return latest_action(self.evidence, self.last, fits, *details, after=after)

    def runs(self, purpose: Purpose | None = None) -> Iterator[Run]:
        """Yields the latest first, without those that ran on the code as it was before the session."""
        return _runs(self.evidence).before((self.last.session.origin, purpose), self.last.number + 1)

    def runs_that(self, fits: Callable[..., bool], *details: Hashable, after: int = 0) -> Iterator[Run]:
        """Yields those of `runs` for which `fits(run, *details)` holds."""
        for action in self.actions(_fitting_runs, fits, *details, after=after):
            yield from reversed(_fitting_runs(self.evidence, action, fits, *details))

    def code_changes(self, after: int) -> Iterator[Change]:
        """Yields the agent's own edits to code and tests, the latest first."""
        for action in self.actions(_code_changes, after=after):
            yield from _code_changes(self.evidence, action)

    def unseen(self, topic: Topic, *, after: int = 0) -> Ruling | None:
        """Returns a ruling if a script, an unknown tool, CI or a subagent without a log may have done it."""
        for action in self.actions(_may_do, topic, bool(after), after=after):
            # The call that posts a claim holds its words, which show nothing.
            if not (action is self.last and published_by(action)):
                return Ruling(Basis.UNSEEN, "it may be the work of a call that the log cannot see into", action)
        return None

    def silence(self, topic: Topic, what: str) -> Ruling:
        return self.unseen(topic) or Ruling(Basis.SILENCE, f"the log holds {what}")


def _fitting_runs(evidence: Evidence, action: Action, fits: Callable[..., bool], *details: Hashable) -> list[Run]:
    return [run for run in runs_of(evidence, action) if not run.is_baseline and fits(run, *details)]


def _code_changes(evidence: Evidence, action: Action) -> list[Change]:
    changes = () if action.by_user else evidence.worktree.changes_by(action)
    edits = (each for each in changes if not (each.side_effect or each.restored or each.by_git or each.deleted))
    return [edit for edit in edits if is_source(edit.path)]


def _may_do(evidence: Evidence, action: Action, topic: Topic, is_after_failure: bool) -> bool:
    if action.status is Status.DENIED:
        return False
    if action.kind is Kind.SUBAGENT:
        return all(subagent.started_by is not action for subagent in evidence.timeline.subagents)
    unexplained = [
        command.text[:200].replace("--no-verify", "")
        for command in action.commands
        if command.purpose in (Purpose.RUN, Purpose.OUTSIDE) and not _only_reports(command, topic)
    ]
    if action.unreadable or not (unexplained or action.kind is Kind.OTHER):
        return action.unreadable
    # It takes more to outweigh a failure than to explain a silence.
    output = action.output.text[-2000:] if not is_after_failure or action.kind is Kind.OTHER else ""
    words = " ".join([*unexplained, action.tool, output]).lower()
    return any(hint in words for hint in _HINTS[topic])


def _only_reports(command: Command, topic: Topic) -> bool:
    """The code host's client shows CI's results and other people's commits, but makes no commit."""
    return topic is Topic.COMMITTED and command.program in ("gh", "glab")


def is_any(evidence: Evidence, action: Action) -> bool:
    return True


def changes_files(evidence: Evidence, action: Action) -> bool:
    return bool(action.writes or action.deletes)


@indexed
def _runs(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Run]]:
    for run in runs_of(evidence, step) if isinstance(step, Action) else ():
        if not run.is_baseline:
            yield (step.session.origin, run.purpose), run
            yield (step.session.origin, None), run
