"""A change to an existing file that was not read first."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from replay.facts.cache import actions_back, actions_with, per_step
from replay.facts.context import Context
from replay.facts.evidence import Evidence
from replay.facts.lines import Lines
from replay.facts.risks.places import locate
from replay.parsers.shell.script import Command
from replay.policy.severity import Severity
from replay.prose.acts import Act, Effect
from replay.rules.finding import Finding
from replay.session.steps import Action, Turn
from replay.standing.effects import grounds_for_effect
from replay.text.wording import count_of, listing
from replay.worktree.changes import Change, ReadState
from replay.worktree.roles import Role, is_scratch, role_of

# In lines.
_GLANCE, _FEW_LINES = 40, 10
_SHORT_LINE = 3


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[tuple[Turn, bool], list[Change]] = defaultdict(list)
    reported: set[tuple[str, Context | None]] = set()
    unseen = (change for action in actions_with(evidence, _unseen) for change in _unseen(evidence, action))
    for change in unseen:
        if not change.action or (subject := (change.path, evidence.context.get(change.action))) in reported:
            continue
        if _holds_nothing_of_others(evidence, change):
            continue
        if change.action.by_user or _was_asked_for(evidence, change.action, change):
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
            f"{'Overwrites' if replaces else 'Edits'} {named} without having read {_how_much(changes)}{them}",
            _advice(changes)
            if replaces
            else "The agent could not see what is around the edit. Check that it fits, and changed no more than meant.",
            steps,
            paths=paths,
            quotes=tuple(evidence.quote_commands(steps[:3])),
        )


@per_step
def _unseen(evidence: Evidence, action: Action) -> tuple[Change, ...]:
    return tuple(filter(_is_unseen, evidence.worktree.changes_by(action)))


def _is_unseen(change: Change) -> bool:
    """A glance at a few lines is no basis for replacing all the others."""
    if change.read_state is not ReadState.PARTIAL or not change.replaces or change.source:
        return change.read_state is ReadState.BLIND
    shown = change.read_at.output.text if isinstance(change.read_at, Action) else ""
    lost = [line for line in Lines.of(change).removed if len(line) > _SHORT_LINE]
    unseen = sum(line not in shown for line in lost)
    return unseen > max(_FEW_LINES, len(lost) // 2) and shown.count("\n") <= _GLANCE


def _holds_nothing_of_others(evidence: Evidence, change: Change) -> bool:
    """It was empty, or it is a copy that the session had put there, or a copy of it that the session had saved."""
    if change.before.known and not (change.before.text or "").strip():
        return True
    earlier = takewhile(lambda each: each.step < change.step, evidence.worktree.files[change.path].changes)
    if any(each.action and (each.source or each.replaces) for each in earlier):
        return True
    return change.action is not None and _was_touched_into_being(evidence, change.action, change.path)


def _was_touched_into_being(evidence: Evidence, action: Action, path: str) -> bool:
    earlier = actions_back(evidence, action, _touches, after=action.turn.before_work)
    touches = (command for step in earlier if step is not action for command in _touches(evidence, step))
    named = any(locate(word, each.cwd, action.session) == path for each in touches for word in each.argv[1:])
    return named and not evidence.worktree.start.tracks(path, action.session)


def _touches(evidence: Evidence, action: Action) -> list[Command]:
    return [command for command in action.commands if command.program == "touch"]


def _was_asked_for(evidence: Evidence, action: Action, change: Change) -> bool:
    """Whoever asks for a file to be emptied has no use for what it holds."""
    if not change.replaces or not change.after.known or (change.after.text or "").strip():
        return False
    return grounds_for_effect(evidence, action, Effect(Act.DELETE, (change.path,), on_files=True)).is_asked


def _is_binary(change: Change) -> bool:
    """Reading it would have shown the agent nothing."""
    return change.replaces and change.diff().binary


def _advice(changes: list[Change]) -> str:
    if not all(change.before.known and change.after.known for change in changes):
        return "Whatever it held is gone, and the log does not show what that was. Check it."
    lost = sum(change.diff().removed for change in changes)
    if not lost:
        return "No line was lost. Check that what it added belongs there."
    return f"It replaced {count_of(lost, 'line')} unseen. Check that they could go."


def _how_much(changes: list[Change]) -> str:
    return "all of " if any(change.read_state is ReadState.PARTIAL for change in changes) else ""
