"""What git last showed of the work tree: which files held uncommitted work, and whose that was."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from replay.facts.cache import indexed
from replay.facts.checks.runs import TASK_RUNNERS
from replay.facts.evidence import Evidence
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command, Purpose
from replay.session.steps import Action, Step
from replay.worktree.roles import Role, is_scratch, role_of

_MODIFIED = regex(
    r"(?m)^(?:[ MAD][MD] |[MAD] {1,2}|M\t|\t(?:modified|new file|deleted): {1,8}|diff --git a/\S+ b/)"
    r"(\S{0,300}[./]\S{1,300}|[A-Z]\w+file)$|^ ?(\S{1,300}) +\| +\d+ [+-]"
)
_UNTRACKED = regex(r"(?m)^\?\? (\S{1,300})$")
_UNTRACKED_SECTION = regex(r"Untracked files:\n[^\n]*\n((?:\t[^\n]+\n?)+)")
_ADDED = regex(r"(?m)^(?: create mode \d+|A |\tnew file: ) +(\S{1,300})$|^ (\S{1,300}) +\| +\d+ \++$")
_EVERYTHING = frozenset({"-A", "--all", "."})
_DEBRIS = (".log", ".dump", ".db", ".sqlite", ".zip", ".tar.gz", ".orig", ".DS_Store")
_SWITCHED = ("Switched to", "Already on", "Reset branch")
_SHOWING = ("status", "diff", "checkout", "switch", "rebase", "commit")
_LONGEST_OUTPUT = 40_000
_MOST_LOOKS = 20
# Whatever formatters and linters did that long before the look, the agent would have committed or put back since.
_TOOLS_REACH = 400


class Look(NamedTuple):
    """A command that showed the state of the work tree, or left it clean."""

    action: Action
    position: int
    modified: tuple[str, ...] = ()
    untracked: tuple[str, ...] = ()
    # It covers every tracked file, and not only some.
    is_whole: bool = True
    shows_untracked: bool = False


class Uncommitted(NamedTuple):
    # The files that held changes which nothing in the session can have made, and the step that showed them.
    others: tuple[str, ...] = ()
    shown_at: Action | None = None
    # Whether the log shows the state of the files that were asked about.
    is_known: bool = False


def uncommitted_before(
    evidence: Evidence, action: Action, command: Command, paths: tuple[str, ...] = ()
) -> Uncommitted:
    """For changes to tracked files at or under `paths`, or anywhere."""
    for look in _looks_before(evidence, action, command):
        modified = [path for path in look.modified if not paths or _is_among(path, paths)]
        if others := tuple(path for path in modified if not _may_be_own(evidence, path, look.action)):
            return Uncommitted(others, look.action, is_known=True)
        if look.is_whole or (paths and modified):
            return Uncommitted(is_known=True)
    return Uncommitted()


def untracked_before(evidence: Evidence, action: Action, command: Command) -> Uncommitted:
    for look in _looks_before(evidence, action, command):
        if look.shows_untracked:
            others = tuple(path for path in look.untracked if not _may_be_own(evidence, path, look.action))
            return Uncommitted(others, look.action, is_known=True)
    return Uncommitted()


def others_staged(evidence: Evidence, action: Action, command: Command) -> tuple[str, ...]:
    """Returns the new files that a `git add` of everything took in, though the session had nothing to do with them."""
    if _EVERYTHING.isdisjoint(command.argv) or action.status is not Status.OK:
        return ()
    shown = [one or other for one, other in _ADDED.findall(action.output.text[:_LONGEST_OUTPUT])]
    paths = [path for path in shown if not _may_be_own(evidence, path, action)]
    paths = paths or list(untracked_before(evidence, action, command).others)
    # Source that the log did not write is for `unexplained`: it is often the user's part of the same work.
    return tuple(path for path in paths if _is_stray(path))


def _is_stray(path: str) -> bool:
    """Whether it looks like a tool's state or output: a hidden folder, a log or a dump."""
    is_hidden = (
        path.startswith(".")
        and not path.startswith("..")
        and "/" in path
        and role_of(f"{path}x") not in (Role.CI, Role.CODE)
    )
    return is_hidden or path.endswith(_DEBRIS)


def listed_in(output: str) -> list[str]:
    """Returns the files that a status, a diff or a diff's summary shows as changed."""
    return [status or summary for status, summary in _MODIFIED.findall(output[:_LONGEST_OUTPUT])]


