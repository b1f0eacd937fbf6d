"""What came before and after a session's edits."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from replay.audit.profile.profile import Share
from replay.facts.checks import Outcome, Relatives, Run, prior_readings, runs_of
from replay.facts.evidence import Evidence
from replay.parsers.events import Milestone, Status
from replay.parsers.shell.script import Purpose
from replay.session.spool import Body
from replay.session.steps import Action, Marker, Session, Turn
from replay.worktree.changes import Change, ReadState
from replay.worktree.diff import signed_lines
from replay.worktree.roles import Role, in_repository, is_scratch, role_of
from replay.worktree.worktree import Worktree

# Finding a file's tests and callers searches the whole repository, so a large session is judged on a sample.
MOST_FILES_SEARCHED = 12


def edits_of(worktree: Worktree, actions: Iterable[Action]) -> list[Change]:
    """The agent's own changes to the project's files."""
    changes = (change for action in actions for change in worktree.changes_by(action))
    return [c for c in changes if not (c.side_effect or c.restored or c.moved_to) and is_project_file(c.path)]


def is_project_file(path: str) -> bool:
    return in_repository(path) and not is_scratch(path)


def share_of(outcomes: Iterable[bool | None]) -> Share:
    judged = [outcome for outcome in outcomes if outcome is not None]
    return Share(sum(judged), len(judged))


def file_read(edits: Sequence[Change]) -> Share:
    return share_of(edit.read_state is not ReadState.BLIND for edit in edits if edit.read_state)


def relatives_read(evidence: Evidence, edits: Sequence[Change]) -> tuple[Share, Share]:
    """For tests, then for callers. Both are looked up at a file's first edit."""
    by_path: dict[str, list[Change]] = {}
    for edit in edits:
        if role_of(edit.path) is Role.CODE:
            by_path.setdefault(edit.path, []).append(edit)
    files = [changes for changes in by_path.values() if not changes[0].created]
    count = min(len(files), MOST_FILES_SEARCHED)
    tests: list[bool | None] = []
    callers: list[bool | None] = []
    sample = [files[at * len(files) // count] for at in range(count)]
    for changes, context in zip(sample, prior_readings(evidence, [each[0] for each in sample]), strict=True):
        tests += _looked_at(evidence, context.tests, changes)
        callers += _looked_at(evidence, context.callers, changes)
    return share_of(tests), share_of(callers)


def _looked_at(evidence: Evidence, relatives: Relatives, changes: Sequence[Change]) -> list[bool | None]:
    if relatives.looked_at is not False:
        return [relatives.looked_at] * len(changes)
    files = evidence.worktree.files
    reads = [read.number for path in relatives.paths if path in files for read in files[path].reads]
    return [any(changes[0].step < read < change.step for read in reads) for change in changes]


def test_runs(evidence: Evidence, actions: Iterable[Action]) -> list[Run]:
    runs = (run for action in actions if action.script for run in runs_of(evidence, action))
    return [run for run in runs if run.purpose is Purpose.TEST]


def last_pass(runs: Sequence[Run]) -> int:
    return max((run.action.number for run in runs if run.outcome is Outcome.PASSED), default=0)


def verified(edits: Sequence[Change], runs: Sequence[Run]) -> Share:
    passed = last_pass(runs)
    return share_of(edit.step <= passed for edit in edits if role_of(edit.path) in (Role.CODE, Role.TEST))


def first_pass(edits: Sequence[Change], runs: Sequence[Run]) -> Share:
    """A test written first is meant to fail, so only changes to other code start an attempt."""
    decided = [run for run in runs if run.outcome is not Outcome.UNKNOWN]
    began: dict[Turn, int] = {}
    for edit in edits:
        if edit.action and role_of(edit.path) is Role.CODE:
            began.setdefault(edit.action.turn, edit.step)
    attempts = ((turn, bisect_left(decided, step, key=lambda run: run.action.number)) for turn, step in began.items())
    return share_of(
        decided[at].outcome is Outcome.PASSED
        for turn, at in attempts
        if at < len(decided) and decided[at].action.turn is turn
    )


def rollbacks(evidence: Evidence, session: Session, actions: Sequence[Action]) -> int:
    markers = [step for turn in session.turns for step in turn.steps if isinstance(step, Marker)]
    count = sum(marker.milestone is Milestone.REWIND for marker in markers)
    held = _HeldContents()
    for action in actions:
        undid = False
        for change in evidence.worktree.changes_by(action):
            undid |= is_project_file(change.path) and _undoes(change, held)
        for command in action.commands:
            undid |= command.argv[:2] == ("git", "revert") and action.status is Status.OK
        count += undid
    return count


class _HeldContents:
    """Each content that a file has had, by path and size, so that one is only fetched if its size comes back."""

    def __init__(self) -> None:
        self._unfetched: dict[tuple[str, int], list[Body]] = defaultdict(list)
        self._digests: dict[tuple[str, int], set[str]] = defaultdict(set)

    def add(self, path: str, body: Body) -> None:
        self._unfetched[path, body.size].append(body)

    def has(self, path: str, body: Body) -> bool:
        if (key := (path, body.size)) in self._unfetched:
            self._digests[key].update(earlier.sha256 for earlier in self._unfetched.pop(key))
        return key in self._digests and body.sha256 in self._digests[key]


def _undoes(change: Change, held: _HeldContents) -> bool:
    before, after = change.before.body, change.after.body
    returned = bool(after and held.has(change.path, after) and not (before and before.text == after.text))
    if before:
        held.add(change.path, before)
    return change.restored or returned


def lines_changed_afterwards(evidence: Evidence, edits: Sequence[Change]) -> int:
    """Lines that the session wrote, and that something outside the logs then changed or removed."""
    own, count = set(edits), 0
    for path in {edit.path for edit in edits}:
        changes = evidence.worktree.files[path].changes
        written: set[str] = set()
        for change in changes if any(not change.action for change in changes) else ():
            if change in own:
                written.update(map(str.strip, signed_lines(change.hunks, "+")))
            elif not change.action:
                kept = {line.strip() for line in signed_lines(change.hunks, "+")} | {""}
                count += sum(
                    line in written and line not in kept for line in map(str.strip, signed_lines(change.hunks, "-"))
                )
    return count
