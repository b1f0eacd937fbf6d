"""Shipped, but no action explains it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from replay.policy.severity import Severity
from replay.rules.evidence import Evidence
from replay.rules.finding import Finding, Quote
from replay.text.secrets import is_credential_file
from replay.text.wording import count_of, listing
from replay.worktree.commits import Commit, Commits
from replay.worktree.diff import Line, signed_lines
from replay.worktree.roles import Role, role_of
from replay.worktree.side_effects import words_brought_in

_QUOTED_FILES = 3
_ADVICE = "A person or another session made this, or a command did so unseen. Review it as ordinary code."


def check(evidence: Evidence) -> Iterator[Finding]:
    branch = evidence.branch
    if not branch:
        return
    commits, worktree = Commits(branch), evidence.worktree
    groups: dict[Commit | None, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    worked_in = {branch.submodule_holding(path) for path in worktree.files if worktree.was_written(path)}
    for path, file in branch.files.items():
        if path in worked_in or _follows_manifest(evidence, path):
            continue
        touched = worktree.was_written(path) or worktree.was_written(file.old_path or path)
        trace = evidence.diffs.trace(path)
        for line in trace.unexplained:
            # Blank lines and brackets come and go with the lines around them.
            if not touched or any(map(str.isalnum, line.text)):
                groups[commits.of_line(path, line)][path].append(line)
        # A binary file, a rename or a new mode has no lines to trace.
        if not trace.authors and not touched and not _was_named(evidence, path):
            groups[commits.of_file(path)][path] = []
    for commit, files in groups.items():
        yield _finding(evidence, commit, files)
    if strays := tuple(branch.left_out):
        message = f"Not committed, written by no action, and so not under review: {evidence.quote(listing(strays))}"
        yield Finding("unexplained", "untracked", Severity.INFO, message, paths=strays, private=True)


def _follows_manifest(evidence: Evidence, path: str) -> bool:
    """A lockfile that gained only what the session wrote in a manifest, as any build then makes it."""
    if role_of(path) is not Role.LOCKFILE:
        return False
    diff = evidence.diffs.final(path)
    changes = [c for c in evidence.worktree.changes if c.action and role_of(c.path) is Role.MANIFEST]
    written = {word for c in changes for word in words_brought_in(c.before.text or "", c.after.text or "")}
    gained = words_brought_in(*("".join(signed_lines(diff.hunks, sign)) for sign in "-+"))
    return bool(gained) and gained <= written and diff.added == diff.removed


def _was_named(evidence: Evidence, path: str) -> bool:
    """As by `chmod +x`, or a command that makes an image."""
    name = path.rpartition("/")[2]
    return any(name in (action.command or "") for action in evidence.timeline.actions if action.commands)


def _finding(evidence: Evidence, commit: Commit | None, files: dict[str, list[Line]]) -> Finding:
    count = sum(map(len, files.values()))
    what = f"{count_of(count, 'line')} in" if count else "the change to"
    where = f"commit {commit.id[:8]} by {evidence.quote(commit.author)}" if commit else "not committed"
    quotes = [Quote(evidence.quote(commit.subject), None, "the commit says")] if commit else []
    for path, lines in list(files.items())[:_QUOTED_FILES]:
        if not is_credential_file(path) and (line := next((line for line in lines if line.text.strip()), None)):
            label = evidence.quote(f"{path}:{line.new or line.old}")
            quotes.append(Quote(evidence.quote(f"{line.sign} {line.text}"), None, label))
    changed = (f"{path}\0{line.sign}{line.text.rstrip()}" for path, lines in files.items() for line in lines)
    return Finding(
        "unexplained",
        commit.key if commit else "uncommitted",
        Severity.MEDIUM,
        f"No action accounts for {what} {evidence.quote(listing(list(files)))} ({where})",
        _ADVICE,
        paths=tuple(files),
        quotes=tuple(quotes),
        basis=hashlib.sha256("\0".join(changed).encode(errors="replace")).hexdigest(),
    )
