"""The steps of a `.traj` file. There are no times, ids or exit codes."""

import re

from replay.parsers.agents.base import Output
from replay.parsers.agents.chat import Document, as_arguments, made_up_id
from replay.parsers.agents.swe_agent.actions import TOOLS, read_action
from replay.parsers.events import Call, Gap, Json, Kind, Message, Milestone, Result
from replay.parsers.fields import between, dig, prose, table, tables, text
from replay.parsers.file_ops import FileOp, Read, Write
from replay.parsers.patterns import regex
from replay.parsers.results import Ops, ended, measured, unfinished
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import LIST

_WINDOW = regex(r"^\[File: (.{1,1000}) \((\d{1,9}) lines total\)\]$", re.MULTILINE)
_NUMBERED = regex(r"^(\d{1,9}):", re.MULTILINE)
# What the editors say when they have done as asked. A rejected edit looks like any other step.
_DONE = ("[File: ", "Text replaced", "Replaced ", "File updated", "File created", "The file ", "Last edit to ")
_TASK_BOUNDS = (("ISSUE:\n", "\nINSTRUCTIONS:"), ("<pr_description>", "</pr_description>"))


class Trajectory(Document):
    gaps = frozenset({Gap.EXIT_CODES, Gap.TIMES, Gap.DENIALS, Gap.EARLIER_CONTENT})
    tools = TOOLS

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._open_file = ""

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get(LIST) == "trajectory" and type(record.get("history")) is list

    def head(self, record: Json) -> Output:
        asked = (
            each for each in tables(record.get("history")) if each.get("role") == "user" and not each.get("is_demo")
        )
        words = prose(next(asked, {}).get("content"))
        first = table(next(iter(self.source.sample()[1:]), None))
        yield from self.introduce(
            session_id=self.scope or made_up_id([words, first.get("response"), first.get("execution_time")]),
            version=dig(record, "info", "swe_agent_version"),
            cwd="" if "cwd" in self.facts else as_arguments(first.get("state")).get("working_dir"),
        )
        task = next(filter(None, (between(words, *bounds) for bounds in _TASK_BOUNDS)), words)
        yield from self.prompt(task, f"{self.scope}:task")

    def entry(self, record: Json) -> Output:
        key, action, state = self.key(record), text(record.get("action")), record.get("state")
        # Older files give the state before the action, as text. Newer ones give it after, as an object.
        if type(state) is str:
            yield from self._take_state(as_arguments(state))
        yield from self.say(Message, text(record.get("thought")), f"{key}:text")
        if action.strip():
            yield from self.issue(*read_action(action, self._open_file), "", key)
        if call := self.answered(key):
            yield _outcome(call, text(record.get("observation")).replace("\r\n", "\n"))
        yield from self._take_state(table(state))

    def tail(self, record: Json) -> Output:
        status, usage = text(dig(record, "info", "exit_status")), table(dig(record, "info", "model_stats"))
        yield from self.tokens(self.scope, usage.get("tokens_sent"), usage.get("tokens_received"))
        if status:
            yield from self.mark(Milestone.TURN_END if status == "submitted" else Milestone.CUT_OFF, self.scope, status)

    def _take_state(self, state: Json) -> Output:
        if path := text(state.get("open_file")):
            self._open_file = "" if path == "n/a" else path
        return self.introduce(cwd=state.get("working_dir"))


def _outcome(call: Call, output: str) -> Result:
    if call.kind is Kind.SHELL:
        return unfinished(call, output)
    failed = call.kind is Kind.WRITE and not output.lstrip().startswith(_DONE)
    return measured(ended(call, output, failed=failed), call, lambda op: _measure(call, op, output))


def _measure(call: Call, op: FileOp, output: str) -> Ops:
    if call.tool == "create":
        return (Write(op.path, "\n", existed=False),)
    if output.startswith("Here's the files and directories"):
        return ()
    window, lines = _WINDOW.search(output), _NUMBERED.findall(output)
    if not isinstance(op, Read) or not window or not lines:
        return None
    is_whole = len(lines) >= int(window[2])
    return (Read(op.path, None if is_whole else (int(lines[0]), int(lines[-1]))),)
