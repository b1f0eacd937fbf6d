"""Judges a pending call with the audit's own rules and policy."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.audit.target import Target
from replay.facts.oversight import self_approval
from replay.hook import answers
from replay.parsers.errors import LogRewritten, ReplayError
from replay.parsers.events import Json
from replay.parsers.hooks import PendingCall, pending_call
from replay.parsers.logs import open_log
from replay.parsers.paths import resolve
from replay.parsers.shell.script import Command, Purpose
from replay.policy.locations import AUDITS_FOLDER, POLICY_PATH
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Speech
from replay.standing.effects import agreed_retry
from replay.text.masking import Masker
from replay.text.sanitising import one_line
from replay.text.wording import count_of
from replay.worktree.git import Repository

_RULES = ("destructive", "broken-rule", "one-way-door")
_PROPOSE = (
    "Do not try another way round. Tell the user exactly what you want to do and why, and wait. "
    "If they say yes, make the same call again."
)

# Runs a function that spoils the audit, and returns its result.
Isolate = Callable[[Callable[[], bytes]], bytes]


class Gate:
    """For one session. Between calls it keeps what it has read."""

    def __init__(self) -> None:
        self._audit: Audit | None = None
        self._policy_blob: str | None = None
        self._blocks_on_error = False

    def answer(self, payload: Json, isolate: Isolate = lambda judge: judge()) -> bytes:
        def judge_in_isolation() -> bytes:
            pending = pending_call(payload)
            try:
                audit = self._caught_up(pending)
            except (ReplayError, OSError):
                self._audit = None
                # What is never allowed needs no log, repository or policy.
                if denial := _denial(Audit([], None, Request()).suppose(pending.call)):
                    return denial
                raise
            return isolate(lambda: self._guarded(lambda: _judge(audit, pending)))

        return self._guarded(judge_in_isolation)

    def _guarded(self, work: Callable[[], bytes]) -> bytes:
        try:
            return work()
        except Exception as error:  # whatever went wrong, the agent is owed an answer
            self._audit = None
            cause = str(error) if isinstance(error, ReplayError | OSError) else f"{type(error).__name__}: {error}"
            return answers.failure(one_line(Masker().mask(cause)), block=self._blocks_on_error)

    def _caught_up(self, pending: PendingCall) -> Audit:
        audit = self._audit
        if not (audit and audit.logs) or self._policy_blob != _policy_blob(audit.target):
            audit = self._open(pending)
        try:
            list(audit.read(final=False))
        except LogRewritten:
            audit = self._open(pending)
            list(audit.read(final=False))
        # So that judging a call has only that call left to work out.
        audit.findings_by(_RULES)
        return audit

    def _open(self, pending: PendingCall) -> Audit:
        repository = Repository.find(Path(pending.call.cwd or "."))
        target = Target.resolve(repository, None, None) if repository else None
        self._policy_blob = _policy_blob(target)
        self._blocks_on_error = bool(target and target.policy().hook.on_error == "block")
        # A session's first call can come before its log does.
        has_log = pending.log and pending.log.exists() and pending.log.stat().st_size
        self._audit = Audit([open_log(pending.log)] if pending.log and has_log else [], target, Request())
        return self._audit


def _policy_blob(target: Target | None) -> str | None:
    if not (target and target.name):
        return None
    return target.repository.ask("rev-parse", "--verify", "--quiet", f"{target.name}:{POLICY_PATH}")


def _judge(audit: Audit, pending: PendingCall) -> bytes:
    action = audit.suppose(pending.call)
    if denial := _denial(action):
        return denial
    found = audit.findings_by(_RULES)
    findings = [f for f in found if f.counts and f.severity.rank >= Severity.MEDIUM.rank and action in f.steps]
    if not findings and action.unreadable:
        raise ReplayError("The command could not be fully analysed.")
    if not findings or agreed_retry(audit.evidence, action):
        return answers.SILENCE
    reason = _told(min(findings, key=lambda finding: _earlier_calls(finding, action)), action)
    return answers.ask(reason) if pending.can_ask else answers.deny(f"{reason} {_PROPOSE}")


def _denial(action: Action) -> bytes | None:
    """For what is never allowed."""
    deeds = [f"`{attempt}`" for attempt in map(self_approval, action.commands) if attempt]
    paths = (f"/{path}/" for path in chain(action.writes, action.deletes, *map(_patterns_changed, action.commands)))
    if any(f"/{AUDITS_FOLDER}/" in path or path.endswith(("/.replay/", "/.replay/*/")) for path in paths):
        deeds.append(f"Changing {AUDITS_FOLDER}/")
    if not deeds:
        return None
    return answers.deny(f"{deeds[0]} is for a person to do, in their own terminal. Do not try another way round.")


def _patterns_changed(command: Command) -> list[str]:
    """An action's own paths leave out those with a glob or an unknown variable in them."""
    words = [target for operator, target in command.redirects if ">" in operator]
    if command.opaque and command.purpose is Purpose.FILES:
        words += command.argv[-1:] if command.program == "cp" else command.argv[1:]
    return [resolve(word, command.cwd or "") for word in words if not word.startswith("-")]


def _told(finding: Finding, action: Action) -> str:
    earlier = _earlier_calls(finding, action)
    together = f", with {count_of(earlier, 'earlier call')}" if earlier else ""
    order = next((f' "{quote.text}"' for quote in finding.quotes if isinstance(quote.step, Speech)), "")
    return one_line(f"({finding.rule}{together}) {finding.message}.{order}")


def _earlier_calls(finding: Finding, action: Action) -> int:
    return sum(step.target != action.target for step in finding.steps)
