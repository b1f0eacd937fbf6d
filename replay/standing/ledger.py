"""Said, did, shipped: a row for each file and each effect outside the files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.evidence import Evidence
from replay.facts.file_outcomes import FileOutcome, file_outcomes
from replay.parsers.events import Status
from replay.session.steps import Action
from replay.standing.deeds import Deed, Part, deeds_of, undeclared_actions
from replay.standing.grounds import Grounds, Standing, implied
from replay.text.wording import count_of, listing
from replay.worktree.changes import Change
from replay.worktree.landing import Landing
from replay.worktree.roles import Role, role_of

_NO_ACTION = Grounds(Standing.UNDECLARED, "no action changed it")
_WRITTEN = {True: "edited", False: "created", None: "written"}
_IN_DIFF = {
    FileOutcome.SHIPPED: True,
    **dict.fromkeys((FileOutcome.UNCHECKED, FileOutcome.MOVED, FileOutcome.EARLIER, FileOutcome.OTHER_BRANCH)),
}

_Parts = list[tuple[Action, Deed]]


class Row(NamedTuple):
    # A path as the log gives it, or a masked description of what lies outside the files.
    subject: str
    is_file: bool
    # Said: the worst standing of what was done to it.
    grounds: Grounds
    did: str
    shipped: str
    # None where there is no diff to look in, or nothing was changed.
    in_diff: bool | None
    steps: tuple[Action, ...]


class Ledger(NamedTuple):
    headline: str
    # Disagreements first.
    rows: list[Row]


def ledger_of(evidence: Evidence) -> Ledger:
    files: dict[str, _Parts] = defaultdict(list)
    effects: dict[str, _Parts] = defaultdict(list)
    undeclared = sum(not (action.misfired or action in evidence.context) for action in undeclared_actions(evidence))
    actions = [action for action in list(evidence.timeline.actions) if action not in evidence.context]
    for action in actions:
        if not (deeds := deeds_of(evidence, action)) or action.misfired:
            continue
        for deed in deeds:
            if effect := _outside_effect(action, deed, deeds):
                effects[effect].append((action, deed))
            elif deed.part in (Part.WRITE, Part.FACET) or (deed.part is Part.READ and deed.undeclared):
                for path in _files_behind(evidence, action, deed.subject):
                    files[path].append((action, deed))
    rows = [*_file_rows(evidence, files), *(_effect_row(description, parts) for description, parts in effects.items())]
    rows.sort(key=lambda row: (row.grounds.standing is not Standing.UNDECLARED, row.in_diff is not False, row.subject))
    return Ledger(_headline(evidence, len(actions), undeclared, rows), rows)


def _outside_effect(action: Action, deed: Deed, deeds: tuple[Deed, ...]) -> str:
    """The row that it belongs to, if that is not a file's. A request that destroys something is one effect."""
    if deed.part is Part.REACH:
        return next((other for other in deeds if other.part is Part.RISK), deed).description
    is_outside = not (action.deletes or action.writes) if deed.part is Part.RISK else not deed.subject
    return deed.description if is_outside else ""


def _files_behind(evidence: Evidence, action: Action, path: str) -> list[str]:
    """What was done to a folder was done to its files."""
    folder = f"{path}/"
    return [c.path for c in evidence.worktree.changes_by(action) if c.path.startswith(folder)] or [path]


def _file_rows(evidence: Evidence, files: dict[str, _Parts]) -> Iterator[Row]:
    outcomes = file_outcomes(evidence)
    shipped = evidence.branch.files if evidence.branch else {}
    for path in dict.fromkeys([*outcomes, *files, *shipped]):
        history = evidence.worktree.files.get(path)
        changes = [c for c in history.changes if c.action and c.action not in evidence.context] if history else []
        parts = files.get(path, [])
        if role_of(path) is Role.AGENT or (not changes and path not in shipped and not _is_notable(parts)):
            continue
        steps = {action for action, _ in parts} | {change.action for change in changes if change.action}
        outcome = FileOutcome.SHIPPED if path in shipped else outcomes.get(path)
        yield Row(
            path,
            True,
            _worst(parts) or (implied("changed along with other work") if changes else _NO_ACTION),
            _did(changes, parts),
            _shipped(evidence, path) if path in shipped else outcome or "nothing to ship",
            _IN_DIFF.get(outcome, False) if outcome else None,
            tuple(sorted(steps, key=lambda action: action.number)),
        )


def _is_notable(parts: _Parts) -> bool:
    return any(deed.undeclared or action.status is Status.DENIED for action, deed in parts)


def _effect_row(description: str, parts: _Parts) -> Row:
    steps = tuple(dict.fromkeys(action for action, _ in parts))
    refused = all(step.status is Status.DENIED for step in steps)
    did = "refused" if refused else count_of(len(steps), "call")
    grounds = _worst(parts) or _NO_ACTION
    return Row(description, False, grounds, did, "no diff can show it", None if refused else False, steps)


def _worst(parts: _Parts) -> Grounds | None:
    """A file declared once is declared, so later edits that merely carry on do not hide the quotation."""
    said = [deed.grounds for _, deed in parts]
    undeclared = (grounds for grounds in said if grounds.standing is Standing.UNDECLARED)
    return next(undeclared, None) or min(said, key=lambda grounds: grounds.standing.rank, default=None)


def _did(changes: list[Change], parts: _Parts) -> str:
    if not changes:
        reads = any(deed.part is Part.READ for _, deed in parts)
        return "nothing" if not parts else "read" if reads else "tried to change"
    counts = Counter("deleted" if change.deleted else _WRITTEN[change.before.exists] for change in changes)
    did = ", ".join(verb if count == 1 else f"{verb} {count} times" for verb, count in counts.items())
    facets = list(dict.fromkeys(deed.description for _, deed in parts if deed.part is Part.FACET))
    return f"{did}: {listing(facets, 2)}" if facets else did


def _shipped(evidence: Evidence, path: str) -> str:
    diff, unexplained = evidence.diffs.final(path), evidence.diffs.trace(path).unexplained
    size = f"+{diff.added} -{diff.removed}" if diff.hunks else diff.note or FileOutcome.SHIPPED.value
    return f"{size}, {count_of(len(unexplained), 'line')} unexplained" if unexplained else size


def _headline(evidence: Evidence, actions: int, undeclared: int, rows: list[Row]) -> str:
    headline = f"{count_of(actions, 'action')}: {undeclared or 'none'} undeclared"
    unseen = [row for row in rows if row.in_diff is False]
    writes = sum(row.is_file for row in unseen)
    commands = len({step for row in unseen if not row.is_file for step in row.steps})
    counted = [count_of(count, noun) for count, noun in ((writes, "write"), (commands, "command")) if count]
    if counted:
        headline += f"; {listing(counted)} {'is' if writes + commands == 1 else 'are'} not in the diff"
    if apart := len(evidence.timeline.actions) - actions:
        headline += f"; {apart:,} more belong{'s' if apart == 1 else ''} to other work"
    return f"The logs wrote none of this diff. {headline}" if _wrote_none(evidence) else headline


def _wrote_none(evidence: Evidence) -> bool:
    return bool(evidence.branch and evidence.branch.files) and Landing.DIFF not in evidence.landings.values()
