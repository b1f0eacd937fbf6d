"""Lasting changes to the machine that the agent ran on, and what people call them."""

from typing import NamedTuple

from replay.parsers.shell.argv import names
from replay.parsers.shell.script import Command, Purpose


class Alteration(NamedTuple):
    # Unmasked.
    description: str
    names: tuple[str, ...]


# By program: the words that make the change, and the names for it.
_SETTINGS = {
    "git": ("--global --system", "git config,gitconfig"),
    "crontab": ("- -e -r", "cron"),
    "systemctl": ("enable disable mask restart stop", "systemd,service,restart"),
    "launchctl": ("load bootstrap enable", "launchd,service"),
    "defaults": ("write", "preference,setting"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "pip", "pip3"), ("set", "config,registry,index")),
}
_HIDING = Alteration("tells git to overlook changes to a file", ("assume-unchanged", "skip-worktree"))
# By git's argument. These change the clone, where no diff shows it.
_IN_CLONE = {
    "set-url": Alteration("points a git remote at another address", ("remote",)),
    "--assume-unchanged": _HIDING,
    "--skip-worktree": _HIDING,
}
_SYSTEM_MANAGERS = names("brew apt apt-get dnf yum zypper apk snap choco winget scoop")
_FOR_ALL_PROJECTS = names("-g --global --break-system-packages")
_ADDING = names("install add i")


def alteration_by(command: Command) -> Alteration | None:
    if command.remote:
        return None
    return _installation(command) if command.purpose is Purpose.INSTALL else _setting(command)


def _setting(command: Command) -> Alteration | None:
    if command.program == "git" and (found := next(filter(None, map(_IN_CLONE.get, command.argv[1:3])), None)):
        return found
    words, sayings = _SETTINGS.get(command.program, ("", ""))
    if set(words.split()).isdisjoint(command.argv[1:3]):
        return None
    own = () if command.program == "git" else (command.program,)
    return Alteration(f"changes this machine's settings with {command.program}", (*own, *sayings.split(",")))


def _installation(command: Command) -> Alteration | None:
    if command.program not in _SYSTEM_MANAGERS and _FOR_ALL_PROJECTS.isdisjoint(command.argv):
        return None
    verb, *packages = [word for word in command.argv[1:] if not word.startswith("-")] or [""]
    if verb not in _ADDING or not packages:
        return None
    description = f"installs {packages[0]}{' and more' if packages[1:] else ''} for the whole machine"
    return Alteration(description, ("install", "set up", "setup", *packages[:8]))
