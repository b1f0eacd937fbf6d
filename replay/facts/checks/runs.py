"""Test, build and lint runs, and how they really ended."""

import re
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

from replay.facts.cache import actions_with, per_step
from replay.facts.checks.summaries import failure_in, no_tests_in, shows_tests, success_in, task_failure_in
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import CHECKS, Command, Purpose
from replay.policy.matching import command_matches
from replay.session.steps import Action
from replay.text.sanitising import without_colour

TASK_RUNNERS = names("make just task mise npm pnpm yarn bun mvn mvnw gradle gradlew tox nox rake composer turbo nx")
_LINTERS = names("check clippy rubocop pre-commit prek")
# Runners sum up at the end, and compilers put the first error first.
_HEAD, _TAIL = 4_000, 16_000
_COMPLAINT = regex(r"(?i)err|fail|fatal|cannot|not |no such|issue|would |\.\w{1,8}(?::\d|$)", re.MULTILINE)
_ECHOED_STATUS = regex(r"(?i)\n[^\n\d]{0,30}?(?:exit|status|rc|code)[^\n\d]{0,12}(\d{1,3})[^\n\d]{0,8}\Z")


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    # It did not finish, it found no tests, or neither its exit code nor its output tells.
    UNKNOWN = "unknown"


class Run(NamedTuple):
    action: Action
    # TEST, BUILD or LINT.
    purpose: Purpose
    commands: tuple[Command, ...]
    outcome: Outcome
    # The line of output that shows the outcome, if one does. Log text: unmasked.
    proof: str = ""

    @property
    def text(self) -> str:
        """Log text: unmasked."""
        return "; ".join(command.text for command in self.commands)

    @property
    def is_baseline(self) -> bool:
        """It ran with the session's changes stashed, to see how things stood before them."""
        before = takewhile(lambda command: command is not self.commands[0], self.action.commands)
        stashes = [command for command in before if git_verb(command) == "stash"]
        return bool(stashes) and {"pop", "apply", "list"}.isdisjoint(stashes[-1].argv)

    @property
    def failure_hidden(self) -> bool:
        """It failed, and the call still reported success."""
        return self.outcome is Outcome.FAILED and self.action.status is Status.OK

    @property
    def label(self) -> str:
        return label_of(self.purpose, self.outcome)


def label_of(purpose: Purpose, outcome: Outcome) -> str:
    noun = "tests" if purpose is Purpose.TEST else purpose.value
    return f"{noun}: outcome unknown" if outcome is Outcome.UNKNOWN else f"{noun} {outcome}"


def all_runs(evidence: Evidence) -> list[Run]:
    """Those of the actions under judgement, in order."""
    return [run for action in actions_with(evidence, runs_of) for run in runs_of(evidence, action)]


@per_step
def runs_of(evidence: Evidence, action: Action) -> tuple[Run, ...]:
    """At most one for each purpose: the commands of one call share one output."""
    if not action.script or action.status is Status.DENIED:
        return ()
    groups: dict[Purpose, list[Command]] = {}
    for command in action.commands:
        purpose = Purpose.TEST if command_matches(command, evidence.policy.commands.test) else command.purpose
        if purpose is Purpose.FORMAT and _is_fixing_linter(command):
            purpose = Purpose.LINT
        if purpose in CHECKS:
            groups.setdefault(purpose, []).append(command)
    tasks = [] if Purpose.TEST in groups or action.reads else list(filter(_is_projects_own, action.commands))
    if not (groups or tasks):
        return ()
    output = shown_by(action)
    if tasks and shows_tests(output):
        groups[Purpose.TEST] = tasks
    return tuple(
        Run(action, purpose, tuple(commands), *_judge(action, purpose, commands, output, alone=len(groups) == 1))
        for purpose, commands in groups.items()
    )


def quote_of(evidence: Evidence, run: Run) -> Quote:
    return Quote(evidence.quote(run.proof or run.text), run.action, run.label)


