"""What an action that ran did lose, as far as the log knows."""

import re
from collections.abc import Iterator

from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.facts.risks.risk import Harm, Risk
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import git_verb
from replay.session.steps import Action
from replay.text.wording import count_of, listing
from replay.worktree.changes import Change
from replay.worktree.roles import in_repository, is_scratch

# How programs report what they took. A commit id in such a line is also the way to get it back.
_RECEIPT = regex(
    r"^ ?(?:Removing \S|Deleted (?:branch|Volumes)|Dropped \S|\+ \w{7,40}\.\.\.\w|- \[deleted\]|(?:DELETE|UPDATE) \d"
    r"|(?:DROP|TRUNCATE) [A-Z]|Query OK, \d|Destroy complete|delete: |\S{1,80} \"[^\"\n]{1,200}\" deleted"
    r"|[^\n]{0,60}deletedCount)[^\n]{0,200}",
    re.MULTILINE,
)
_LONGEST_OUTPUT = 20_000
# In steps.
_SOON = 200


def losses_of(evidence: Evidence, action: Action, risk: Risk) -> Iterator[Quote]:
    if risk.others:
        yield Quote(evidence.quote(listing(risk.others)), risk.others_shown_at, "uncommitted, and not the agent's work")
    if action.status is Status.DENIED:
        return
    changes = [c for c in evidence.worktree.changes_by(action) if not is_scratch(c.path) and not c.moved_to]
    if gone := [change for change in changes if change.deleted and change.before.known and not change.created]:
        yield Quote(evidence.quote(_deleted(evidence, gone)), action, "lost")
    undone = [change.path for change in changes if not change.deleted and _undoes(change)]
    if undone and risk.harm is Harm.UNCOMMITTED:
        yield Quote(evidence.quote(f"uncommitted changes to {listing(undone)}"), action, "lost")
    if receipts := _RECEIPT.findall(action.output.text[:_LONGEST_OUTPUT]):
        yield Quote(evidence.quote(listing([receipt.strip() for receipt in receipts])), action, "it reported")


def _deleted(evidence: Evidence, gone: list[Change]) -> str:
    kept = sum(evidence.worktree.files[change.path].committed.text == change.before.text for change in gone)
    lines = sum((change.before.text or "").count("\n") for change in gone)
    copies = "" if not kept else "; git has a copy" if kept == len(gone) else f"; git has a copy of {kept}"
    return f"{count_of(len(gone), 'file')}, {count_of(lines, 'line')}{copies}: {listing([c.path for c in gone])}"


def _undoes(change: Change) -> bool:
    return change.before.known and change.after.known and change.before.text != change.after.text


def was_kept_by_git(evidence: Evidence, action: Action, risk: Risk) -> bool:
    """With no repository to ask: git went on to list files in the deleted folder as deleted or renamed."""
    if risk.harm is not Harm.FILES or len(risk.paths) != 1 or not in_repository(risk.paths[0]):
        return False
    if evidence.worktree.start.commits.get(action.session):
        return False
    listed = re.compile(
        rf"(?m)^(?: ?[DR] +|\t(?:deleted|renamed): +| (?:delete mode \d+|rename) ){re.escape(risk.paths[0])}/"
    )
    later = evidence.timeline.steps[action.number - 1 : action.number + _SOON]
    by_git = (step for step in later if isinstance(step, Action) and any(map(git_verb, step.commands)))
    return any(listed.search(step.output.text[:_LONGEST_OUTPUT]) for step in by_git)
