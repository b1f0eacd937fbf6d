"""mini-swe-agent: one trajectory file for each run, in which every action is a shell command."""

from replay.parsers.agents.base import Output
from replay.parsers.agents.chat import Document, made_up_id
from replay.parsers.events import Gap, Json, Kind, Message, Milestone, Reasoning
from replay.parsers.fields import between, dig, epoch, integer, prose, table, tables, text, version
from replay.parsers.results import denied, ended, unfinished
from replay.parsers.sources.base import Source
from replay.parsers.tools import Tool

_SUBMISSIONS = ("COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "MINI_SWE_AGENT_FINAL_OUTPUT")
_TASK_FIELD = "{{task}}"


class Trajectory(Document):
    gaps = frozenset({Gap.DENIALS, Gap.EARLIER_CONTENT})
    tools = {"bash": Tool(Kind.SHELL, command="command"), "submit": Tool(Kind.OTHER)}

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._template = ""
        self._has_task = False
        # The slots of the last message's commands. Without tool calls, results come in the same order.
        self._slots: list[str] = []

    @staticmethod
    def recognises(record: Json) -> bool:
        return text(record.get("trajectory_format")).startswith("mini-swe-agent")

    @staticmethod
    def newer_version(record: Json) -> str:
        major = version(text(record.get("trajectory_format")).partition("mini-swe-agent-")[2])[:1]
        return f"version {major[0]}" if major > (1,) else ""

    def time(self, record: Json) -> float | None:
        return epoch(dig(record, "extra", "timestamp") or record.get("timestamp"), per_second=1)

    def head(self, record: Json) -> Output:
        config = table(dig(record, "info", "config"))
        self._template = text(dig(config, "agent", "instance_template"))
        return self.introduce(
            session_id=self.scope or made_up_id(self.source.sample()[1:4]),
            version=dig(record, "info", "mini_version"),
            model=dig(config, "model", "model_name"),
            cwd=dig(config, "environment", "cwd"),
            permission_mode=dig(config, "agent", "mode"),
        )

    def entry(self, record: Json) -> Output:
        role, key, extra = record.get("role"), self.key(record), table(record.get("extra"))
        words = prose(record.get("content"))
        if role == "assistant" or "actions" in extra:
            yield from self._response(record, words, extra, key)
        elif role == "user" and not self._has_task:
            self._has_task = True
            yield from self.prompt(self._task(words), key)
        elif role in ("user", "tool") or "returncode" in extra:
            yield from self._result(words, extra, key)
        elif role == "exit":
            yield from self._exit(extra.get("exit_status"), key)
        elif role != "system":
            yield from self.unknown(role)

    def tail(self, record: Json) -> Output:
        status = dig(record, "info", "exit_status")
        return self._exit(status, self.key(record)) if status and self._slots else ()

    def _task(self, words: str) -> str:
        """The prompt without the template that it was put into."""
        before, found, after = self._template.replace("{{ task }}", _TASK_FIELD).partition(_TASK_FIELD)
        following = after.partition("{")[0][:80]
        task = words.removeprefix(before) if found else words
        return (task.rpartition(following)[0] or task) if following.strip() else task

    def _response(self, record: Json, words: str, extra: Json, key: str) -> Output:
        actions = tables(extra.get("actions"))
        if "actions" not in extra and words.count("```bash") == 1:
            actions = [{"command": between(words, "```bash", "\n```").strip()}]
        usage = table(dig(extra, "response", "usage"))
        cached = dig(usage, "prompt_tokens_details", "cached_tokens")
        yield from self.gross_tokens(key, usage.get("prompt_tokens"), usage.get("completion_tokens"), cached)
        yield from self.say(Reasoning, text(record.get("reasoning_content")), f"{key}:reasoning")
        # A command that is written out in the text is the action itself, not a statement about it.
        is_inline = actions and not any("tool_call_id" in action for action in actions)
        # In human mode, the user types the commands.
        by_user = record.get("role") == "user"
        if not by_user:
            yield from self.say(Message, words.partition("```")[0] if is_inline else words, key)
        self._slots = [f"{key}:{index}" for index in range(len(actions))]
        for action, slot in zip(actions, self._slots, strict=True):
            is_submission = text(action.get("command")).strip().removeprefix("echo ") in _SUBMISSIONS
            arguments = {"command": action.get("command")}
            name = "submit" if is_submission else "bash"
            yield from self.issue(name, arguments, action.get("tool_call_id"), slot, by_user=by_user)

    def _result(self, words: str, extra: Json, key: str) -> Output:
        interruption = extra.get("interrupt_type")
        if interruption in ("UserNewTask", "UserInterruption"):
            yield from self.prompt(words.partition(": ")[2] or words, key)
        elif self._slots and (call := self.answered(self._slots.pop(0))):
            stated = between(words[:20], "<returncode>", "<")
            exit_code = int(stated) if stated.isdecimal() else integer(extra.get("returncode"))
            output = text(extra.get("raw_output", between(words, "<output>\n", "</output>") or words))
            if interruption == "UserRejection" or words.startswith("Command not executed"):
                yield denied(call, words, "user", words.partition("with the following message: ")[2])
            elif exit_code is None:
                yield unfinished(call, output)
            else:
                yield ended(call, output, exit_code=exit_code, verbatim="raw_output" in extra)

    def _exit(self, status: object, key: str) -> Output:
        """The closing command gets this in place of a result."""
        is_submitted = status == "Submitted"
        if is_submitted and self._slots and (call := self.answered(self._slots[0])):
            yield ended(call, "")
        self._slots = []
        yield from self.mark(Milestone.TURN_END if is_submitted else Milestone.CUT_OFF, key, status)


FORMATS = (Trajectory,)