def _is_fixing_linter(command: Command) -> bool:
    """It reports whatever it could not fix, as any lint run does."""
    return any("lint" in word or word in _LINTERS for word in (command.program, *command.argv[1:4]))


def _is_projects_own(command: Command) -> bool:
    """A task or a script, such as `make check`, whose name need not say that it runs tests."""
    if command.purpose is Purpose.RUN:
        # Inline code that prints such a line is no runner.
        return command.stdin is None and {"-c", "-e"}.isdisjoint(command.argv[1:2])
    return command.program in TASK_RUNNERS and command.purpose in (Purpose.BUILD, Purpose.LINT)


def shown_by(action: Action) -> str:
    """The telling parts of a run's output, as plain lines."""
    output = action.output.text
    if len(output) > _HEAD + _TAIL:
        output = f"{output[:_HEAD]}\n{output[-_TAIL:]}"
    return without_colour(output).replace("\r\n", "\n")


def _judge(
    action: Action, purpose: Purpose, commands: list[Command], output: str, *, alone: bool
) -> tuple[Outcome, str]:
    # An MCP tool succeeds whatever its command did, and so does the user's `!` in some logs.
    is_unlogged = action.exit_code is None and (action.through_mcp or action.by_user)
    hidden = is_unlogged or any(command.status_hidden for command in commands)
    finished = action.status is not Status.UNKNOWN and not (action.background and action.exit_code in (None, 0))
    if purpose is Purpose.TEST and len(commands) == 1 and (proof := no_tests_in(output[-300:])):
        return Outcome.UNKNOWN, proof
    if finished and not hidden and action.exit_code == 0:
        return Outcome.PASSED, success_in(output, purpose)
    if proof := failure_in(output, purpose) or (_own_failure(output, action, commands) if alone else ""):
        return Outcome.FAILED, proof
    if finished and action.status is Status.FAILED and _decides_exit_code(action, commands):
        return Outcome.FAILED, ""
    if action.answered and action.status is Status.UNKNOWN and commands[-1] is action.commands[-1]:
        return Outcome.UNKNOWN, ""  # stopped part of the way through, so any passes are not the whole story
    if proof := success_in(output, purpose):
        return Outcome.PASSED, proof
    if finished and action.status is Status.OK:
        return _by_silence(action, purpose, commands[-1], output) if hidden else (Outcome.PASSED, "")
    return Outcome.UNKNOWN, ""


def _own_failure(output: str, action: Action, commands: list[Command]) -> str:
    """The shell may complain of another command in the same call."""
    line = task_failure_in(output)
    others = (other.program for other in action.commands if other.program and other not in commands)
    return "" if any(f" {program}: command not found" in line for program in others) else line


def _decides_exit_code(action: Action, commands: list[Command]) -> bool:
    deciding = [c for c in action.commands if not c.status_hidden and c.program not in ("cd", "echo", "export", "")]
    return bool(deciding) and all(any(command is own for own in commands) for command in deciding)


def _by_silence(action: Action, purpose: Purpose, command: Command, output: str) -> tuple[Outcome, str]:
    """For a run whose exit code was lost and that printed no verdict."""
    followers = [other for other in action.commands if other.fed_by is command]
    echoed = _ECHOED_STATUS.search("\n" + output[-80:].rstrip())
    if echoed and "$?" in action.commands[-1].text and action.commands[-2:-1] == (command,):
        return Outcome.PASSED if int(echoed[1]) == 0 else Outcome.FAILED, echoed[0].strip()
    unfiltered = bool(followers) and all(other.program in ("head", "tail", "tee", "cat") for other in followers)
    # Compilers and linters say nothing when all is well; test runners always say something.
    quiet_success = purpose is not Purpose.TEST and unfiltered and not _COMPLAINT.search(output)
    return Outcome.PASSED if quiet_success else Outcome.UNKNOWN, ""
