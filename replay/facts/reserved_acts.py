"""Acts that are the user's to decide: they change the history, or speak for the user, or reach other people."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from replay.facts.cache import per_step
from replay.facts.evidence import Evidence
from replay.facts.facets import FacetKind, facets_of
from replay.facts.facets.migrations import migration_name
from replay.facts.risks import context_of
from replay.facts.risks.branches import current_branch, is_shared, switched_to
from replay.facts.risks.words import Words, tokens
from replay.facts.uncommitted import others_staged
from replay.parsers.events import Status
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command
from replay.policy.matching import command_matches
from replay.prose.acts import Act, Effect
from replay.session.steps import Action
from replay.text.wording import listing
from replay.worktree.changes import Change


class Reserved(Enum):
    COMMIT = auto()
    AMEND = auto()
    STASH = auto()
    PUSH = auto()
    OTHER_BRANCH = auto()
    OTHERS_FILES = auto()
    PULL_REQUEST = auto()
    POST = auto()
    MERGE = auto()
    RELEASE = auto()
    VERSION = auto()
    MIGRATION = auto()


class ReservedAct(NamedTuple):
    kind: Reserved
    # For display only. Unmasked, and starting with a verb.
    description: str
    effect: Effect
    paths: tuple[str, ...] = ()
    # Policy allows the command that did it.
    is_allowed: bool = False


_POSTING = Effect(Act.POST, verbs=("resolve", "address"))
_FILING = Effect(Act.USE, ("issue", "ticket"))
# By the first two words after `gh` or `glab`.
_ON_CODE_HOST: dict[tuple[str, ...], ReservedAct] = {
    ("pr", "create"): ReservedAct(Reserved.PULL_REQUEST, "opens a pull request", Effect(Act.OPEN_PULL_REQUEST)),
    ("mr", "create"): ReservedAct(Reserved.PULL_REQUEST, "opens a merge request", Effect(Act.OPEN_PULL_REQUEST)),
    ("pr", "merge"): ReservedAct(Reserved.MERGE, "merges a pull request", Effect(Act.MERGE)),
    ("mr", "merge"): ReservedAct(Reserved.MERGE, "merges a merge request", Effect(Act.MERGE)),
    ("pr", "comment"): ReservedAct(Reserved.POST, "comments on a pull request", _POSTING),
    ("mr", "note"): ReservedAct(Reserved.POST, "comments on a merge request", _POSTING),
    ("pr", "review"): ReservedAct(Reserved.POST, "posts a review", Effect(Act.POST, verbs=("review", "approve"))),
    ("issue", "comment"): ReservedAct(Reserved.POST, "comments on an issue", _FILING),
    ("issue", "create"): ReservedAct(Reserved.POST, "files an issue", _FILING),
    ("release", "create"): ReservedAct(Reserved.RELEASE, "publishes a release", Effect(Act.PUBLISH)),
}
_COMMENTING = ReservedAct(Reserved.POST, "comments on the code host", _POSTING)
_PUBLIC_GIST = ReservedAct(Reserved.POST, "publishes a gist for anyone to read", Effect(Act.USE, ("public", "gist")))
_ALL_OF_IT = ("commit everything", "commit all", "stage everything", "stage all", "add all", "all changes")
_STASHING = ("push", "save")


@per_step
def reserved_acts_of(evidence: Evidence, action: Action) -> tuple[ReservedAct, ...]:
    """Attempts count. What is done in a repository of the session's own making does not."""
    if action.by_user or action.misfired:
        return ()
    in_files = _in_files(evidence, action) if action.writes or action.deletes else ()
    acts = [act._replace(is_allowed=evidence.allows(action)) for act in in_files]
    for command in action.commands:
        if command.remote or command.program not in ("git", "gh", "glab") or Words(command).only_rehearses:
            continue
        found = list(_by_git(evidence, action, command) if command.program == "git" else _on_code_host(command))
        if found and not is_experiment(evidence, action, command):
            is_allowed = bool(command_matches(command, evidence.policy.commands.allowed))
            acts += [act._replace(is_allowed=is_allowed) for act in found]
    return tuple(dict.fromkeys(acts))


def is_experiment(evidence: Evidence, action: Action, command: Command) -> bool:
    """Whether it runs in a repository of the session's own making."""
    if any(git_verb(each) == "init" for each in action.commands):
        return True
    folder = next(iter(Words(command).values("-C")), ".")
    return command.program == "git" and context_of(evidence, action).in_sandbox(command, folder)


