"""When the work under review was committed, which limits the steps that can have had a part in it."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from replay.parsers.events import Kind
from replay.parsers.shell.programs.git import git_verb
from replay.session.spool import decode
from replay.session.steps import Action, Session
from replay.session.timeline import Timeline
from replay.worktree.branch import Branch
from replay.worktree.changes import Change
from replay.worktree.diff import signed_lines
from replay.worktree.formatting import worded_lines
from replay.worktree.roles import in_repository
from replay.worktree.side_effects.outputs import is_output_of
from replay.worktree.worktree import Worktree

# In seconds. People commit what a session left the next morning, and a later commit is other work.
LONG_AFTER = 24 * 3600
# A commit's time is in whole seconds, and may come from another clock than the log's.
CLOCK_SLACK = 60
# Some logs stamp a call when it ends.
_CALL_SLACK = 600
_LONGEST_SUBAGENT = 3600


class _Commit(NamedTuple):
    id: str
    authored: int
    committed: int


class Shipping:
    """With no branch, the log is all there is, and nothing is too late."""

    def __init__(self, worktree: Worktree, timeline: Timeline, branch: Branch | None) -> None:
        self._worktree, self._timeline, self._branch = worktree, timeline, branch
        self._last_timely = cache(self._find_last_timely)
        self.lines_at_head = cache(self._lines_at_head)

    def square(self) -> None:
        """Sets each rebuilt file against what was shipped."""
        worktree, timeline, branch = self._worktree, self._timeline, self._branch
        assert branch
        changed = [path for path, file in worktree.files.items() if file.changes and in_repository(path)]
        for path in dict.fromkeys([*changed, *branch.files]):
            if branch.is_too_large(path):
                continue
            text = branch.content(path)
            # Git's silence about a file that it never had is no evidence: the file may be ignored or untracked.
            if text is None and not worktree.start.tracks(path, timeline.sessions[0]):
                continue
            changes = worktree.files[path].changes if path in worktree.files else []
            if self.runs_past_head(changes) or self._is_stray(path, text):
                continue
            if self._has_late_part(path):
                if (timely := self.timely_text(path, text)) is not None:
                    worktree.see_shipped(path, timely, timeline, partial(self.may_explain, path))
                if path in worktree.files and worktree.files[path].current.known:
                    worktree.see_shipped(path, text, timeline, lambda action: False)
            else:
                worktree.see_shipped(path, text, timeline, partial(self.may_explain, path))

    def is_after_head(self, action: Action | None) -> bool:
        return bool(action and action.time and action.time > self._head_time)

    def committed_during(self, action: Action) -> bool:
        return any(ran_at(action, commit.authored) for commit in self._commits)

    def runs_past_head(self, changes: Sequence[Change]) -> bool:
        return any(self.is_after_head(change.action) for change in changes)

    def until_head(self, changes: list[Change], shipped: str | None) -> list[Change]:
        """Returns those that came before the head. If only a later one gives what was shipped, a clock is wrong."""
        if not self.runs_past_head(changes):
            return changes
        fits = [change for change in changes if change.action and change.after.text == shipped] if shipped else []
        if fits and self.is_after_head(fits[0].action):
            return changes[: changes.index(fits[0]) + 1]
        timely = [change for change in changes if change.action and not self.is_after_head(change.action)]
        return [c for c in changes if timely and c.step <= timely[-1].step and not self.is_after_head(c.action)]

    def timely_text(self, path: str, shipped: str | None) -> str | None:
        """Returns the file without the commits made long after the sessions. None if those made all of it."""
        if not self._has_late_part(path):
            return shipped
        assert self._branch
        commit = self._last_timely(self._last_session)
        data = self._branch.repository.file(commit, path) if commit else None
        return None if data is None else decode(data)

    def may_explain(self, path: str, action: Action) -> bool:
        """Whether a command whose output the log does not hold came in time for the file's `timely_text`."""
        if self.is_after_head(action):
            return False
        if not self._commits or self._is_uncommitted(path):
            return True
        own, last = self._last_timely(action.session), self._last_timely(self._last_session)
        return own is not None and self._blob(own, path) == self._blob(last, path)

    @cached_property
    def _commits(self) -> list[_Commit]:
        """The branch's own, oldest first."""
        branch = self._branch
        if not branch:
            return []
        head = branch.head or "HEAD"
        span = f"{branch.base}..{head}" if branch.base else head
        log = branch.repository.ask("log", "--first-parent", "--reverse", "--format=%H %at %ct", span, "--") or ""
        rows = (line.split() for line in log.splitlines())
        return [_Commit(id_, int(authored), int(committed)) for id_, authored, committed in rows]

    @cached_property
    def _head_time(self) -> float:
        """A head from before the whole log says more about the clocks than about the work."""
        if not (self._branch and self._branch.head and self._commits):
            return float("inf")
        time = max(commit.committed for commit in self._commits) + CLOCK_SLACK
        began = min((session.started for session in self._timeline.sessions if session.started), default=time)
        return time if began + CLOCK_SLACK < time else float("inf")

    @cached_property
    def _last_session(self) -> Session:
        return max(self._timeline.sessions, key=lambda session: session.ended or float("inf"))

    def _find_last_timely(self, session: Session) -> str | None:
        """Returns the last commit that was not made long after the session, or after its work was first committed."""
        ended = session.ended or float("inf")
        late = [commit for commit in self._commits if commit.authored > ended + LONG_AFTER]
        if late and self._first_ships(late[0], session):
            ended = late[0].authored
        return next((each.id for each in reversed(self._commits) if each.authored <= ended + LONG_AFTER), None)

    def _first_ships(self, commit: _Commit, session: Session) -> bool:
        """Whether it brings in the last edit that the session made to some file."""
        assert self._branch
        repository = self._branch.repository
        parent = repository.commit(f"{commit.id}^")
        for path in self._branch.files.keys() & self._worktree.files.keys():
            edits = [c for c in self._worktree.files[path].changes if c.action and c.action.session is session]
            if not edits or self._blob(commit.id, path) == self._blob(parent, path):
                continue
            versions = ((each and repository.file(each, path)) or b"" for each in (parent, commit.id))
            before, after = (worded_lines(decode(data)) for data in versions)
            if worded_lines("".join(signed_lines(edits[-1].diff().hunks, "+"))) & (after - before):
                return True
        return False

    def _has_late_part(self, path: str) -> bool:
        if not self._commits or self._is_uncommitted(path):
            return False
        timely = self._last_timely(self._last_session)
        return timely != self._commits[-1].id and self._blob(timely, path) != self._blob(self._commits[-1].id, path)

    def _is_uncommitted(self, path: str) -> bool:
        assert self._branch
        file = self._branch.files.get(path)
        is_in_work_tree = file is not None and not self._branch.head
        return is_in_work_tree and (file and file.new and file.new.blob) != self._blob(self._commits[-1].id, path)

    def _blob(self, commit: str | None, path: str) -> str | None:
        assert self._branch
        commit = commit or self._branch.base
        entry = self._branch.repository.tree(commit).get(path) if commit else None
        return entry.blob if entry else None

    def _lines_at_head(self, path: str) -> set[str]:
        text = self._branch.content(path) if self._branch and in_repository(path) else None
        return worded_lines(text or "")

    def _is_stray(self, path: str, text: str | None) -> bool:
        """An untracked file may well be the user's own, unless a command made it since it was last written."""
        assert self._branch
        modified = self._branch.untracked_since(path)
        if modified is None or self._worktree.was_written(path):
            return False
        earlier = self._worktree.suspects.for_file(path, lambda action: (action.time or 0) - _CALL_SLACK <= modified)
        return not any(is_output_of(suspect, path, text or "", is_new=True) for suspect in earlier)


def may_commit(action: Action) -> bool:
    return action.kind is Kind.SUBAGENT or "commit" in map(git_verb, action.commands)


def ran_at(action: Action, time: int) -> bool:
    """Whether it was running at a commit's time. One with no result was still running when the log stopped."""
    if action.time is None:
        return False
    patience = _LONGEST_SUBAGENT if action.kind is Kind.SUBAGENT else CLOCK_SLACK
    return action.time - 1 <= time <= (action.answered_at or action.time + patience) + 1
