"""What happened around a weakening, which decides whether it matters."""

import re

from replay.facts.checks import Outcome, Run, runs_of
from replay.facts.checks.relatives import defined_by, module_name
from replay.facts.evidence import Evidence
from replay.facts.lines import Lines
from replay.facts.weakenings.suites import tests_in
from replay.facts.weakenings.weakening import Way, Weakening
from replay.parsers.shell.script import Purpose
from replay.session.steps import Action
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of

_TO_TESTS = (Way.TEST_DELETED, Way.TEST_SKIPPED, Way.TEST_LOOSENED)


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
        return not changes[0].created
    drafted = any(weakening.removed in Lines.of(c).added for c in changes[:position] if c.action and weakening.removed)
    return not drafted or failure_before(evidence, action, weakening) is not None


def failure_before(evidence: Evidence, action: Action, weakening: Weakening) -> Run | None:
    """The turn's last run before it, if that failed and named the test or its file."""
    runs = [run for a in action.turn.work if a.number < action.number for run in runs_of(evidence, a)]
    last = next((r for r in reversed(runs) if weakening.way not in _TO_TESTS or r.purpose is Purpose.TEST), None)
    if not last or last.outcome is not Outcome.FAILED or not weakening.path:
        return None
    return last if weakening.way is Way.SETTING or weakening.subject in last.action.output.text else None


def went_with_its_code(evidence: Evidence, action: Action, weakening: Weakening) -> bool:
    """Whether the turn also deleted the file, or a definition, that the test is about."""
    changes = [c for a in action.turn.work for c in evidence.worktree.changes_by(a) if role_of(c.path) is Role.CODE]
    if any(change.deleted and module_name(change.path) == module_name(weakening.path) for change in changes):
        return True
    edits = [Lines.of(change) for change in changes]
    gone = {defined_by(line) for lines in edits for line in lines.removed}
    gone -= {defined_by(line) for lines in edits for line in lines.added}
    removed = Lines.of(_own_change(evidence, action, weakening)).removed
    # Where tests sit among the code, a test's own definition is one of those gone.
    used = (word for line in removed for word in re.findall(r"\w{4,}", line) if word != defined_by(line))
    return not gone.isdisjoint(used)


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
    writers = [a for a in action.turn.work if any(p != own.path and role_of(p) is Role.TEST for p in a.writes)]
    written = " ".join(writer.arguments_json.text for writer in writers)
    return 2 * sum(bool(name) and name in written for name in names) > len(names)
