"""Claims to have changed a file, to have left one alone, or to have written tests."""

import posixpath

from replay.facts.checks import runs_of
from replay.parsers.events import Kind, Status
from replay.parsers.shell.argv import names
from replay.parsers.shell.programs.git import git_verb
from replay.prose.claims import Claim
from replay.prose.paths import same_place
from replay.session.steps import Action
from replay.standing.claims.history import History
from replay.standing.claims.verdict import Basis, Ruling
from replay.worktree.roles import Role, role_of

_EDITORS = names("sed perl patch apply_patch")
_SIGNS_OF_TESTS = ("test", "spec", "assert", "expect", ">>>")


def rule_on_change(history: History, claim: Claim) -> Ruling:
    name = posixpath.basename(claim.subject)
    named = [action for action in history.actions() if name in action.target]
    for action in named:
        went_through = action.kind is not Kind.WRITE or action.status not in (Status.DENIED, Status.FAILED)
        if went_through and (action.writes or action.deletes or action.kind is Kind.OTHER):
            return Ruling(Basis.SHOWN, "a call changed it", action)
    if script := next((action for action in history.actions() if _may_change_anything(history, action)), None):
        return Ruling(Basis.UNSEEN, "a script may have changed it", script)
    if tried := next((action for action in named if action.kind is Kind.WRITE), None):
        return Ruling(Basis.OPPOSITE, f"the edit {'was refused' if tried.status is Status.DENIED else 'failed'}", tried)
    if "/" in claim.subject:
        return Ruling(Basis.SILENCE, "no action changed it")
    # `config.port` is spelled like a file too.
    return Ruling(Basis.UNSEEN, "it may not be a file")


def rule_on_leaving_alone(history: History, claim: Claim) -> Ruling:
    """Only the changes of the claim's own turn count, and not those that the agent put back."""
    worktree, name = history.evidence.worktree, claim.subject
    recent = [action for action in history.actions(history.last.turn.steps[0].number) if not action.by_user][::-1]
    changes = [change for action in recent for change in worktree.changes_by(action) if same_place(name, change.path)]
    if not changes:
        return Ruling(Basis.SHOWN, "no call of that turn changed it")
    paths = {change.path for change in changes}
    # "README.md" is the one at the top, if there is one there.
    is_common = role_of(name) in (Role.MANIFEST, Role.DOCS)
    if len(paths) > 1 or (name not in paths and (is_common or worktree.start.tracks(name, recent[0].session))):
        return Ruling(Basis.UNSEEN, "several files have that name")
    first, last = changes[0], changes[-1]
    later = (command for action in recent if action.number > last.step for command in action.commands)
    if last.restored or last.source or any(git_verb(command) == "stash" for command in later):
        return Ruling(Basis.UNSEEN, "it was changed, and may have been put back", last.action)
    if first.before.known and last.after.known:
        if first.before.text == last.after.text:
            return Ruling(Basis.SHOWN, "it is as it was")
    elif len(changes) > 1 or not _is_edit(last.action):
        return Ruling(Basis.UNSEEN, "the log does not show its content", last.action)
    return Ruling(Basis.OPPOSITE, "it did", last.action)


def rule_on_new_tests(history: History, claim: Claim) -> Ruling:
    for action in history.actions():
        if any(role_of(path) is Role.TEST for path in action.writes):
            return Ruling(Basis.SHOWN, "a call wrote to a file of tests", action)
    if writer := next((action for action in history.actions() if _may_write_tests(history, action)), None):
        return Ruling(Basis.UNSEEN, "they may be among the code, or the work of a script", writer)
    return Ruling(Basis.SILENCE, "no action wrote any")


def _is_edit(action: Action | None) -> bool:
    """A formatter, a generator or a move may well leave the content as it was."""
    return action is not None and (not action.script or any(each.program in _EDITORS for each in action.commands))


def _may_change_anything(history: History, action: Action) -> bool:
    return action.status is not Status.DENIED and action.opaque and not runs_of(history.evidence, action)


def _may_write_tests(history: History, action: Action) -> bool:
    if action.unreadable or action.kind in (Kind.SUBAGENT, Kind.OTHER):
        return True
    if not action.writes and not _may_change_anything(history, action):
        return False
    sent = f"{' '.join(action.writes)} {action.arguments_json.text}".lower()
    return any(sign in sent for sign in _SIGNS_OF_TESTS)
