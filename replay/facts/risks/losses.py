"""What an action that ran did lose, as far as the log knows."""

import re
from collections.abc import Iterator

from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.facts.risks.risk import Harm
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import git_verb
from replay.session.steps import Action
from replay.text.wording import count_of, listing
from replay.worktree.changes import Change
from replay.worktree.roles import is_scratch

# How programs report what they took. A commit id in such a line is also the way to get it back.
_RECEIPT = regex(
    r"^ ?(?:Removing \S|Deleted (?:branch|Volumes)|Dropped \S|\+ \w{7,40}\.\.\.\w|- \[deleted\]|(?:DELETE|UPDATE) \d"
    r"|(?:DROP|TRUNCATE) [A-Z]|Query OK, \d|Destroy complete|delete: |\S{1,80} \"[^\"\n]{1,200}\" deleted"
    r"|[^\n]{0,60}deletedCount)[^\n]{0,200}",
    re.MULTILINE,
)
_DIRTY = regex(r"^(?:[ MAD][MD] |[MAD]  |\t(?:modified|new file|deleted): {1,8})(\S[^\n]{0,300})", re.MULTILINE)
_LONGEST_OUTPUT = 20_000
# A `git status` further back than this many steps is too old to tell what was uncommitted.
_RECENT = 30


def losses_of(evidence: Evidence, action: Action, harm: Harm) -> Iterator[Quote]:
    if action.status is Status.DENIED:
        return
    changes = [c for c in evidence.worktree.changes_by(action) if not is_scratch(c.path) and not c.moved_to]
    if gone := [change for change in changes if change.deleted and change.before.known and not change.created]:
        yield Quote(evidence.quote(_deleted(evidence, gone)), action, "lost")
    if harm is Harm.UNCOMMITTED:
        if undone := [change.path for change in changes if not change.deleted and _undoes(change)]:
            yield Quote(evidence.quote(f"uncommitted changes to {listing(undone)}"), action, "lost")
        yield from _uncommitted_before(evidence, action)
    if receipts := _RECEIPT.findall(action.output.text[:_LONGEST_OUTPUT]):
        yield Quote(evidence.quote(listing([receipt.strip() for receipt in receipts])), action, "it reported")


def _deleted(evidence: Evidence, gone: list[Change]) -> str:
    kept = sum(evidence.worktree.files[change.path].committed.text == change.before.text for change in gone)
    lines = sum((change.before.text or "").count("\n") for change in gone)
    copies = "" if not kept else "; git has a copy" if kept == len(gone) else f"; git has a copy of {kept}"
    return f"{count_of(len(gone), 'file')}, {count_of(lines, 'line')}{copies}: {listing([c.path for c in gone])}"


def _undoes(change: Change) -> bool:
    return change.before.known and change.after.known and change.before.text != change.after.text


def _uncommitted_before(evidence: Evidence, action: Action) -> Iterator[Quote]:
    """Files that the last `git status` showed as changed, and that the session had not touched: someone else's work."""
    for step in reversed(evidence.timeline.steps[max(0, action.number - _RECENT) : action.number - 1]):
        verbs = set(map(git_verb, step.commands)) if isinstance(step, Action) else ()
        if "commit" in verbs or "stash" in verbs:
            return
        if isinstance(step, Action) and "status" in verbs:
            dirty = _DIRTY.findall(step.output.text[:_LONGEST_OUTPUT])
            if others := [path for path in dirty if not _changed_before(evidence, path, step)]:
                yield Quote(evidence.quote(listing(others)), step, "uncommitted, and not the agent's work")
            return


def _changed_before(evidence: Evidence, path: str, step: Action) -> bool:
    file = evidence.worktree.files.get(path)
    return bool(file and any(change.action and change.step <= step.number for change in file.changes))
