"""The text on each side of a change."""

from replay.parsers.file_ops import Hunk
from replay.text.literals import Literals
from replay.worktree.changes import Change
from replay.worktree.diff import joined
from replay.worktree.editing import as_agents_show

# Anything longer is data, whatever its name.
MAX_SIZE = 200_000


def sides_of(change: Change) -> tuple[str, str]:
    """Before and after: the edited lines with their context, or else the whole file. Empty if they are not known."""
    if change.fragments:
        before, after = ("\n".join(side_of(hunk, sign) for hunk in change.fragments) for sign in "-+")
        return before[:MAX_SIZE], after[:MAX_SIZE]
    return whole_sides(change) or ("", "")


def may_hold(change: Change, literals: Literals) -> bool:
    """False if neither side has any of them. Quicker than taking the sides apart."""
    return not change.fragments or bool(literals.find(joined(change.fragments)))


def whole_sides(change: Change) -> tuple[str, str] | None:
    if any(side.body and side.body.size > MAX_SIZE for side in (change.before, change.after)):
        return None
    before, after = change.before.text, change.after.text
    return None if before is None or after is None else (as_agents_show(before), as_agents_show(after))


def side_of(hunk: Hunk, sign: str) -> str:
    lines = [line[1:].rstrip("\r\n") for line in hunk.lines if line[:1] in (" ", sign)]
    return as_agents_show("\n".join(lines))[:MAX_SIZE]
