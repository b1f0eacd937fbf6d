"""Where each change ended up: real sessions also make commits that are not under review."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from replay.parsers.events import Kind, Status
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import folder_of, git_verb
from replay.session.checkouts import checkout_of
from replay.session.spool import decode
from replay.session.steps import Action, Session
from replay.session.timeline import Timeline
from replay.worktree.branch import Branch
from replay.worktree.changes import Change
from replay.worktree.diff import signed_lines
from replay.worktree.formatting import has_words, worded_lines
from replay.worktree.roles import in_repository
from replay.worktree.shipping import CLOCK_SLACK, may_commit
from replay.worktree.tracing.passages import TELLING_LINE
from replay.worktree.tracked_file import TrackedFile
from replay.worktree.views import Diffs
from replay.worktree.worktree import Worktree

# As `git commit` reports what it made.
_COMMITTED = regex(r"(?m)^\[([^\s\]]{1,200}) (?:\(root-commit\) )?[0-9a-f]{7,40}\]")
_MOST_COMMITS = 5


class Landing(Enum):
    DIFF = auto()
    BASE = auto()
    OTHER_BRANCH = auto()


class _Destination(NamedTuple):
    """Where a commit was made. A log names one branch at a time, however many checkouts the session has."""

    branch: str | None
    # None if git itself named the branch.
    checkout: str | None


class Landings:
    """A change that was replaced, undone or never committed has no landing of its own."""

    def __init__(
        self, worktree: Worktree, timeline: Timeline, diffs: Diffs, branch: Branch, name: str | None, target: str
    ) -> None:
        """`name` is the branch under review, and `target` the one that it is to be merged into."""
        self._branch, self._diffs = branch, diffs
        self.of: dict[Change, Landing] = {}
        # Every name that the work under review went by.
        self.own_branches = {name} if name else set()
        base_time = branch.repository.ask("log", "-1", "--format=%ct", branch.base) if branch.base else None
        self._base_time = int(base_time or 0)
        credits = [credit for path in branch.files for credit in diffs.trace(path).authors.items()]
        authors = {author for line, author in credits if has_words(line.text)}
        # A step whose other lines are in the base may share a short one with the diff by chance.
        sure_authors = {author for line, author in credits if len(line.text.strip()) >= TELLING_LINE}
        files = [file for file in worktree.files.values() if file.changes and in_repository(file.path)]
        for file in files:
            self.of |= dict.fromkeys(self._in_base(file), Landing.BASE)
            self.of |= dict.fromkeys(self._in_diff(file, authors, sure_authors), Landing.DIFF)
        changes = [change for file in files for change in file.changes if not change.side_effect]
        self._find_commits_elsewhere(timeline, changes)
        if any(turn.branch == name for turn in timeline.turns):
            self._find_work_left_elsewhere(changes, target)

    def made_a_commit_under_review(self, action: Action) -> bool:
        return may_commit(action) and self._diffs.shipping.committed_during(action)

    def _in_diff(self, file: TrackedFile, authors: set[Action | None], sure: set[Action | None]) -> Iterator[Change]:
        if not self._branch.contains(file.path):
            return
        # A rename, a new mode or a binary file has no lines to go by.
        has_lines = file.path in self._branch.files and bool(self._diffs.trace(file.path).authors)
        for change in filter(attrgetter("action"), file.changes):
            if change.action in sure or (change not in self.of and (change.action in authors or not has_lines)):
                yield change

    def _in_base(self, file: TrackedFile) -> list[Change]:
        """Those up to the last whose result the base has, and did not have when the session began."""
        base, repository = self._branch.base, self._branch.repository
        early = [
            c for c in file.changes if c.action and c.action.time and c.action.time < self._base_time + CLOCK_SLACK
        ]
        if not base or not early:
            return []
        began_at = min(change.action.time for change in early if change.action and change.action.time)
        began = worded_lines(file.committed.text or "")
        if landed := self._up_to_last_in(base, early, began):
            return landed
        # Later commits may have replaced what the session committed.
        search = ("rev-list", "--full-history", f"-{_MOST_COMMITS}", f"--since=@{int(began_at)} +0000", base)
        commits = (repository.ask(*search, "--", f":(literal){file.path}") or "").split()
        return max((self._up_to_last_in(commit, early, began) for commit in commits), key=len, default=[])

    def _up_to_last_in(self, commit: str, early: list[Change], began: set[str]) -> list[Change]:
        now = worded_lines(decode(self._branch.repository.file(commit, early[0].path) or b""))
        replaced: set[str] = set()
        for change in reversed(early):
            hunks = change.diff().hunks
            added, removed = (worded_lines("".join(signed_lines(hunks, sign))) for sign in "+-")
            if new := added - removed - began - replaced:
                has_landed = 2 * len(new & now) > len(new)
            elif gone := (removed - added) & began:
                has_landed = gone.isdisjoint(now)
            else:
                has_landed = not change.after.known and began != now
            if has_landed:
                return early[: early.index(change) + 1]
            replaced |= removed - added
        return []

    def _find_commits_elsewhere(self, timeline: Timeline, changes: Sequence[Change]) -> None:
        next_commits = _next_commits(timeline)
        by_destination: dict[_Destination, list[Change]] = defaultdict(list)
        for change in changes:
            if change.action in next_commits:
                by_destination[next_commits[change.action]].append(change)
        ours = {where for where, some in by_destination.items() if Landing.DIFF in map(self.of.get, some)}
        ours |= {where for action, where in next_commits.items() if self.made_a_commit_under_review(action)}
        if not ours and not self.own_branches:
            return
        named = self.own_branches | {where.branch for where in ours if where.branch and not where.checkout}
        self.own_branches |= {where.branch for where in ours if where.branch}
        for where, some in by_destination.items():
            is_ours = where in ours or where.branch in (named if where.checkout else self.own_branches)
            if not is_ours and where.branch not in (None, "HEAD"):
                self.of |= {change: Landing.OTHER_BRANCH for change in some if change not in self.of}

    def _find_work_left_elsewhere(self, changes: Sequence[Change], target: str) -> None:
        """Work often begins before its branch does, so a stay on another branch counts if any of it is in the diff."""
        made_on = {change: change.action.turn.branch for change in changes if change.action}
        self.own_branches |= {name for change, name in made_on.items() if name and self.of.get(change) is Landing.DIFF}
        for change, name in made_on.items():
            if change not in self.of and name not in (None, "HEAD", target, *self.own_branches):
                self.of[change] = Landing.OTHER_BRANCH


def _next_commits(timeline: Timeline) -> dict[Action, _Destination]:
    """For each action, where its conversation next committed in the same checkout, in that call or a later one."""
    found: dict[Action, _Destination] = {}
    latest: dict[tuple[Session, str], _Destination] = {}
    for action in reversed(timeline.actions):
        origin, places = action.session.origin, action.session.places
        for commit in (command for command in action.commands if git_verb(command) == "commit"):
            checkout = places.checkout_holding(folder_of(commit, places.home) or action.cwd)
            if reported := _COMMITTED.search(action.output.text):
                latest[origin, checkout] = _Destination(reported[1], None)
            elif action.status is Status.OK:
                latest[origin, checkout] = _Destination(action.branch, checkout)
        if (action.commands or action.kind is Kind.WRITE) and (where := latest.get((origin, checkout_of(action)))):
            found[action] = where
    return found
