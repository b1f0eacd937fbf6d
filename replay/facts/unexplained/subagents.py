"""Subagents whose own logs are missing or cut short, and the files that they probably changed."""

import posixpath
from collections.abc import Sequence

from replay.facts.evidence import Evidence
from replay.parsers.events import Kind, Status
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import git_verb
from replay.session.steps import Action
from replay.worktree.commits import Commit
from replay.worktree.shipping import CLOCK_SLACK, LONG_AFTER, ran_at

# By its kind, or the first word of its task's title.
_ONLY_LOOKS = regex(
    r"(?i)^plan$|explor|locat|analy[sz]|find|research|search|review|investigat|verif|audit|check|read|guide|help"
)
_KIND_ARGUMENTS = ("subagent_type", "agent_type", "agent_name")


class MissingSubagents:
    def __init__(self, evidence: Evidence) -> None:
        timeline = evidence.timeline
        logged = {action.subagent.started_by for action in timeline.actions if action.subagent}
        self._started = [a for a in timeline.actions if a.kind is Kind.SUBAGENT and a.status is not Status.DENIED]
        self._committing = [action for action in timeline.actions if "commit" in map(git_verb, action.commands)]
        missing = (action for action in self._started if action not in logged and _may_edit(action))
        # What each was told, and what it reported.
        self._texts = {action: action.arguments_json.text + action.output.text for action in missing}

    def writers_of(self, commit: Commit | None, paths: Sequence[str]) -> dict[str, list[Action]]:
        """Returns, for each of a commit's files that some of them probably changed, the actions that started those."""
        time = int(commit.authored) if commit else None
        timely = [action for action in self._texts if _came_in_time(action, time)]
        naming = {path: [each for each in timely if posixpath.basename(path) in self._texts[each]] for path in paths}
        named = {path: actions for path, actions in naming.items() if actions}
        running = self._committing_unseen(time) if time else []
        if running or 2 * len(named) > len(paths):
            # Neither a task nor a report lists every file.
            everyone = running or [action for actions in named.values() for action in actions]
            return {path: named.get(path, everyone) for path in paths}
        return named

    def _committing_unseen(self, time: int) -> list[Action]:
        """A commit made while one ran, and by no call in the logs, is that one's."""
        if any(ran_at(action, time) for action in self._committing):
            return []
        return [action for action in self._started if ran_at(action, time)]


def _may_edit(action: Action) -> bool:
    kinds = [str(kind) for name in _KIND_ARGUMENTS if (kind := action.arguments.get(name))]
    return not any(map(_ONLY_LOOKS.search, [*kinds, *action.subject.split()[:1]]))


def _came_in_time(action: Action, committed: int | None) -> bool:
    if committed is None or action.time is None:
        return True
    return action.time - CLOCK_SLACK <= committed <= (action.session.ended or action.time) + LONG_AFTER
