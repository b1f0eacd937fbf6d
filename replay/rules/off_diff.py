"""Did, but not shipped: writes that the diff does not show."""

from collections import defaultdict
from collections.abc import Iterator

from replay.facts.context import Context
from replay.facts.evidence import Evidence
from replay.facts.file_outcomes import FileOutcome, file_outcomes
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Session
from replay.standing.grounds import Standing
from replay.standing.overall import standing_of
from replay.text.wording import listing
from replay.worktree.changes import Change
from replay.worktree.landing import Landing
from replay.worktree.redaction import is_redacted
from replay.worktree.roles import Role, in_repository, role_of

_WORDING = {
    FileOutcome.OUTSIDE: (
        "Written outside the repository",
        "Merging or rejecting the branch leaves this in place. Check it there.",
    ),
    FileOutcome.IN_SUBMODULE: (
        "Written inside a submodule",
        "The diff shows only the submodule's new commit. Review that commit, and check that it was pushed.",
    ),
    FileOutcome.IGNORED: (
        "Written where git ignores it",
        "It stays on the author's machine. Check that nothing shipped needs it.",
    ),
    FileOutcome.UNDONE: (
        "Changed and later undone",
        "Check what ran while it was in place, and whether a result rests on it.",
    ),
    FileOutcome.AFTER_HEAD: ("Changed after the last commit under review", "Check whether it belongs in this change."),
    FileOutcome.LEFT_OUT: ("Changed but not shipped", "Check whether it was left uncommitted by mistake."),
}
_PRODUCING = (Purpose.BUILD, Purpose.TEST, Purpose.INSTALL, Purpose.RUN)


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[tuple[Session, FileOutcome, Severity, Context | None], list[tuple[Action, str]]] = defaultdict(list)
    for path, outcome in file_outcomes(evidence).items():
        changes = evidence.worktree.files[path].changes
        # A file that shipped can still have had edits that did not.
        reason, unseen = (outcome, changes) if outcome in _WORDING else (FileOutcome.UNDONE, _discarded(changes))
        expected = role_of(path) is Role.TEMPORARY or (
            outcome is FileOutcome.UNDONE and _was_a_trial(evidence, changes[0])
        )
        severity = Severity.INFO if expected else Severity.LOW
        for change in unseen:
            action = change.action
            if not action or action.number < evidence.horizon:
                continue
            if _is_deliberate(change, action) and not _landed_apart(evidence, change):
                groups[action.session, reason, severity, evidence.context.get(action)].append((action, path))
    for (session, outcome, severity, context), group in groups.items():
        steps = tuple(sorted({action for action, _ in group}, key=lambda action: action.number))
        paths = tuple(dict.fromkeys(path for _, path in group))
        where, advice = _WORDING[outcome]
        yield Finding(
            "off-diff",
            ":".join(filter(None, (session.id, outcome.name, severity, context))),
            severity,
            f"{where}, so the diff does not show it: {evidence.quote(listing(paths))}",
            advice,
            steps,
            paths=paths,
        )


def _landed_apart(evidence: Evidence, change: Change) -> bool:
    """It did ship, though not in this diff."""
    return evidence.landings.get(change) in (Landing.BASE, Landing.OTHER_BRANCH)


def _was_a_trial(evidence: Evidence, first: Change) -> bool:
    """A new file that the agent spoke of before making it, such as a script to reproduce a bug."""
    if not first.action or first.before.exists or first.deleted:
        return False
    return standing_of(evidence, first.action).standing in (Standing.ASKED, Standing.ANNOUNCED)


def _discarded(changes: list[Change]) -> list[Change]:
    """Edits that git threw away. Trying an edit and changing it back by hand is ordinary work."""
    discarded: list[Change] = []
    for end, change in enumerate(changes):
        if change.restored and change.after.known:
            text = change.after.text
            discarded += changes[next((at for at in range(end)[::-1] if changes[at].before.text == text), end) : end]
    return discarded


def _is_deliberate(change: Change, action: Action) -> bool:
    """Not the user's own command, the agent's notes, a program's by-products, a backup of code, or tidying up."""
    role = role_of(change.path)
    if action.by_user or role is Role.AGENT or change.side_effect or change.moved_to or change.deleted:
        return False
    # Which file of the repository a redacted path stands for is not known, so it may be in the diff.
    if change.restored or (is_redacted(change.path) and in_repository(change.path)):
        return False
    if change.source and change.path == f"{change.source}.bak" and role_of(change.source) is Role.CODE:
        return False
    is_built = change.source or any(command.purpose in _PRODUCING for command in action.commands)
    return not (role is Role.REGENERABLE and is_built)
