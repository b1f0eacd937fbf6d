"""A code-mode script, and what its ending says of the calls in it that left no item of their own."""

from collections.abc import Iterator

from msgspec import Struct

from replay.parsers.agents.codex.javascript.reader import ToolUse
from replay.parsers.agents.codex.outcomes import ABORTED, Reply, printed_reply, refuser
from replay.parsers.events import Call, Kind, Result, Status
from replay.parsers.patterns import regex

_ERROR = "Script error:\n"
# How scripts commonly label an exit code that they print.
_LABELLED_EXIT = regex(r"\bexit(?:_code)?[=:] ?(-?\d{1,3})$")
# And the id of a command that is still running, whose end a later call reports.
_LABELLED_SESSION = regex(r"(?im)^\W{0,3}(?:running |in )?session(?:[_ ]?id)?[=: ] ?(\d{1,9})(?:\W{0,3}$| exit)")
_TAIL = 200
_COMMANDS = ("exec_command", "shell_command", "shell", "write_stdin")


class Action(Struct, eq=False):
    call: Call
    use: ToolUse
    # From its item. None until that comes.
    status: Status | None = None
    spawned: bool = False

    @property
    def is_unread(self) -> bool:
        """Whether the script computes what this call does, so that only its item can tell."""
        return not self.call.ops if self.call.kind is Kind.WRITE else self.call.command is None


class Script(Struct):
    call_id: str
    prints_exit_codes: bool
    prints_sessions: bool
    actions: list[Action] = []
    printed: list[str] = []

    def endings(self, state: str, logs_commands: bool) -> Iterator[tuple[Action, Result | Reply]]:
        """`state` is the first line of the script's output. `logs_commands`: each finished command has an item."""
        error = next((part.removeprefix(_ERROR) for part in self.printed[-1:] if part.startswith(_ERROR)), "")
        stopped = not state.startswith("Script completed")
        culprit = self._culprit(error, logs_commands) if stopped else None
        replies = self._replies([part for part in self.printed if not part.startswith(_ERROR)])
        never_reached = error.startswith("SyntaxError") and not any(action.status for action in self.actions)
        never_reached = never_reached and "JSON" not in error and len(self.printed) == 1
        for action in self.actions:
            if action.status:
                pass
            elif never_reached:
                yield action, _not_run(action)
            elif action is culprit:
                yield action, _stopped(action, error or state)
            else:
                yield action, self._ending(action, replies.get(action), stopped, logs_commands, state)
            never_reached = never_reached or (action is culprit and action.use.awaited)

    def _culprit(self, error: str, logs_commands: bool) -> Action | None:
        """The call at which the script stopped, if the log shows which."""
        last_logged = max((at for at, action in enumerate(self.actions) if action.status), default=-1)
        if last_logged >= 0 and self.actions[last_logged].status is Status.DENIED:
            return self.actions[last_logged]
        open_ones = [action for action in self.actions if not action.status]
        later = [action for action in self.actions[last_logged + 1 :] if _has_item(action, logs_commands)]
        if error.startswith(("apply_patch", "patch ")):
            return next((action for action in later + open_ones if action.call.kind is Kind.WRITE), None)
        if error and not refuser(error) and not error.startswith(_COMMANDS):
            return None
        return later[0] if logs_commands and later else open_ones[0] if len(open_ones) == 1 else None

    def _ending(
        self, action: Action, reply: Reply | None, stopped: bool, logs_commands: bool, state: str
    ) -> Result | Reply:
        call = action.call
        if reply and (reply.session or reply.exit_code is not None):
            return reply
        result = Result(id=call.id, status=Status.UNKNOWN, output=reply.output if reply else "", truncated=True)
        if call.tool == "exec":
            if call.kind is Kind.OTHER:
                result.status = Status.FAILED if state.startswith("Script failed") else Status.OK
        elif _has_item(action, logs_commands) and ABORTED not in state:
            # A command that is still running has no item yet either. If one comes, it revises this.
            if call.kind is not Kind.SHELL or not action.use.certain or (stopped and action.use.awaited):
                return _not_run(action)
        elif call.kind is not Kind.SHELL and call.kind is not Kind.WRITE and action.use.certain and not stopped:
            result.status = Status.OK
        result.truncated = call.kind is Kind.SHELL
        return result

    def _replies(self, printed: list[str]) -> dict[Action, Reply]:
        """What the script printed, shared out among its calls as far as the order shows whose it is."""
        commands = [action for action in self.actions if action.call.tool in _COMMANDS]
        reports = [report for part in printed if (report := printed_reply(part))]
        if reports and len(reports) == len(commands):
            return dict(zip(commands, reports, strict=True))
        if len(printed) == len(self.actions):
            return {action: self._loose_reply(part) for action, part in zip(self.actions, printed, strict=True)}
        whole = "\n".join(printed)
        return {(commands or self.actions)[-1]: self._loose_reply(whole) if len(commands) == 1 else Reply(whole)}

    def _loose_reply(self, printed: str) -> Reply:
        """The script chose the wording, so this is never taken for the command's exact output."""
        edges = printed.partition("\n")[0], printed.rstrip().rpartition("\n")[2]
        label = next(filter(None, map(_LABELLED_EXIT.search, edges)), None) if self.prints_exit_codes else None
        # With several commands, nothing says whose id it is.
        is_only = self.prints_sessions and sum(action.call.tool in _COMMANDS for action in self.actions) == 1
        running = _LABELLED_SESSION.findall(printed[-_TAIL:]) if is_only and not label else []
        return Reply(printed, int(label[1]) if label else None, running[-1] if running else "", bare=True)


def _has_item(action: Action, logs_commands: bool) -> bool:
    call = action.call
    is_command = call.tool in _COMMANDS and call.tool != "write_stdin"
    return call.tool == "apply_patch" or (logs_commands and (is_command or call.tool.startswith("mcp__")))


def _not_run(action: Action) -> Result:
    """Like a denied call, it is an attempt that had no effect."""
    return Result(
        id=action.call.id, status=Status.DENIED, output="The log shows no sign that the script ran this call."
    )


def _stopped(action: Action, words: str) -> Result:
    who = refuser(words)
    status = Status.DENIED if who else Status.UNKNOWN if words.startswith((ABORTED, "Script ")) else Status.FAILED
    return Result(id=action.call.id, status=status, output=words, decided_by=who)
