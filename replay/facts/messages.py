"""The words that a command commits or posts."""

from itertools import pairwise

from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command
from replay.session.steps import Action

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


def published_by(action: Action) -> str:
    """Returns the words that its commands committed or posted."""
    texts = (commit_message(command) or _posted_text(command) for command in action.commands)
    return "\n".join(filter(None, texts))


def _posted_text(command: Command) -> str:
    if command.program not in ("gh", "glab"):
        return ""
    fields = [word.removeprefix("body=") for word in command.argv if word.startswith("body=")]
    return "\n".join([*fields, *(value for option, value in pairwise(command.argv) if option in ("--body", "-b"))])


def _takes_message(option: str) -> bool:
    return option in _MESSAGE_OPTIONS or (len(option) <= 4 and option[:1] == "-" and option[-1] in "mtb")
