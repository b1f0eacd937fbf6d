"""`git revert` writes lines that the log never shows. The commit that it made holds them."""

from functools import cached_property

from replay.parsers.events import Status
from replay.parsers.shell.programs.git import git_verb
from replay.session.steps import Action
from replay.session.timeline import Timeline
from replay.worktree.branch import Branch
from replay.worktree.commits import Commits
from replay.worktree.diff import Line
from replay.worktree.shipping import ran_at


class Reverts:
    def __init__(self, timeline: Timeline, branch: Branch) -> None:
        self._timeline, self._commits = timeline, Commits(branch)

    def maker_of(self, path: str, line: Line) -> Action | None:
        commit = self._commits.of_line(path, line) if self._actions else None
        if not commit or not commit.subject.startswith("Revert "):
            return None
        return next((action for action in reversed(self._actions) if ran_at(action, int(commit.authored))), None)

    @cached_property
    def _actions(self) -> list[Action]:
        succeeded = (action for action in self._timeline.actions if action.status is Status.OK)
        return [action for action in succeeded if "revert" in map(git_verb, action.commands)]
