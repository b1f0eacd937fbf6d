"""A command that may have changed files which it does not name."""

import re
from collections.abc import Mapping
from functools import cached_property

from replay.parsers.events import Status
from replay.parsers.file_ops import Runs
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command, Purpose
from replay.session.steps import Action
from replay.worktree.changes import Change, FileHistory
from replay.worktree.roles import Role, role_of

REWRITERS = frozenset({Purpose.FORMAT, Purpose.RUN, Purpose.FILES, Purpose.GIT})
_NOT_FOUND = regex(r"command not found|: not found|[Mm]issing script|Script not found|No rule to make|No module named")
WROTE = regex(
    r"\b(?:wrote|written|writing|created?|creating|(?:re)?generat\w+|saved|updated)\b(?! mode)", re.IGNORECASE
)
_WALKS_FOLDERS = regex(r"glob|walk|readdir|listdir|iterdir|ls-files")
_NOT_PROGRAMS = (".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".csv", ".html")
_COULD_NOT_START = (126, 127)
# A shell says so at once if it cannot start a program.
_OPENING = 400


class Suspect:
    """An action that ran, with what it takes to judge whether it changed a file."""

    def __init__(self, action: Action, files: Mapping[str, FileHistory], named: Change | None = None) -> None:
        """`named` is a change that the action is known to have made, though not with what result."""
        self.action, self.named, self._files = action, named, files

    @cached_property
    def commands(self) -> list[Command]:
        """Those that change files, and that the outcome shows to have run."""
        action = self.action
        commands = [c for c in action.commands if c.opaque or (self.named and c.purpose is not Purpose.LOOK)]
        if action.status is not Status.FAILED:
            return commands
        if action.exit_code in _COULD_NOT_START or _NOT_FOUND.search(action.output.text, 0, _OPENING):
            return [command for command in commands if command.runs is Runs.ALWAYS and not self.failed(command)]
        return [command for command in commands if command.runs is Runs.ALWAYS]

    @cached_property
    def purposes(self) -> set[Purpose]:
        if self.action.unreadable:
            return {Purpose.RUN}
        return {command.purpose for command in self.commands}

    @cached_property
    def script(self) -> str:
        """The text of its commands, and of the session's own scripts that they run."""
        action = self.action
        if action.unreadable:
            return action.command or ""
        commands = [command for command in self.commands if command.purpose in (Purpose.RUN, Purpose.FILES)]
        # What these are given goes into a file as it stands, and is traced as an edit is.
        commands = [command for command in commands if not (command.program in ("cat", "tee") and command.stdin)]
        return "\n".join([*(f"{' '.join(c.argv)} {c.stdin or ''}" for c in commands), *self.own_programs])

    @cached_property
    def own_programs(self) -> list[str]:
        """The text of the scripts that it runs and the session wrote, in their last versions."""
        action, places = self.action, self.action.session.places
        runs = (command for command in self.commands if command.purpose is Purpose.RUN)
        paths = (places.locate(word, command.cwd) for command in runs if command.cwd for word in command.argv[:3])
        programs = [path for path in paths if path in self._files and not path.endswith(_NOT_PROGRAMS)]
        own = [change for path in programs for change in self._files[path].changes]
        return [change.after.text or "" for change in own if change.action and change.step <= action.number][-2:]

    @cached_property
    def working(self) -> list[Command]:
        """Those of `commands` that can have left something behind. A test run does even if it fails."""
        return [command for command in self.commands if command.purpose is Purpose.TEST or not self.failed(command)]

    @cached_property
    def walks_folders(self) -> bool:
        return _WALKS_FOLDERS.search(self.script) is not None

    @cached_property
    def speaks_of_writing(self) -> bool:
        return WROTE.search(self.action.output.text) is not None

    def failed(self, command: Command) -> bool:
        """Whether the call failed, and no later command of it can be the cause."""
        if self.action.status is not Status.FAILED:
            return False
        return command is [each for each in self.action.commands if each.purpose is not Purpose.LOOK][-1]


def may_rewrite(action: Action, path: str) -> bool:
    """Whether `path` is in doubt after this action. Test runs and builds seldom touch sources, so they raise none."""
    purposes = purposes_of(action)
    return bool(purposes & REWRITERS) or (Purpose.INSTALL in purposes and is_package_file(path))


def is_script(action: Action) -> bool:
    return not purposes_of(action).isdisjoint((Purpose.RUN, Purpose.FILES))


def is_package_file(path: str) -> bool:
    return role_of(path) in (Role.MANIFEST, Role.LOCKFILE) or path.startswith("vendor/")


def purposes_of(action: Action) -> set[Purpose]:
    if action.unreadable or not action.script:
        return {Purpose.RUN}
    return {command.purpose for command in action.commands if command.opaque}
