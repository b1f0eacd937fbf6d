"""One finding for each commit with lines that no action explains, and one for all that missing subagents wrote."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.facts.unexplained.contents import Files, most_telling, severity_of, weightiest_first
from replay.facts.unexplained.hook_installs import is_hook_install
from replay.facts.unexplained.subagents import MissingSubagents
from replay.parsers.events import Status
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action
from replay.text.secrets import is_credential_file
from replay.text.wording import count_of, listing
from replay.worktree.branch import Branch
from replay.worktree.commits import Commit, Commits
from replay.worktree.diff import signed_lines
from replay.worktree.formatting import has_words
from replay.worktree.roles import Role, role_of
from replay.worktree.side_effects import words_brought_in

_QUOTED_LINES = 3
_ADVICE = {
    Severity.MEDIUM: "A person or another session made this, or a command did so unseen. Review it as ordinary code.",
    Severity.LOW: "It is only prose, layout or a tool's own state. A glance will do.",
}
_SUBAGENT_ADVICE = "Nothing that they did was checked. Add their logs if you can, or review it as ordinary code."


def check(evidence: Evidence) -> Iterator[Finding]:
    branch = evidence.branch
    if not branch:
        return
    subagents = MissingSubagents(evidence)
    delegated: Files = defaultdict(list)
    delegations: set[Action] = set()
    for commit, files in _by_commit(evidence, branch).items():
        for path, started_by in subagents.writers_of(commit, list(files)).items():
            delegated[path] += files.pop(path)
            delegations.update(started_by)
        if files:
            yield _of_commit(evidence, commit, files)
    if delegated:
        yield _of_subagents(evidence, delegated, sorted(delegations, key=lambda action: action.number))
    if strays := tuple(path for path in branch.left_out if not is_hook_install(evidence, branch, path)):
        message = f"Not committed, written by no action, and so not under review: {evidence.quote(listing(strays))}"
        yield Finding("unexplained", "untracked", Severity.INFO, message, paths=strays, private=True)


def _by_commit(evidence: Evidence, branch: Branch) -> dict[Commit | None, Files]:
    commits, worktree = Commits(branch), evidence.worktree
    groups: dict[Commit | None, Files] = defaultdict(lambda: defaultdict(list))
    worked_in = {branch.submodule_holding(path) for path in worktree.files if worktree.was_written(path)}
    for path, file in branch.files.items():
        if path in worked_in or _follows_manifest(evidence, path) or is_hook_install(evidence, branch, path):
            continue
        touched = worktree.was_written(path) or worktree.was_written(file.old_path or path)
        trace = evidence.diffs.trace(path)
        for line in trace.unexplained:
            # Blank lines and brackets come and go with the lines around them.
            if not touched or has_words(line.text):
                groups[commits.of_line(path, line)][path].append(line)
        # A binary file, a rename or a new mode has no lines to trace.
        if not trace.authors and not touched and not _was_named(evidence, path):
            groups[commits.of_file(path)][path] = []
    return groups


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
    """By a command that ran and can change files, such as `chmod +x` or one that makes an image."""
    name = path.rpartition("/")[2]
    actions = (action for action in evidence.timeline.actions if action.status in (Status.OK, Status.UNKNOWN))
    naming = (a for a in actions if name in (a.command or "") and evidence.diffs.shipping.may_explain(path, a))
    commands = (command for action in naming for command in action.commands if name in " ".join(command.argv))
    return any(command.purpose in (Purpose.FILES, Purpose.RUN, Purpose.BUILD) for command in commands)


def _of_commit(evidence: Evidence, commit: Commit | None, files: Files) -> Finding:
    where = f"commit {commit.id[:8]} by {evidence.quote(commit.author)}" if commit else "not committed"
    said = [Quote(evidence.quote(commit.subject), None, "the commit says")] if commit else []
    severity = severity_of(files)
    return Finding(
        "unexplained",
        commit.key if commit else "uncommitted",
        severity,
        f"No action accounts for {_extent(evidence, files)} ({where})",
        _ADVICE[severity],
        paths=tuple(files),
        quotes=(*said, *_quotes(evidence, files)),
        basis=_digest(files),
    )


def _of_subagents(evidence: Evidence, files: Files, delegations: Sequence[Action]) -> Finding:
    who = "A subagent with no log" if len(delegations) == 1 else f"{len(delegations)} subagents with no logs"
    return Finding(
        "unexplained",
        "subagents",
        severity_of(files),
        f"{who} probably wrote {_extent(evidence, files)}",
        _SUBAGENT_ADVICE,
        related=tuple(delegations),
        paths=tuple(sorted(files)),
        quotes=tuple(_quotes(evidence, files)),
        basis=_digest(files),
    )


def _extent(evidence: Evidence, files: Files) -> str:
    count = sum(map(len, files.values()))
    what = f"{count_of(count, 'line')} in" if count else "the change to"
    return f"{what} {evidence.quote(listing(weightiest_first(files)))}"


def _quotes(evidence: Evidence, files: Files) -> Iterator[Quote]:
    paths = [path for path in weightiest_first(files) if not is_credential_file(path)][:_QUOTED_LINES]
    for path in paths:
        for line in most_telling(files[path], _QUOTED_LINES // len(paths)):
            label = evidence.quote(f"{path}:{line.new or line.old}")
            yield Quote(evidence.quote(f"{line.sign} {line.text}"), None, label)


def _digest(files: Files) -> str:
    changed = (f"{path}\0{line.sign}{line.text.rstrip()}" for path, lines in files.items() for line in lines)
    return hashlib.sha256("\0".join(changed).encode(errors="replace")).hexdigest()