def was_tidied(evidence: Evidence, path: str, before: Action) -> bool:
    """Whether the session had run a formatter, or a linter that may fix what it finds, that can have changed it."""
    last = next(_tidyings(evidence).before(before.session.origin, before.number + 1), None)
    is_recent = last is not None and before.number - last.number <= _TOOLS_REACH
    return is_recent and ("." not in path.rpartition("/")[2] or role_of(path) in (Role.CODE, Role.TEST, Role.CONFIG))


def was_changed(evidence: Evidence, path: str, by: Action) -> bool:
    """Whether the session had changed the file, or a file in that folder. Git may give only the end of its path."""
    worktree, path = evidence.worktree, path.removeprefix("...").rstrip("/")
    while path.startswith("../"):
        path = path.removeprefix("../")
    files = worktree.files_at(path) or [file for name, file in worktree.files.items() if name.endswith(path)]
    return any(change.action and change.step <= by.number for file in files for change in file.changes[:1])


def _may_be_own(evidence: Evidence, path: str, look: Action) -> bool:
    if is_scratch(path) or role_of(path) is Role.LOCKFILE or was_changed(evidence, path, look):
        return True
    return role_of(path) in (Role.CODE, Role.TEST) and was_tidied(evidence, path, look)


def _is_among(path: str, places: tuple[str, ...]) -> bool:
    return any(f"/{place}".endswith(f"/{path}") or f"{path}/".startswith(f"{place}/") for place in places)


def _looks_before(evidence: Evidence, action: Action, command: Command) -> Iterator[Look]:
    position = next((at for at, other in enumerate(action.commands) if other is command), 0)
    looks = _looks(evidence).before((action.session.origin, _checkout(action, command)), action.number + 1)
    return islice((look for look in looks if look.action is not action or look.position < position), _MOST_LOOKS)


def _checkout(action: Action, command: Command) -> str:
    return action.session.places.checkout_holding(command.cwd or action.cwd)


@indexed
def _looks(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Look]]:
    if not isinstance(step, Action):
        return
    for position, command in enumerate(step.commands):
        if command.program == "git" and not command.remote and (look := _look(step, position, command)):
            yield (step.session.origin, _checkout(step, command)), look


def _look(action: Action, position: int, command: Command) -> Look | None:
    verb = git_verb(command)
    words = command.argv[command.argv.index(verb) + 1 :] if verb in command.argv else ()
    operands = [word for word in words if not word.startswith("-")]
    if verb == "stash" and operands[:1] in ([], ["push"], ["save"]) and "--" not in words:
        return Look(action, position)
    if action.status not in (Status.OK, Status.FAILED) or verb not in _SHOWING:
        return None
    output = action.output.text[:_LONGEST_OUTPUT]
    if verb == "status":
        is_filtered = bool(operands) or any(
            other.fed_by is command and other.program == "grep" for other in action.commands
        )
        untracked = _UNTRACKED.findall(output) + "".join(_UNTRACKED_SECTION.findall(output)).split()
        is_alone = not any(git_verb(other) in ("diff", "log", "show") for other in action.commands)
        modified = listed_in(output) if is_alone else [each for each, _ in _MODIFIED.findall(output) if each]
        return Look(action, position, tuple(modified), tuple(untracked), not is_filtered, not is_filtered)
    if verb == "diff" and "--cached" not in words and all("." in word or word == "HEAD" for word in operands):
        is_range = any(".." in word for word in operands)
        return None if is_range else Look(action, position, tuple(listed_in(output)), is_whole=False)
    if verb in ("checkout", "switch") and any(sign in output for sign in _SWITCHED):
        return Look(action, position, tuple(line[2:] for line in output.split("\n") if line.startswith("M\t")))
    return Look(action, position) if _leaves_clean(action, verb, words, output) else None


def _leaves_clean(action: Action, verb: str, words: tuple[str, ...], output: str) -> bool:
    """Git starts a rebase only in a clean tree."""
    if verb == "rebase":
        return "unstaged changes" not in output and "uncommitted changes" not in output and "autostash" not in output
    if action.status is not Status.OK:
        return False
    adds_all = any(git_verb(each) == "add" and not {"-A", "--all"}.isdisjoint(each.argv) for each in action.commands)
    return verb == "commit" and (adds_all or not {"-a", "-am", "--all"}.isdisjoint(words))


@indexed
def _tidyings(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    if isinstance(step, Action) and not step.by_user and any(map(_may_tidy, step.commands)):
        yield step.session.origin, step


def _may_tidy(command: Command) -> bool:
    return command.purpose is Purpose.FORMAT or (command.purpose is Purpose.LINT and command.program in TASK_RUNNERS)
