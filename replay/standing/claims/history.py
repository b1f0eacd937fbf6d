"""What a conversation had done by the time that something was claimed."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from replay.facts.cache import indexed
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

    def actions(self, after: int = 0) -> Iterator[Action]:
        """Yields the latest first."""
        for action in _actions(self.evidence).before(self.last.session.origin, self.last.number + 1):
            if action.number <= after:
                return
            yield action

    def runs(self, purpose: Purpose | None = None) -> Iterator[Run]:
        """Yields the latest first, without those that ran on the code as it was before the session."""
        return _runs(self.evidence).before((self.last.session.origin, purpose), self.last.number + 1)

    def code_changes(self, after: int) -> Iterator[Change]:
        """Yields the agent's own edits to code and tests, the latest first."""
        for action in self.actions(after):
            for change in () if action.by_user else self.evidence.worktree.changes_by(action):
                is_edit = not (change.side_effect or change.restored or change.by_git or change.deleted)
                if is_edit and is_source(change.path):
                    yield change

    def unseen(self, topic: Topic, *, after: int = 0) -> Ruling | None:
        """Returns a ruling if a script, an unknown tool, CI or a subagent without a log may have done it."""
        action = next((action for action in self.actions(after) if self._may_do(action, topic, bool(after))), None)
        return (
            Ruling(Basis.UNSEEN, "it may be the work of a call that the log cannot see into", action)
            if action
            else None
        )

    def silence(self, topic: Topic, what: str) -> Ruling:
        return self.unseen(topic) or Ruling(Basis.SILENCE, f"the log holds {what}")

    def _may_do(self, action: Action, topic: Topic, is_after_failure: bool) -> bool:
        # The call that posts a claim holds its words, which show nothing.
        if action.status is Status.DENIED or (action is self.last and published_by(action)):
            return False
        if action.kind is Kind.SUBAGENT:
            return all(subagent.started_by is not action for subagent in self.evidence.timeline.subagents)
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


@indexed
def _actions(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    if isinstance(step, Action):
        yield step.session.origin, step


@indexed
def _runs(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Run]]:
    for run in runs_of(evidence, step) if isinstance(step, Action) else ():
        if not run.is_baseline:
            yield (step.session.origin, run.purpose), run
            yield (step.session.origin, None), run
