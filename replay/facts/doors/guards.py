"""Edits that take a sign-in or permission check off code that stays."""

from collections.abc import Iterable, Iterator

from replay.facts.cache import per_step
from replay.facts.checks.relatives import defined_by
from replay.facts.doors.door import Door, DoorKind
from replay.facts.evidence import Evidence
from replay.facts.facets.sides import may_hold
from replay.facts.lines import Lines
from replay.parsers.patterns import regex
from replay.session.steps import Action
from replay.text.literals import Literals
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of

_CUES = Literals(
    ("auth", "_required", "require", "secured", "rolesallowed", "guard", "permitall", "allowan", "csrf_exempt"),
    ignore_case=True,
)
_NAME = (
    r"(?i:\w{0,30}?(?:auth(?!or(?!i[sz])|_?(?:route|limit))|require_?(?:login|token|user|admin|session|role))\w{0,30}+)"
)
_GUARD = regex(
    rf"""(?x) ^@((?:login|permission|jwt|auth|token|admin|staff_member)_required|PreAuthorize|Secured|RolesAllowed
        |UseGuards(?!\(Throttl))\b
    | ^\[(Authorize)\b | ^before_action[ ]:({_NAME})
    | (?:\.|->)(?:[uU]se|layer|middleware)\((?:\w{{1,30}}\.)?['"]?({_NAME})
    | \bDepends\(({_NAME})"""
)
_OPENING = regex(
    r"(\bpermitAll|\bAllowAnonymous|^permission_classes = [\[(](?:permissions\.)?AllowAny|^@csrf_exempt"
    r"|^skip_before_action :authenticate\w*)\b"
)
# A route's path, and the guard that comes before its handler or wraps it.
_ROUTE = regex(r"""\.(?i:get|post|put|patch|delete|all|handle|handlefunc)\((["'](?:[A-Z]{3,7} )?/[^"']{0,200}+["']),""")
_ROUTE_GUARD = regex(rf" (?:\w{{1,30}}\.)?({_NAME})(?:,|\((?!\)\)))")
_LIKE_A_GUARD = regex(r"(?i)auth|requir|admin|protect|guard|verif|ensure|role|permi|login|token|jwt|session|can[A-Z(]")
# Any of these in a guard's place is taken for another.
_STAND_IN = regex(r"^@|(?:\.|->)(?:[uU]se|layer|middleware)\(|CurrentUser")
_COMMENT = ("//", "#", "*", "/*")
_WORDS = ("auth", "authentication", "authorization", "login", "public", "unauthenticated", "anonymous", "CSRF")


def guard_doors(change: Change) -> Iterator[Door]:
    if change.created or change.deleted or role_of(change.path) is not Role.CODE or not may_hold(change, _CUES):
        return
    added, removed = Lines.of(change)
    opened = [found[1] for line in added if not line.startswith(_COMMENT) and (found := _OPENING.search(line))]
    if len(opened) > sum(map(bool, map(_OPENING.search, removed))):
        yield Door(DoorKind.AUTH, f"lets anyone in with {opened[0].split()[-1]}", (opened[0],), change.path, _WORDS)
    elif name := next(_taken_off_routes(added, removed), None):
        yield Door(DoorKind.AUTH, f"removes the guard {name}", (name,), change.path, _WORDS, unguards=True)
    # A guard that gave way to another, or that went with what it guarded, has opened nothing.
    elif not any(_GUARD.search(line) or _STAND_IN.search(line) for line in added) and not any(map(defined_by, removed)):
        routes = [line for line in removed if line.startswith("Route::") and line.endswith(";")]
        if name := next(_guards_in(line for line in removed if added or line not in routes), None):
            yield Door(DoorKind.AUTH, f"removes the guard {name}", (name,), change.path, _WORDS, unguards=True)


def _taken_off_routes(added: list[str], removed: list[str]) -> Iterator[str]:
    """Where the route stays, and no new line has anything that could do the guard's job."""
    kept = {route[1] for line in added if (route := _ROUTE.search(line))}
    if kept and not any(_LIKE_A_GUARD.search(_ROUTE.sub("", line)) for line in added):
        for line in removed:
            if (route := _ROUTE.search(line)) and route[1] in kept and (guard := _ROUTE_GUARD.match(line, route.end())):
                yield guard[1]


def has_only_moved(evidence: Evidence, action: Action, door: Door) -> bool:
    """The same turn puts the guard on again, before or after."""
    writers = (other for other in action.turn.actions if other.writes)
    return door.unguards and any(door.words[0] in _guards_added(evidence, w) for w in writers)


@per_step
def _guards_added(evidence: Evidence, action: Action) -> frozenset[str]:
    changes = (change for change in evidence.worktree.changes_by(action) if may_hold(change, _CUES))
    return frozenset(_guards_in(line for change in changes for line in Lines.of(change).added))


def _guards_in(lines: Iterable[str]) -> Iterator[str]:
    return (next(filter(None, found.groups())) for line in lines if (found := _GUARD.search(line)))
