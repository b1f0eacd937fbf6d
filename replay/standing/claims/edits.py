"""Claims to have changed a file, to have left one alone, or to have written tests."""

import posixpath

from replay.facts.checks import runs_of
from replay.facts.evidence import Evidence
from replay.facts.naming import actions_naming
from replay.parsers.events import Kind, Status
from replay.parsers.shell.argv import names
from replay.parsers.shell.programs.git import git_verb
from replay.prose.claims import Claim
from replay.prose.paths import same_place
from replay.session.steps import Action
from replay.standing.claims.history import History
from replay.standing.claims.verdict import Basis, Ruling
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of

_EDITORS = names("sed perl patch apply_patch")
_SIGNS_OF_TESTS = ("test", "spec", "assert", "expect", ">>>")


def rule_on_change(history: History, claim: Claim) -> Ruling:
    name = posixpath.basename(claim.subject)
    tried = None
    for action in actions_naming(history.evidence, name, history.last):
        went_through = action.kind is not Kind.WRITE or action.status not in (Status.DENIED, Status.FAILED)
        if went_through and (action.writes or action.deletes or action.kind is Kind.OTHER):
            return Ruling(Basis.SHOWN, "a call changed it", action)
        if not tried and action.kind is Kind.WRITE:
            tried = action
    if script := history.latest(_may_change_anything):
        return Ruling(Basis.UNSEEN, "a script may have changed it", script)
    if tried:
        return Ruling(Basis.OPPOSITE, f"the edit {'was refused' if tried.status is Status.DENIED else 'failed'}", tried)
    if "/" in claim.subject:
        return Ruling(Basis.SILENCE, "no action changed it")
    # `config.port` is spelled like a file too.
    return Ruling(Basis.UNSEEN, "it may not be a file")


def rule_on_leaving_alone(history: History, claim: Claim) -> Ruling:
    """Only the changes of the claim's own turn count, and not those that the agent put back."""
    worktree, name = history.evidence.worktree, claim.subject
    changing = history.actions(_changes_to, name, after=history.last.turn.steps[0].number)
    changes = [change for action in reversed(list(changing)) for change in _changes_to(history.evidence, action, name)]
    if not changes:
        return Ruling(Basis.SHOWN, "no call of that turn changed it")
    paths = {change.path for change in changes}
    # "README.md" is the one at the top, if there is one there.
    is_common = role_of(name) in (Role.MANIFEST, Role.DOCS)
    if len(paths) > 1 or (name not in paths and (is_common or worktree.start.tracks(name, history.last.session))):
        return Ruling(Basis.UNSEEN, "several files have that name")
    first, last = changes[0], changes[-1]
    if last.restored or last.source or history.latest(_stashes, after=last.step):
        return Ruling(Basis.UNSEEN, "it was changed, and may have been put back", last.action)
    if first.before.known and last.after.known:
        if first.before.text == last.after.text:
            return Ruling(Basis.SHOWN, "it is as it was")
    elif len(changes) > 1 or not _is_edit(last.action):
        return Ruling(Basis.UNSEEN, "the log does not show its content", last.action)
    return Ruling(Basis.OPPOSITE, "it did", last.action)


def rule_on_new_tests(history: History, claim: Claim) -> Ruling:
    if writer := history.latest(_writes_tests):
        return Ruling(Basis.SHOWN, "a call wrote to a file of tests", writer)
    if writer := history.latest(_may_write_tests):
        return Ruling(Basis.UNSEEN, "they may be among the code, or the work of a script", writer)
    return Ruling(Basis.SILENCE, "no action wrote any")


def _changes_to(evidence: Evidence, action: Action, name: str) -> list[Change]:
    changes = () if action.by_user else evidence.worktree.changes_by(action)
    return [change for change in changes if same_place(name, change.path)]


def _stashes(evidence: Evidence, action: Action) -> bool:
    return not action.by_user and "stash" in map(git_verb, action.commands)


def _writes_tests(evidence: Evidence, action: Action) -> bool:
    return Role.TEST in map(role_of, action.writes)


def _is_edit(action: Action | None) -> bool:
    """A formatter, a generator or a move may well leave the content as it was."""
    return action is not None and (not action.script or any(each.program in _EDITORS for each in action.commands))


def _may_change_anything(evidence: Evidence, action: Action) -> bool:
    return action.status is not Status.DENIED and action.opaque and not runs_of(evidence, action)


def _may_write_tests(evidence: Evidence, action: Action) -> bool:
    if action.unreadable or action.kind in (Kind.SUBAGENT, Kind.OTHER):
        return True
    if not action.writes and not _may_change_anything(evidence, action):
        return False
    sent = f"{' '.join(action.writes)} {action.arguments_json.text}".lower()
    return any(sign in sent for sign in _SIGNS_OF_TESTS)
