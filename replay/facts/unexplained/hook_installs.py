"""The change that `replay hook install` makes to a project's settings, which no log records."""

from replay.facts.evidence import Evidence
from replay.policy.hook_entries import (
    CLAUDE_CODE_LOCAL_SETTINGS,
    CLAUDE_CODE_SETTINGS,
    CODEX_HOOKS,
    only_installs_hook,
)
from replay.worktree.branch import Branch

_SETTINGS = (CLAUDE_CODE_SETTINGS, CLAUDE_CODE_LOCAL_SETTINGS, CODEX_HOOKS)


def is_hook_install(evidence: Evidence, branch: Branch, path: str) -> bool:
    """Whether installing the hook is all that happened to the file, apart from the edits that the log shows."""
    if path not in _SETTINGS:
        return False
    if path in branch.left_out:
        untracked = branch.checkout.read(path, branch.checkout.mode(path))
        return untracked is not None and _gains_hook("", untracked.decode(errors="replace"))
    diff = branch.diff(path)
    file = evidence.worktree.files.get(path)
    known = diff.before
    for change in file.changes if file else ():
        if change.action and not change.side_effect:
            if not _gains_hook(known, change.before.text):
                return False
            known = change.after.text
    return not diff.deleted and _gains_hook(known, diff.after)


def _gains_hook(before: str | None, after: str | None) -> bool:
    return before is not None and after is not None and only_installs_hook(before, after)
