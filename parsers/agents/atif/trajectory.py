"""One ATIF document: its steps, the subagents that it embeds or points to, and the file that continues it."""

import re
from pathlib import Path

from replay.parsers.agents.atif.outcomes import outcome
from replay.parsers.agents.atif.tools import guess, native_tools
from replay.parsers.agents.base import Companion, Output, is_beside
from replay.parsers.agents.chat import Document, as_arguments, made_up_id
from replay.parsers.agents.codex.calls import Calls
from replay.parsers.decoding import loads
from replay.parsers.events import Call, Event, Gap, Json, Message, Milestone, Notice, Reasoning, Spawn
from replay.parsers.fields import between, dig, moment, prose, table, tables, text, version
from replay.parsers.patterns import regex
from replay.parsers.results import ended, unfinished
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import DocumentSource, records_of
from replay.parsers.sources.snapshots import PLACE
from replay.parsers.tools import first_of, make_call

_SHELL_PROMPT = regex(r"^[\w-]{1,40}@[\w.-]{1,80}:(/[^\s#$]{0,300})[#$] ", re.MULTILINE)
_CLOSING_TOOLS = ("finish", "mark_task_complete", "submit")


class Trajectory(Document):
    gaps = frozenset({Gap.DENIALS, Gap.EARLIER_CONTENT})

    def __init__(self, source: Source, parent: "Trajectory | None" = None, thread: str = "") -> None:
        """`parent` is the document that led here: to a subagent on `thread`, or else to its own continuation."""
        super().__init__(source)
        self.thread = thread
        self._followed: set[Path] = parent._followed if parent else set()
        self._followed.add(source.path.resolve())
        # Step and call ids restart in each document.
        self._scope = f"{parent.scope}+{thread}" if parent else ""
        self._producer = ""
        self._embedded: list[Json] = []
        self._scripts = Calls()

    @staticmethod
    def recognises(record: Json) -> bool:
        return text(record.get("schema_version")).startswith("ATIF-v")

    @staticmethod
    def newer_version(record: Json) -> str:
        stated = text(record.get("schema_version"))
        major = version(stated.removeprefix("ATIF-v"))[:1] if stated.startswith("ATIF-v") else ()
        return f"version {major[0]}" if major > (1,) else ""

    @property
    def scope(self) -> str:
        return self._scope

    def time(self, record: Json) -> float | None:
        return moment(record.get("timestamp") or dig(record, "metadata", "created_at"))

    def head(self, record: Json) -> Output:
        agent = table(record.get("agent"))
        self._producer, self._embedded = text(agent.get("name")), tables(record.get("subagent_trajectories"))
        self.tools = native_tools(self._producer)
        if not self._scope:
            self._scope = text(first_of(record, "trajectory_id session_id")) or made_up_id(self.source.sample()[1:2])
            cwd = first_of(table(agent.get("extra")) | table(record.get("extra")), "cwd working_directory")
            yield from self.introduce(session_id=self._scope, version=agent.get("version"), cwd=cwd)
            yield from self.introduce(model=agent.get("model_name"))
            yield from self.settle(options={"agent": self._producer})

    def entry(self, record: Json) -> Output:
        source, key, words = record.get("source"), self.key(record), prose(record.get("message"))
        if record.get("is_copied_context") is True:
            return
        if source == "user" and dig(record, "metadata", "is_user_input") is False:
            return
        if source == "user":
            # Terminus puts the task inside its own instructions.
            task = between(words, "\nTask Description:\n", "\nCurrent terminal state:")
            yield from self.prompt(task or words, key)
        elif source == "agent":
            yield from self._agent_step(record, words, key)
        elif source != "system":
            yield from self.unknown(source)
        elif dig(record, "extra", "context_management"):
            yield from self.mark(Milestone.COMPACTION, key)

    def tail(self, record: Json) -> Output:
        while self._embedded:
            yield from self._inline(self._embedded.pop(0), "")
        if name := text(record.get("continued_trajectory_ref")):
            yield from self._follow(name, self.thread)

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        tool = self.tools.get(name) or guess(name, arguments)
        return make_call({name: tool} if tool else {}, name, arguments, action_id)

    def _agent_step(self, step: Json, words: str, key: str) -> Output:
        calls, results = tables(step.get("tool_calls")), tables(dig(step, "observation", "results"))
        if not calls:
            words, calls = _calls_in_text(words, results)
        metrics = table(step.get("metrics") or dig(step, "metadata", "metrics"))
        yield from self.gross_tokens(key, *map(metrics.get, ("prompt_tokens", "completion_tokens", "cached_tokens")))
        yield from self.introduce(model=step.get("model_name"))
        if "keystrokes" in table(calls[0].get("arguments") if calls else None) and results:
            screen = _SHELL_PROMPT.search(prose(results[0].get("content")))
            yield from self.introduce(cwd=screen and screen[1])
        yield from self.say(Reasoning, text(step.get("reasoning_content")), f"{key}:reasoning")
        yield from self.say(Message, words, f"{key}:text")
        loose = [result for result in results if not result.get("source_call_id")]
        by_call = {text(result.get("source_call_id")): result for result in results}
        for index, call in enumerate(calls):
            # One screenful can answer several calls, and then only the last is given it.
            shared = {"content": "\n".join(prose(each.get("content")) for each in loose) * (call is calls[-1])}
            fallback = loose[index] if len(loose) == len(calls) else shared if loose else None
            yield from self._call(call, by_call.get(text(call.get("tool_call_id")) or "\0", fallback), f"{key}:{index}")
        if not calls:
            yield from self.mark(Milestone.TURN_END, key)

    def _call(self, request: Json, result: Json | None, slot: str) -> Output:
        name, arguments = text(request.get("function_name")), as_arguments(request.get("arguments"))
        if self._producer == "codex" and name == "exec":
            yield from self._scripts.issue(name, arguments, slot)
            yield from self._scripts.finish(slot, result["content"]) if result and result.get("content") else ()
            return
        yield from self.issue(name, arguments, request.get("tool_call_id"), slot)
        if (result is not None or name in _CLOSING_TOOLS) and (call := self.answered(slot)):
            for reference in tables(dig(result, "subagent_trajectory_ref")):
                yield from self._subagent(reference, call)
            if name in _CLOSING_TOOLS:
                yield ended(call, "")
                yield from self.say(Message, text(arguments.get("message")), f"{slot}:summary")
                yield from self.mark(Milestone.TURN_END, slot)
            else:
                yield outcome(call, result) if result else unfinished(call)

    def _subagent(self, reference: Json, call: Call) -> Output:
        wanted = first_of(reference, "trajectory_id session_id")
        found = next((each for each in self._embedded if first_of(each, "trajectory_id session_id") == wanted), None)
        if found is not None:
            self._embedded.remove(found)
            yield from self._inline(found, call.id)
        else:
            thread = f"{call.id}/{text(wanted)}"
            yield Spawn(id=f"{thread}:spawn", thread=thread, action_id=call.id)
            yield from self._follow(text(reference.get("trajectory_path")), thread)

    def _inline(self, document: Json, started_by: str) -> Output:
        thread = text(document.get("trajectory_id")) or made_up_id(document)
        yield Spawn(
            id=f"{thread}:spawn", thread=thread, action_id=started_by, label=text(dig(document, "agent", "name"))
        )
        subagent = Trajectory(self.source, self, thread)
        for placed in records_of(document, thread):
            for event in [placed] if isinstance(placed, Notice) else subagent.translate(placed[1] | {PLACE: placed[0]}):
                if isinstance(event, Event):
                    event.thread = event.thread or thread
                yield event

    def _follow(self, name: str, thread: str) -> Output:
        path = self.source.folder / name
        if not is_beside(path, self.source.folder) or not (source := DocumentSource.open(path)):
            message = f"The log refers to {name[:100] or 'a subagent'}, which is not beside it. That part is not shown."
            yield Notice(id=f"{name}:missing", kind="missing", message=message)
        elif path.resolve() not in self._followed:
            yield Companion(Trajectory(source, self, thread))


def _calls_in_text(words: str, results: list[Json]) -> tuple[str, list[Json]]:
    """What a step with no `tool_calls` said and ran. Terminus answers in JSON, which holds its commands."""
    reply = table(loads(words[words.find("{") : words.rfind("}") + 1])) if '"commands"' in words else {}
    if "commands" in reply:
        calls = [{"function_name": "bash_command", "arguments": command} for command in tables(reply["commands"])]
        calls += [{"function_name": "mark_task_complete"}] * (reply.get("task_complete") is True)
        return f"{text(reply.get('analysis'))}\n\n{text(reply.get('plan'))}", calls
    # Something answered, so something ran. It is shown as a command that cannot be read.
    return words, [{"function_name": "unlogged", "arguments": {"command": []}}] if results else []
