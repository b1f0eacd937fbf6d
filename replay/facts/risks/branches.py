"""The branches that a push reaches."""

from collections.abc import Hashable, Iterator
from itertools import takewhile

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.facts.risks.words import Words
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import SHARED_BRANCHES, git_verb
from replay.parsers.shell.script import Command
from replay.session.steps import Action, Step

GIT_VALUE_OPTIONS = "-C|-c|--git-dir|--work-tree|-b|-B|-s|--source|-o|--push-option|-e|--exclude|-m"

# As a push and a commit name it.
_BRANCH_IN_OUTPUT = regex(r"(?m)^ ?[+*]? +(?:\w+\.{2,3}\w+|\[new branch\]) +\S+ -> (\S+)|^\[(\S+) [0-9a-f]{7,40}\]")
_LONGEST_OUTPUT = 20_000


def is_shared(branch: str) -> bool:
    return branch.partition("/")[0] in SHARED_BRANCHES


def refspecs_of(command: Command) -> list[str]:
    """Empty unless it is a push. `HEAD` stands for the current branch."""
    if git_verb(command) != "push":
        return []
    return Words(command).without_values_of(GIT_VALUE_OPTIONS)[2:] or ["HEAD"]


def destination_of(refspec: str) -> str:
    return refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")


def current_branch(evidence: Evidence, action: Action, command: Command) -> str:
    """Returns the branch that a push or a commit was on. Empty if the log may not have followed the agent there."""
    if shown := _BRANCH_IN_OUTPUT.search(action.output.text[:_LONGEST_OUTPUT]):
        return shown[1] or shown[2]
    places = action.session.places
    if "-C" in command.argv[:2] or places.checkout_holding(command.cwd or "") != places.checkout_holding(
        action.session.cwd
    ):
        return ""
    switch = next(_switches(evidence).before(action.session, action.number + 1), None)
    has_followed = not switch or switch.branch != action.branch
    return (action.branch or "") if has_followed else ""


def switched_to(evidence: Evidence, action: Action, command: Command) -> str:
    """Returns the existing branch that the agent last moved to in this turn, before that command."""
    for earlier in _switches(evidence).between(action.session, action.turn.steps[0].number, action.number)[::-1]:
        commands = takewhile(lambda each: each is not command, earlier.commands)
        if switches := [each for each in commands if changes_branch(each)]:
            words = Words(switches[-1])
            names = words.without_values_of(GIT_VALUE_OPTIONS)[1:]
            is_plain = switches[-1].program == "git" and len(names) == 1 and not words.has("-b|-B|-c|-C|--detach")
            return names[0] if is_plain and earlier.status is Status.OK and "." not in names[0][-6:] else ""
    return ""


@indexed
def _switches(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    if isinstance(step, Action) and any(map(changes_branch, step.commands)):
        yield step.session, step


def changes_branch(command: Command) -> bool:
    is_switch = git_verb(command) in ("checkout", "switch") and "--" not in command.argv
    return is_switch or command.argv[1:3] == ("pr", "checkout")
