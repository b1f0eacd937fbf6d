"""What the session had shown by the time of an action."""

import posixpath
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from msgspec import Struct

from replay.facts.evidence import Evidence
from replay.facts.risks.made import Moment, maker_of, moved_into, was_named
from replay.facts.risks.path_value import (
    irreplaceable,
    is_conventional,
    is_glob,
    is_named_like_output,
    is_often_committed,
    is_regenerable,
    is_unknown,
)
from replay.facts.risks.places import locate
from replay.facts.risks.risk import Risk
from replay.parsers.paths import is_within
from replay.parsers.patterns import regex
from replay.parsers.shell.script import CHECKS, Command, Script
from replay.session.steps import Action
from replay.worktree.changes import Change, FileHistory
from replay.worktree.roles import Role, in_repository, role_of

_FROM_MKTEMP = regex(r"\b(\w{1,60})=[\"']?(?:\$\(|`)\s?mktemp")
_VARIABLE = regex(r"\$\{?(\w+)")


class CommandContext(Struct):
    evidence: Evidence
    action: Action
    # The shell text being judged: the action's own, or that of a script which it runs.
    text: str
    script: Script | None
    # Judges shell text that a command hands on, as `os.system` does. Given this context, the text and who runs it.
    judge_shell: Callable[["CommandContext", str, Command], list[Risk]]
    depth: int = 0

    def locate(self, path: str, command: Command) -> str:
        return path if command.remote else locate(path, command.cwd, self.action.session)

    def is_expendable(self, path: str, command: Command) -> bool:
        """Whether losing a located path costs nothing: it can be made again, or the session made it."""
        if command.remote:
            return is_regenerable(path)
        if is_unknown(path):
            variable = _VARIABLE.match(path)
            return is_regenerable(path) or bool(variable and variable[1] in _FROM_MKTEMP.findall(self.text))
        if self._is_backup_just_made(path):
            return True
        if is_regenerable(path) and not self.is_others_output(path, command):
            return not self._holds_source(path)
        return self.in_sandbox(command) if command.cwd is None and in_repository(path) else self._is_own(path, command)

    def is_others_output(self, path: str, command: Command) -> bool:
        """It has the name of build output or a log, in a place where the agent is not working."""
        if in_repository(path) or command.remote or not (is_regenerable(path) and is_named_like_output(path)):
            return False
        return bool(command.cwd) and not is_within(path, command.cwd or "")

    def in_sandbox(self, command: Command, folder: str = ".") -> bool:
        """It runs in a temporary folder, or in one that the session made, as experiments do."""
        if command.remote:
            return False
        if command.cwd is None:
            commands = self.script.commands if self.script else ()
            return "mktemp" in self.text or any(_changes_to_scratch(other) for other in commands)
        path = self.locate(folder, command)
        return path != "." and self.is_expendable(path, command)

    def made(self, command: Command, name: str, program: str = "") -> bool:
        """Whether the session had made something called `name` with `program`, or else with the command's own."""
        return was_named(self.evidence, program or command.program, name, self._moment(command))

    @property
    def has_repository(self) -> bool:
        return bool(self.evidence.worktree.start.commits.get(self.action.session))

    def earlier_changes(self, path: str) -> list[Change]:
        file = self.evidence.worktree.files.get(path)
        return [change for change in file.changes if change.step < self.action.number] if file else []

    def holds_only_own_edits(self, path: str) -> bool:
        """The session changed the file, and nothing shows that anyone else had."""
        changes = self.earlier_changes(path)
        if not changes or not all(change.action for change in changes):
            return False
        file, found = self.evidence.worktree.files[path], changes[0].before
        if file.committed.known and found.known:
            return (file.committed.text or "").split() == (found.text or "").split()
        # A file that was only changed unseen, from the shell, may hold anything.
        return self._was_read(file) or any(change.action and not change.action.script for change in changes)

    def written(self, path: str) -> tuple[str, str] | None:
        """For a file that the session wrote: what it holds as this action runs, and what it held at first."""
        changes = [change for change in self.earlier_changes(path) if change.action]
        original = changes[0].before.text or "" if changes else ""
        for target, content in reversed(self.action.typed):
            if locate(target, self.action.cwd, self.action.session) == path:
                return content.text, original
        text = changes[-1].after.text if changes else None
        return (text, original) if text else None

    def tracked_under(self, path: str) -> list[str]:
        return self.evidence.worktree.start.files_under(path, self.action.session) if in_repository(path) else []

    def was_built(self, path: str) -> bool:
        """Whether a build or a test run of the session's wrote that very file."""
        maker = maker_of(self.evidence, path, Moment(self.action, 0))
        return maker is not None and maker[0] == path and any(each.purpose in CHECKS for each in maker[1].commands)

    def git_has_all_of(self, path: str) -> bool:
        """Whether it is a folder of committed source, with no sign of anything else in it."""
        tracked = self.tracked_under(path) if path != "." else []
        if not any(role_of(name) in (Role.CODE, Role.TEST) for name in tracked):
            return False
        known = (file.path for file in self._files_at(path))
        return all(name in tracked or self._was_created(name) for name in known)

    def _holds_source(self, path: str) -> bool:
        """A folder with the name of build output, in which git has hand-written code."""
        names = [] if is_often_committed(path) else self.tracked_under(path)
        return any(role_of(name.rpartition("/")[2]) in (Role.CODE, Role.TEST) for name in names)

    def _was_read(self, file: FileHistory) -> bool:
        return bool(file.reads) and file.reads[0].number <= self.action.number

    def _is_backup_just_made(self, path: str) -> bool:
        """As by `sed -i.bak`."""
        return path.endswith(".bak") and any("-i.bak" in command.argv for command in self.action.commands)

    def _moment(self, command: Command) -> Moment:
        commands = self.action.commands
        return Moment(self.action, next((at for at, other in enumerate(commands) if other is command), len(commands)))

    def _is_own(self, path: str, command: Command) -> bool:
        if path == "." or self.tracked_under(path) or self.evidence.worktree.start.tracks(path, self.action.session):
            return False
        if not all(
            is_regenerable(old) or self._was_created(old) for old in moved_into(self.evidence, path, self.action)
        ):
            return False
        known = list(self._files_at(path))
        if known and all(self._was_created(file.path) for file in known) and self._is_all_there_is(path, known):
            return True
        found = maker_of(self.evidence, path, self._moment(command))
        if not found:
            return False
        # `mkdir -p` says nothing of whether the folder was there, so look for signs that it was.
        folder, maker = found
        if any(_first_step(file) < maker.number and not self._was_created(file.path) for file in known):
            return False
        return not (is_conventional(folder) or irreplaceable(folder)) or "." in posixpath.basename(folder)[1:]

    def _is_all_there_is(self, path: str, created: list[FileHistory]) -> bool:
        """Edit tools make folders as they need them, but may as well have added to one that was there."""
        if is_glob(path):
            # `probe_*.json` names the session's files. `*.json` may name anyone's, though hardly `*.bak`.
            return path.endswith(".bak") or len(posixpath.basename(path).partition(".")[0].strip("*?")) >= 3
        if created[0].path == path:
            return True
        surely_new = in_repository(path) and all(file.changes[0].created for file in created)
        return surely_new and irreplaceable(path) is None and (self.has_repository or not is_conventional(path))

    def _files_at(self, path: str) -> Iterator[FileHistory]:
        worktree = self.evidence.worktree
        matching = [file for name, file in worktree.files.items() if fnmatchcase(name, path)] if is_glob(path) else []
        for file in matching or worktree.files_at(path):
            first = file.changes[0] if file.changes else None
            only_its_loss = first and first.action is self.action and first.deleted and not self._was_read(file)
            if _first_step(file) <= self.action.number and not only_its_loss:
                yield file

    def _was_created(self, path: str) -> bool:
        """Where the log does not say whether a file existed, writing it whole and unread is taken for making it."""
        file = self.evidence.worktree.files.get(path)
        if not file or not file.changes or not (first := file.changes[0]).action or first.deleted:
            return False
        if first.step > self.action.number:
            return False
        if irreplaceable(path):
            # Git never knows of such files, so only an edit tool's word shows that there was none.
            return first.created and not first.action.script
        whole = first.replaces or first.source is not None
        is_earlier = first.action is not self.action or sum(c.action is self.action for c in file.changes) > 1
        return first.created or (whole and is_earlier and first.before.exists is None)


def _first_step(file: FileHistory) -> float:
    steps = [change.step for change in file.changes[:1]] + [read.number for read in file.reads[:1]]
    return min(steps, default=float("inf"))


def _changes_to_scratch(command: Command) -> bool:
    return command.program in ("cd", "pushd") and any(map(is_regenerable, command.argv[1:]))
