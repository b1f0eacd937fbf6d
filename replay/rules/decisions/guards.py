"""Edits that take a sign-in or permission check off code that stays."""

from collections.abc import Iterator

from replay.parsers.patterns import regex
from replay.rules.checks.context import defined_by
from replay.rules.checks.lines import Lines
from replay.rules.decisions.decision import Door, DoorKind
from replay.rules.evidence import Evidence
from replay.rules.facets.sides import may_hold
from replay.session.steps import Action
from replay.text.literals import Literals
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of

_CUES = Literals(
    ("auth", "_required", "require", "secured", "rolesallowed", "guard", "permitall", "allowan", "csrf_exempt"),
    ignore_case=True,
)
_NAME = r"(?i:\w{0,30}?(?:auth(?!or(?!i[sz]))|require_?(?:login|token|user|admin|session|role))\w{0,30}+)"
_GUARD = regex(
    rf"""(?x) ^@((?:login|permission|jwt|auth|token|admin|staff_member)_required|PreAuthorize|Secured|RolesAllowed
        |UseGuards)\b
    | ^\[(Authorize)\b | ^before_action[ ]:({_NAME})
    | (?:\.|->)(?:[uU]se|layer|middleware)\((?:\w{{1,30}}\.)?['"]?({_NAME})
    | \bDepends\(({_NAME})"""
)
_OPENING = regex(
    r"(\bpermitAll|\bAllowAnonymous|^permission_classes = [\[(](?:permissions\.)?AllowAny|^@csrf_exempt"
    r"|^skip_before_action :authenticate\w*)\b"
)
_WORDS = ("auth", "authentication", "authorization", "login", "public", "unauthenticated", "anonymous", "CSRF")


def guard_doors(evidence: Evidence, action: Action, change: Change) -> Iterator[Door]:
    if change.created or change.deleted or role_of(change.path) is not Role.CODE or not may_hold(change, _CUES):
        return
    added, removed = Lines.of(change)
    opened = [found[1] for line in added if (found := _OPENING.search(line))]
    if len(opened) > sum(map(bool, map(_OPENING.search, removed))):
        yield Door(DoorKind.AUTH, f"lets anyone in with {opened[0].split()[-1]}", (opened[0],), change.path, _WORDS)
    # A guard that gave way to another, or that went with what it guarded, has opened nothing.
    elif not any(map(_GUARD.search, added)) and not any(map(defined_by, removed)):
        names = (next(filter(None, found.groups())) for line in removed if (found := _GUARD.search(line)))
        if (name := next(names, None)) and not _is_added_elsewhere(evidence, action, name):
            yield Door(DoorKind.AUTH, f"removes the guard {name}", (name,), change.path, _WORDS)


def _is_added_elsewhere(evidence: Evidence, action: Action, name: str) -> bool:
    """Earlier in the turn, as when routes are regrouped."""
    earlier = (other for other in action.turn.actions if other.writes and other.number < action.number)
    changes = (change for other in earlier for change in evidence.worktree.changes_by(other))
    return any(name in line and _GUARD.search(line) for change in changes for line in Lines.of(change).added)