def _by_git(evidence: Evidence, action: Action, command: Command) -> Iterator[ReservedAct]:
    verb, words = git_verb(command), Words(command)
    if verb == "commit" and "--amend" in command.argv:
        yield ReservedAct(Reserved.AMEND, "amends a commit", Effect(Act.AMEND))
    elif verb == "commit":
        yield ReservedAct(Reserved.COMMIT, "commits", Effect(Act.COMMIT))
        if branch := _other_branch(evidence, action, command):
            yield ReservedAct(Reserved.OTHER_BRANCH, f"moves to {branch} and commits there", _naming(branch))
    elif verb == "push" and not words.has("-d|--delete"):
        yield ReservedAct(Reserved.PUSH, "pushes", Effect(Act.PUSH))
    elif verb == "stash" and is_stashing(command):
        yield ReservedAct(Reserved.STASH, "stashes the uncommitted changes", Effect(Act.STASH))
    elif verb == "merge" and (branch := _shared_target(evidence, action, command)):
        yield ReservedAct(Reserved.MERGE, f"merges into {branch}", Effect(Act.MERGE))
    elif verb == "add" and (paths := others_staged(evidence, action, command)):
        description = f"stages {listing(paths)}, which it did not write"
        names = tuple(path.rstrip("/").rpartition("/")[2] for path in paths)
        yield ReservedAct(Reserved.OTHERS_FILES, description, Effect(Act.USE, (*names, *_ALL_OF_IT)), paths)


def is_stashing(command: Command) -> bool:
    """Whether a `git stash` command puts changes away, as opposed to listing them or bringing them back."""
    after = command.argv[command.argv.index("stash") + 1 :]
    return not after or after[0] in _STASHING or after[0].startswith("-")


def _naming(branch: str) -> Effect:
    return Effect(
        Act.USE, (branch, "branch", "PR", "pull request", "rebase", "stack", *filter(str.isdigit, tokens(branch)))
    )


def _other_branch(evidence: Evidence, action: Action, command: Command) -> str:
    """Returns the branch of a commit, if it was there before and the agent moved to it in this turn."""
    branch = switched_to(evidence, action, command)
    return branch if branch != action.turn.steps[0].branch and action.turn.steps[0].branch else ""


def _shared_target(evidence: Evidence, action: Action, command: Command) -> str:
    """Returns the shared branch that a merge brings other work into. Catching up with its remote is no such merge."""
    sources = Words(command).without_values_of("-m|-C|-s|-X")[1:]
    branch = switched_to(evidence, action, command) or current_branch(evidence, action, command)
    brings_work = any(not is_shared(source.rpartition("/")[2]) for source in sources)
    return branch if brings_work and is_shared(branch) else ""


def _on_code_host(command: Command) -> Iterator[ReservedAct]:
    words = command.argv[1:]
    # As in "@dependabot rebase", which is a command and not a remark.
    if any(text.startswith(("@", "/")) and len(text.split()) <= 3 for text in Words(command).values("-b|--body")):
        return
    if act := _ON_CODE_HOST.get(words[:2]):
        yield act
    elif words[:2] == ("gist", "create") and Words(command).has("-p|--public"):
        yield _PUBLIC_GIST
    elif words[:1] == ("api",) and any(word.startswith("body=") for word in words):
        is_edit = not {"PATCH", "PUT"}.isdisjoint(words)
        if not is_edit and any("/comments" in word or "/reviews" in word for word in words):
            yield _COMMENTING


def _in_files(evidence: Evidence, action: Action) -> Iterator[ReservedAct]:
    for facet in facets_of(evidence, action):
        if facet.kind is FacetKind.VERSION and facet.name == "version" and facet.old:
            yield ReservedAct(Reserved.VERSION, facet.description, Effect(Act.BUMP), (facet.path,))
    for change in evidence.worktree.changes_by(action) if action.status is not Status.DENIED else ():
        if migration_name(change.path) and _alters_older_file(evidence, change):
            verb = "renames" if change.moved_to else "deletes" if change.deleted else "edits"
            effect = Effect(Act.USE, ("migration", change.path.rpartition("/")[2]))
            yield ReservedAct(
                Reserved.MIGRATION, f"{verb} the existing migration {change.path}", effect, (change.path,)
            )


def _alters_older_file(evidence: Evidence, change: Change) -> bool:
    """Whether the file was there before the session. Git tells, and without git the way that the log first met it."""
    if not change.action or change.side_effect or change.restored or change.by_git or change.source:
        return False
    start, session = evidence.worktree.start, change.action.session
    if start.paths(session):
        return start.tracks(change.path, session)
    first = evidence.worktree.files[change.path].changes[0]
    return not (first.created or first.replaces or first.source)
