"""A change to an existing file that was not read first."""

from collections import defaultdict
from collections.abc import Iterator

from replay.facts.context import Context
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Turn
from replay.text.wording import count_of, listing
from replay.worktree.changes import Change, ReadState
from replay.worktree.roles import Role, is_scratch, role_of


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[tuple[Turn, bool], list[Change]] = defaultdict(list)
    reported: set[tuple[str, Context | None]] = set()
    for change in evidence.worktree.changes:
        if change.read_state is not ReadState.BLIND or not change.action:
            continue
        if (subject := (change.path, evidence.context.get(change.action))) in reported:
            continue
        if change.action.by_user:
            continue
        if not is_scratch(change.path) and role_of(change.path) is not Role.LOCKFILE and not _is_binary(change):
            reported.add(subject)
            groups[change.action.turn, change.replaces].append(change)
    for (turn, replaces), changes in groups.items():
        steps = tuple(dict.fromkeys(change.action for change in changes if change.action))
        paths = tuple(change.path for change in changes)
        named, them = evidence.quote(listing(paths)), "it" if len(paths) == 1 else "them"
        yield Finding(
            "blind-write",
            f"{turn.steps[0].id}:{replaces}",
            Severity.MEDIUM if replaces else Severity.LOW,
            f"{'Overwrites' if replaces else 'Edits'} {named} without having read {them}",
            _advice(changes)
            if replaces
            else "Check that the edit fits what is around it, and changed no more than meant.",
            steps,
            paths=paths,
            quotes=tuple(_quote(evidence, step) for step in steps[:3] if step.command),
        )


def _is_binary(change: Change) -> bool:
    """Reading it would have shown the agent nothing."""
    return change.replaces and change.diff().binary


def _advice(changes: list[Change]) -> str:
    if not all(change.before.known and change.after.known for change in changes):
        return "Check what was there before: the log does not show it."
    lost = sum(change.diff().removed for change in changes)
    if not lost:
        return "No line was lost. Check that what it added belongs there."
    return f"Check that the {count_of(lost, 'line')} it replaced unseen could go."


def _quote(evidence: Evidence, step: Action) -> Quote:
    return Quote(evidence.quote(step.target), step, "it ran")
