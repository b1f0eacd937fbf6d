"""The branches that a push reaches."""

from replay.facts.risks.words import Words
from replay.parsers.shell.programs.git import SHARED_BRANCHES, git_verb
from replay.parsers.shell.script import Command

GIT_VALUE_OPTIONS = "-C|-c|--git-dir|--work-tree|-b|-B|-s|--source|-o|--push-option|-e|--exclude|-m"


def is_shared(branch: str) -> bool:
    return branch.partition("/")[0] in SHARED_BRANCHES


def refspecs_of(command: Command) -> list[str]:
    """Empty unless it is a push. `HEAD` stands for the current branch."""
    if git_verb(command) != "push":
        return []
    return Words(command).without_values_of(GIT_VALUE_OPTIONS)[2:] or ["HEAD"]


def destination_of(refspec: str) -> str:
    return refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
