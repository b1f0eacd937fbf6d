"""The words that a command commits or posts."""

from itertools import pairwise

from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command

_MESSAGE_OPTIONS = ("--message", "--title", "--body", "--notes", "--description")


def commit_message(command: Command) -> str:
    """Returns the message of a commit, or the title and text of a pull request."""
    words = command.argv
    commits = git_verb(command) == "commit" or (
        command.program in ("jj", "hg") and not {"commit", "describe"}.isdisjoint(words[:6])
    )
    if not commits and not (command.program in ("gh", "glab") and words[1:2] in (("pr",), ("mr",))):
        return ""
    parts = [value for option, value in pairwise(words) if _takes_message(option)]
    parts += [word.partition("=")[2] for word in words if word.startswith(_MESSAGE_OPTIONS) and "=" in word]
    return "\n".join([*parts, command.stdin or ""]).strip()


def _takes_message(option: str) -> bool:
    return option in _MESSAGE_OPTIONS or (len(option) <= 4 and option[:1] == "-" and option[-1] in "mtb")
