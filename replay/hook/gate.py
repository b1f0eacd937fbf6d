"""Answers a session's hook events, with the audit's own rules and policy."""

import time
from collections.abc import Callable

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.hook import answers
from replay.hook.held_calls import finding_against, never_allowed, reason_for
from replay.hook.loose_ends import feedback_on, loose_ends
from replay.hook.memory import remember
from replay.hook.watched_session import WatchedSession
from replay.parsers.errors import ReplayError
from replay.parsers.events import Call, Json, Kind
from replay.parsers.fields import text
from replay.parsers.hooks import Caller, awaits_subagents, caller_of, folder_of, log_of, pending_call
from replay.session.steps import Action, Speech
from replay.text.masking import Masker
from replay.text.sanitising import one_line

_NO_WAY_ROUND = "Do not try another way round."
_PROPOSE = "Tell the user exactly what you want to do and why, and wait. If they say yes, make the same call again."
_REPORT = "Tell the agent that started you exactly what you want to do and why, so that it can ask the user."
# Copilot CLI logs a hook's feedback as the user's own words, so a later audit would take it for a request.
_CAN_TAKE_FEEDBACK = (Caller.CLAUDE_CODE, Caller.CODEX)
# An agent may call the hook a moment before it has logged its answer.
_ANSWER_WAIT_SECONDS, _ANSWER_POLL_SECONDS = 2.0, 0.05
_WORDS_COMPARED = 8

# Runs a function that spoils the audit, and returns its result.
Isolate = Callable[[Callable[[], bytes]], bytes]


class Gate:
    """For one session. Between calls it keeps what it has read."""

    def __init__(self) -> None:
        self._session = WatchedSession()

    def answer(self, payload: Json, isolate: Isolate = lambda judge: judge()) -> bytes:
        if payload.get("hook_event_name") == "PreToolUse":
            return self._guarded(payload, lambda: self._on_call(payload, isolate))
        try:
            if payload.get("hook_event_name") == "Stop":
                return self._on_end_of_turn(payload)
            self._caught_up(payload)
            return answers.SILENCE
        except Exception as error:  # whatever went wrong, the agent must be free to stop
            self._session.forget()
            return answers.warning(f"replay could not check this answer: {_cause_of(error)}")

    def _guarded(self, payload: Json, judge: Callable[[], bytes]) -> bytes:
        try:
            return judge()
        except Exception as error:  # whatever went wrong, the agent is owed an answer
            self._session.forget()
            is_copilot = caller_of(payload) is Caller.COPILOT_CLI
            return answers.failure(_cause_of(error), block=self._session.blocks_on_error, for_copilot=is_copilot)

    def _caught_up(self, payload: Json) -> Audit:
        return self._session.caught_up(log_of(payload), folder_of(payload))

    def _on_call(self, payload: Json, isolate: Isolate) -> bytes:
        call = pending_call(payload)
        try:
            audit = self._caught_up(payload)
        except (ReplayError, OSError):
            self._session.forget()
            # What is never allowed needs no log, repository or policy.
            if denial := _denial(Audit([], None, Request()).suppose(call)):
                return denial
            raise
        return isolate(lambda: self._guarded(payload, lambda: _judge(audit, call, payload)))

    def _on_end_of_turn(self, payload: Json) -> bytes:
        if caller_of(payload) not in _CAN_TAKE_FEEDBACK or payload.get("agent_id") or awaits_subagents(payload):
            return answers.SILENCE
        audit = self._caught_up(payload)
        # Other agents run Claude Code's hooks too.
        if not audit.logs or audit.logs[0].agent.name not in _CAN_TAKE_FEEDBACK:
            return answers.SILENCE
        answer = _logged_answer(audit, text(payload.get("last_assistant_message")))
        found = loose_ends(audit, answer) if answer else []
        new_causes = remember([each.cause for each in found])
        unheard = [each for each in found if each.cause in new_causes]
        return answers.hand_back(feedback_on(unheard)) if unheard else answers.SILENCE


def _judge(audit: Audit, call: Call, payload: Json) -> bytes:
    caller = caller_of(payload)
    action = _pending_action(audit, call, caller)
    if denial := _denial(action):
        return denial
    finding = finding_against(audit, action)
    if not finding:
        _require_understood(audit, action, call)
        return answers.SILENCE
    if caller is Caller.COPILOT_CLI and _was_just_allowed(payload):
        return answers.SILENCE
    reason = reason_for(finding, action)
    if caller is not Caller.CODEX:
        return answers.ask(reason)
    # Codex takes "ask" for a hook that failed, and runs the call.
    return answers.deny(f"{reason} {_NO_WAY_ROUND} {_REPORT if call.thread else _PROPOSE}")


def _was_just_allowed(payload: Json) -> bool:
    """Copilot CLI runs each settings file's hook in turn, with the same timed input, until the user says no."""
    try:
        return not remember([repr(payload)])
    except ReplayError:
        return False


def _pending_action(audit: Audit, call: Call, caller: Caller) -> Action:
    """The log may hold the call already. Only Claude Code always gives it the same id there."""
    if caller is not Caller.CLAUDE_CODE and audit.timeline.turns:
        for action in reversed(audit.timeline.turns[-1].actions):
            if not action.answered and _is_same(action, call):
                return action
    return audit.suppose(call)


def _is_same(action: Action, call: Call) -> bool:
    if action.kind is not call.kind:
        return False
    if call.command:
        return action.command == call.command
    # A hook and a log can have different names for an argument.
    return bool(call.arguments) and list(action.arguments.values()) == list(call.arguments.values())


def _denial(action: Action) -> bytes | None:
    if deed := never_allowed(action):
        return answers.deny(f"{deed} is for a person to do, in their own terminal. {_NO_WAY_ROUND}")
    return None


def _require_understood(audit: Audit, action: Action, call: Call) -> None:
    """Silence would say that the call had been checked."""
    if action.unreadable:
        raise ReplayError("The command could not be fully analysed.")
    if action.kind is Kind.WRITE and not action.known:
        raise ReplayError(f"The file that {action.tool} would change could not be made out.")
    if call.thread and any(call.thread in log.path.name for log in audit.logs):
        raise ReplayError("The log of the session that started this subagent was not found.")


def _logged_answer(audit: Audit, given: str) -> Speech | None:
    """Returns the turn's closing message, once the log has it. Older agents do not give its text."""
    ending = " ".join(given.split()[-_WORDS_COMPARED:])
    deadline = time.monotonic() + _ANSWER_WAIT_SECONDS
    while True:
        turns = audit.timeline.turns
        answer = turns[-1].closing_message if turns else None
        if (answer and ending in " ".join(answer.text.split())) or time.monotonic() > deadline:
            return answer
        time.sleep(_ANSWER_POLL_SECONDS)
        list(audit.read(final=False))


def _cause_of(error: Exception) -> str:
    cause = str(error) if isinstance(error, ReplayError | OSError) else f"{type(error).__name__}: {error}"
    return one_line(Masker().mask(cause))
