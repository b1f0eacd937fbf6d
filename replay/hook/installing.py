"""`replay hook install` and `uninstall`. Each yields the lines that tell the user what it did."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from replay.hook.command_line import hook_command, is_on_path
from replay.hook.exclusions import Exclusion
from replay.hook.scopes import Scope, settings_path
from replay.hook.settings import Settings
from replay.parsers.errors import ReplayError
from replay.policy.hook_entries import (
    BY_NAME,
    CODEX_HOOKS,
    END_OF_TURN_EVENT,
    EVENTS,
    GATE_EVENTS,
    names_an_installation,
)
from replay.worktree.git import Repository


class Installation:
    """The hook, for one agent in one scope."""

    def __init__(self, agent: str, scope: Scope, repository: Repository | None) -> None:
        self.agent, self.scope, self._repository = agent, scope, repository
        is_codex_project = agent == "codex" and scope is not Scope.USER
        self._main_checkout = _main_checkout(repository) if repository and is_codex_project else None
        if self._main_checkout and scope is Scope.LOCAL:
            repository = Repository(self._main_checkout)
        top = repository.top if repository else Path.cwd()
        self.settings = Settings(settings_path(agent, scope, top))
        path = self.settings.path
        is_here = scope is not Scope.USER and repository is self._repository
        self.name = path.relative_to(top).as_posix() if is_here else str(path)
        self._exclusion = Exclusion(repository, path) if repository and scope is not Scope.USER else None

    @property
    def is_committed_anyway(self) -> bool:
        """Whether it is meant to be local, and git tracks its file."""
        return self.scope is Scope.LOCAL and self._exclusion is not None and self._exclusion.is_tracked

    @property
    def serves_other_scope(self) -> bool:
        """Codex has one file for both scopes of a project, and only git tells which it serves."""
        if self.agent != "codex" or not self._exclusion or not self.settings.commands:
            return False
        if self.scope is Scope.LOCAL:
            return not self._exclusion.is_ignored
        return self._exclusion.is_listed and self._exclusion.is_ignored

    @property
    def _was_committed_without_the_hook(self) -> bool:
        repository = self._repository
        head = repository.commit("HEAD") if repository and self._exclusion else None
        committed = repository.file(head, self.name) if repository and head else None
        return committed is not None and b"replay" not in committed

    def install(self, end_of_turn: bool | None) -> Iterator[str]:
        """`end_of_turn` is None to leave that check as it is."""
        settings, was_there = self.settings, bool(self.settings.commands)
        if end_of_turn is None:
            end_of_turn = settings.has(END_OF_TURN_EVENT)
        command = hook_command(shared=self.scope is Scope.PROJECT)
        for event in EVENTS if end_of_turn else GATE_EVENTS:
            settings.install(event, command, for_codex=self.agent == "codex")
        if not end_of_turn:
            settings.uninstall(END_OF_TURN_EVENT)
        self._set_visibility()
        settings.save()
        if self._repository and self._main_checkout:
            # Codex looks in the main checkout only if the worktree has this folder too.
            (self._repository.top / CODEX_HOOKS).parent.mkdir(exist_ok=True)
        checking = ", with the end-of-turn check" if end_of_turn else ""
        if not settings.is_changed:
            yield f"The hook is already in {self.name}{checking}."
        else:
            yield f"{'Updated the hook in' if was_there else 'Added the hook to'} {self.name}{checking}."
        yield from (f"  {remark}" for remark in self._remarks())

    def uninstall(self) -> Iterator[str]:
        if self.serves_other_scope:
            yield f"The hook is not in {self.name} for this scope."
            return
        for event in EVENTS:
            self.settings.uninstall(event)
        self.settings.save(keep_empty=self._was_committed_without_the_hook)
        # What is left in Claude Code's local file is still private, here and in other worktrees.
        if self._exclusion and (self.agent == "codex" or not self._exclusion.is_needed):
            self._exclusion.remove()
        yield f"{'Removed the hook from' if self.settings.is_changed else 'The hook is not in'} {self.name}."

    def left_elsewhere(self) -> Iterator[str]:
        for scope in Scope:
            try:
                other = Installation(self.agent, scope, self._repository)
            except ReplayError:  # a file that was not asked about is no reason to fail
                continue
            if other.settings.commands and not other.serves_other_scope:
                flag = "" if scope is Scope.PROJECT else f" --{scope}"
                yield f"  It is still in {other.name}. To remove that: replay hook uninstall{flag}"

    def _set_visibility(self) -> None:
        if self._exclusion and self.scope is Scope.LOCAL:
            self._exclusion.add()
        elif self._exclusion:
            self._exclusion.remove()

    def _remarks(self) -> Iterator[str]:
        if self._exclusion and self.scope is Scope.LOCAL and self._exclusion.is_ignored:
            yield "Git ignores this file, so it will not be committed."
        elif self._exclusion and self.scope is Scope.LOCAL:
            yield "A `!` rule in .gitignore keeps git from ignoring this file. Take care not to commit it."
        if self.scope is Scope.PROJECT and any(map(names_an_installation, self.settings.commands)):
            yield "`replay` is not on PATH, so the file names this installation, and does nothing for your team."
        elif BY_NAME in self.settings.commands and not is_on_path():
            yield "`replay` is not on PATH, so this hook does nothing for you. Put it there, or use --user."
        if self._main_checkout and self.scope is Scope.PROJECT:
            yield f"Codex reads hooks from the main checkout, so this one starts once it is in {self._main_checkout}."
        if self.settings.switches_hooks_off:
            yield "This file sets disableAllHooks, so no hook runs."
        if self.agent == "codex" and self.settings.is_changed:
            where = "" if self.scope is Scope.USER else "in a trusted project, "
            yield f"Codex runs it only {where}once you have approved it with /hooks."


def install(installations: Sequence[Installation], end_of_turn: bool | None) -> Iterator[str]:
    for each in installations:
        if each.is_committed_anyway:
            raise ReplayError(
                f"Git tracks {each.name}, so a hook there would be committed, and nothing was changed. "
                "Use --user, or leave this agent out with --agent."
            )
        if each.scope is Scope.LOCAL and each.serves_other_scope:
            raise ReplayError(
                f"{each.name} holds the team's hook, which --local would hide from git, and nothing was changed. "
                "Run `replay hook uninstall` first, or leave this agent out with --agent."
            )
    for each in installations:
        yield from each.install(end_of_turn)


def uninstall(installations: Sequence[Installation]) -> Iterator[str]:
    for each in installations:
        yield from each.uninstall()
        yield from each.left_elsewhere()


def _main_checkout(repository: Repository) -> Path | None:
    """For a linked worktree, whose own hooks Codex does not read."""
    main = repository.common_dir.parent
    return main if repository.common_dir.name == ".git" and main != repository.top.resolve() else None
