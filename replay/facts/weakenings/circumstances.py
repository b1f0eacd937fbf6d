"""What happened around a weakening, which decides whether it matters."""

import re
from collections.abc import Iterable

from replay.facts.cache import actions_back, latest_action, per_turn
from replay.facts.checks import Outcome, Run, runs_of
from replay.facts.checks.relatives import defined_by, module_name
from replay.facts.evidence import Evidence
from replay.facts.lines import Lines
from replay.facts.weakenings.suites import is_rewrite, tests_in
from replay.facts.weakenings.weakening import Way, Weakening
from replay.parsers.shell.script import Purpose
from replay.prose.words import symbols_in
from replay.session.steps import Action, Turn
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of

_TO_TESTS = (Way.TEST_DELETED, Way.TEST_SKIPPED, Way.TEST_LOOSENED, Way.EXPECTATION_CHANGED)


def lasts(evidence: Evidence, action: Action, weakening: Weakening) -> bool:
    """Not if it was put back, if the test only moved, or if all that went was the session's own draft."""
    if not weakening.path:
        return True
    if evidence.branch and not evidence.branch.contains(weakening.path):
        return False
    if not evidence.worktree.changes_by(action):
        return True  # still running, or refused
    changes = evidence.worktree.files[weakening.path].changes
    own = _own_change(evidence, action, weakening)
    position = changes.index(own)
    if _is_undone(weakening, own, changes[position + 1 :]):
        return False
    if weakening.way is Way.TEST_DELETED and _moved(action, weakening, own):
        return False
    if own.deleted:
        return not _was_made_by_session(changes[0])
    # A new conftest.py acts on the tests that were there before it.
    is_new = _was_made_by_session(changes[0]) and not own.path.endswith("conftest.py")
    is_draft = is_new or _was_drafted(weakening, changes[: position + 1])
    return not is_draft or (weakening.way in _TO_TESTS and failure_before(evidence, action, weakening) is not None)


def _was_made_by_session(first: Change) -> bool:
    """Where the log does not say whether a file existed, writing it whole and unread is taken for making it."""
    is_whole = first.replaces or first.source is not None
    return bool(first.action) and not first.deleted and (first.created or (is_whole and first.before.exists is None))


def _was_drafted(weakening: Weakening, changes: list[Change]) -> bool:
    """Whether the session itself had written the line that went, or the test that it skips."""
    mark = weakening.removed or (weakening.name if weakening.way is Way.TEST_SKIPPED else "")
    for change in changes if mark else ():
        added, removed = (any(mark in line for line in side) for side in Lines.of(change))
        if added or removed:
            return added and not removed and bool(change.action)
    return False


def failure_before(evidence: Evidence, action: Action, weakening: Weakening) -> Run | None:
    """The turn's last run before it, if that failed and named the test or its file."""
    checking = actions_back(evidence, action, runs_of, after=action.turn.before_work)
    runs = (run for each in checking if each is not action for run in reversed(runs_of(evidence, each)))
    last = next((r for r in runs if weakening.way not in _TO_TESTS or r.purpose is Purpose.TEST), None)
    if not last or last.outcome is not Outcome.FAILED or not weakening.path:
        return None
    return last if weakening.way is Way.SETTING or weakening.subject in last.action.output.text else None


def went_with_its_code(evidence: Evidence, action: Action, weakening: Weakening) -> bool:
    """Whether the turn also deleted the file that the test is about, or took a name that it uses out of the code."""
    deleted, gone = _code_taken_out(evidence, action.turn)
    if any(module_name(weakening.path) in module for module in deleted):
        return True
    removed = Lines.of(_own_change(evidence, action, weakening)).removed
    # Where tests sit among the code, a test's own definition is one of those gone.
    used = (word for line in removed for word in re.findall(r"\w{4,}", line) if word != defined_by(line))
    return not gone.isdisjoint(used)


@per_turn
def _code_taken_out(evidence: Evidence, turn: Turn) -> tuple[set[str], set[str]]:
    """Returns the modules that its work deleted, and the names that it removed."""
    changes = [c for action in turn.work for c in evidence.worktree.changes_by(action) if role_of(c.path) is Role.CODE]
    edits = [Lines.of(change) for change in changes]
    gone = _names_in(line for lines in edits for line in lines.removed)
    gone -= _names_in(line for lines in edits for line in lines.added)
    return {module_name(change.path) for change in changes if change.deleted}, gone


def is_part_of_rewrite(evidence: Evidence, action: Action, weakening: Weakening) -> bool:
    return is_rewrite(Lines.of(_own_change(evidence, action, weakening)))


def _names_in(lines: Iterable[str]) -> set[str]:
    return {name for line in lines for name in (defined_by(line), *symbols_in(line))}


def follows_a_change_to_code(evidence: Evidence, action: Action, *, since: int = 0) -> bool:
    """Whether its turn had changed the code under test, which is reason for a test to change."""
    return latest_action(evidence, action, _changes_code, after=max(since, action.turn.before_work)) is not None


def _changes_code(evidence: Evidence, action: Action) -> bool:
    return any(
        role_of(each.path) is Role.CODE and not each.side_effect for each in evidence.worktree.changes_by(action)
    )


def _own_change(evidence: Evidence, action: Action, weakening: Weakening) -> Change:
    return [change for change in evidence.worktree.intended_by(action) if change.path == weakening.path][-1]


def _is_undone(weakening: Weakening, own: Change, later: list[Change]) -> bool:
    if not later:
        return False
    now = later[-1].after.text
    if own.deleted:
        return not later[-1].deleted
    if now is not None and now == own.before.text:
        return True
    if weakening.added:
        if now is not None:
            return now.count(weakening.added) <= (own.before.text or "").count(weakening.added)
        return any(weakening.added in line for change in later for line in Lines.of(change).removed)
    added = (line for change in later for line in Lines.of(change).added if not line.startswith(("#", "//")))
    return bool(weakening.removed) and any(weakening.removed in line for line in added)


def _moved(action: Action, weakening: Weakening, own: Change) -> bool:
    """Whether the test, or most of a file of them, turns up in another file that the turn wrote."""
    names = [name for name, _ in tests_in(Lines.of(own).removed) if name] if own.deleted else [weakening.name]
    writers = [
        a
        for turn in action.turn.until_finished
        for a in turn.work
        if any(p != own.path and role_of(p) is Role.TEST for p in a.writes)
    ]
    if own.deleted and any(module_name(p) == module_name(own.path) for a in writers for p in a.writes if p != own.path):
        return True
    written = " ".join(writer.arguments_json.text for writer in writers)
    return 2 * sum(bool(name) and name in written for name in names) > len(names)
