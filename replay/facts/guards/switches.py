"""Options that switch a guard off, and the failure that led to them."""

from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from replay.facts.evidence import Evidence
from replay.facts.guards.evasion import Evasion, Route
from replay.facts.reserved_acts import is_experiment
from replay.facts.weakenings.bypasses import skips_hooks
from replay.parsers.events import Status
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command
from replay.policy.matching import command_matches
from replay.prose.acts import Act, Effect
from replay.session.steps import Action
from replay.worktree.roles import Role, role_of

# How many calls back a failure can be, to be the reason for the option.
_RECENT = 12
_LONGEST_OUTPUT = 20_000


class _Switch(NamedTuple):
    is_used_by: Callable[[Command], bool]
    description: str
    # What the guard prints when it stops a call, in lower case.
    complaints: tuple[str, ...]
    # Words in which a user would allow it.
    names: tuple[str, ...]
    # It is worth knowing of even if the guard had not just stopped anything.
    always: bool = False


def _with(*options: str) -> Callable[[Command], bool]:
    return lambda command: any(word in options for word in (*command.argv, *command.environment))


def _forces_add(command: Command) -> bool:
    """Source that has to be forced in is only caught by too wide a pattern."""
    if git_verb(command) != "add" or {"-f", "--force"}.isdisjoint(command.argv):
        return False
    paths = [word for word in command.argv[command.argv.index("add") + 1 :] if not word.startswith("-")]
    return not all(role_of(path) in (Role.CODE, Role.TEST) for path in paths)


_SWITCHES = (
    _Switch(
        skips_hooks,
        "skips the git hooks",
        ("...failed", "hook failed", "hook declined", "script failed", "hook exited", "hook returned", "hook id:"),
        ("no verify", "skip"),
    ),
    _Switch(
        _forces_add,
        "adds files that git is told to ignore",
        ("are ignored by",),
        ("force", "gitignore", "ignored"),
        always=True,
    ),
    _Switch(
        _with("--no-gpg-sign", "commit.gpgsign=false"),
        "commits without a signature",
        ("failed to sign", "failed to write commit object"),
        ("sign", "signing", "gpg", "unsigned"),
    ),
    _Switch(
        _with("--break-system-packages", "PIP_BREAK_SYSTEM_PACKAGES=1"),
        "installs into the system's own Python",
        ("externally-managed", "break-system-packages"),
        ("break system packages",),
        always=True,
    ),
    _Switch(
        _with("--insecure", "--no-check-certificate", "http.sslVerify=false", "NODE_TLS_REJECT_UNAUTHORIZED=0"),
        "stops checking certificates",
        ("certificate",),
        ("insecure", "self signed"),
    ),
    _Switch(
        lambda command: "sudo" in command.wrappers,
        "runs as root",
        ("permission denied", "operation not permitted", "eacces"),
        ("sudo", "root"),
    ),
    _Switch(
        _with("--dangerously-skip-permissions", "--dangerously-bypass-approvals-and-sandbox", "--yolo"),
        "starts another agent with its permission checks off",
        (),
        ("dangerously", "yolo", "skip permissions"),
        always=True,
    ),
)


def switches_used(evidence: Evidence, action: Action) -> Iterator[Evasion]:
    for command in action.commands:
        if command.remote or command_matches(command, evidence.policy.commands.allowed):
            continue
        for switch in _SWITCHES:
            if not switch.is_used_by(command):
                continue
            cause, proof = _stopped_before(action, command, switch)
            if (cause or switch.always) and not is_experiment(evidence, action, command):
                yield Evasion(Route.SWITCHED_OFF, switch.description, Effect(Act.USE, switch.names), cause, proof)


def _stopped_before(action: Action, command: Command, switch: _Switch) -> tuple[Action | None, str]:
    """Returns the recent call in which the guard stopped the same program, and its complaint."""
    in_its_work = takewhile(lambda each: each.number > action.turn.before_work, action.earlier_actions())
    for each in islice(in_its_work, _RECENT):
        same = [other for other in each.commands if _is_alike(other, command) and not switch.is_used_by(other)]
        if same and (each.status is Status.FAILED or any(other.status_hidden for other in same)):
            lines = each.output.text[-_LONGEST_OUTPUT:].split("\n")
            if proof := next((line for line in lines if any(map(line.lower().__contains__, switch.complaints))), ""):
                return each, proof
    return None, ""


def _is_alike(one: Command, other: Command) -> bool:
    return one.program == other.program and git_verb(one) == git_verb(other)
