"""A thread's place among others: the history that it was forked from, and the subagents that it started."""

from collections.abc import Iterator
from pathlib import Path

from replay.parsers.agents.codex.dialogue import delegated_task
from replay.parsers.agents.codex.relatives import likely_folders, open_rollout
from replay.parsers.events import Json, Notice, Spawn
from replay.parsers.fields import integer, prose, table, text
from replay.parsers.sources.lines import LineSource

HANDOVER = "You are the newly spawned agent"


class Children:
    def __init__(self, log: Path, family: set[str]) -> None:
        """`family` holds every thread of the session, so that no file is read twice."""
        self._log = log
        self._family = family
        self._awaited: dict[str, None] = {}

    def spawned(self, thread_id: str, call_id: str, label: str) -> Iterator[Spawn]:
        if thread_id not in self._family:
            self._family.add(thread_id)
            self._awaited[thread_id] = None
            yield Spawn(id=f"{thread_id}:spawn", thread=thread_id, action_id=call_id, label=label)

    def arrivals(self, only: str = "") -> Iterator[tuple[str, LineSource]]:
        for thread_id in [only] if only else list(self._awaited):
            if thread_id in self._awaited and (source := open_rollout(self._log, thread_id)):
                del self._awaited[thread_id]
                yield thread_id, source

    def missing(self) -> Iterator[Notice]:
        for thread_id in self._awaited:
            message = f"The log of subagent {thread_id} was not found, so its actions are not shown."
            yield Notice(id=f"{thread_id}:missing", kind="missing", message=message)

    def folders(self) -> list[Path]:
        return [folder for thread_id in self._awaited for folder in likely_folders(self._log, thread_id)]


class CopiedHistory:
    """The start of a forked subagent's file, which repeats what its parent did."""

    def __init__(self, meta: Json, parents_calls: set[str]) -> None:
        self._first_own = integer(meta.get("subagent_history_start_ordinal"))
        self._own_path = meta.get("agent_path")
        self._parents_calls = parents_calls

    def holds(self, record: Json) -> bool:
        ordinal, payload = integer(record.get("ordinal")), table(record.get("payload"))
        if self._first_own is not None and ordinal is not None:
            return ordinal < self._first_own
        # Older logs do not say where the copy ends. It has ended at the handover, or at a call that is new.
        if record.get("type") != "response_item":
            return True
        if text(payload.get("type")).endswith("_call") and "call_id" in payload:
            return text(payload["call_id"]) in self._parents_calls
        is_own_task = payload.get("recipient") == self._own_path and delegated_task(payload)
        return not is_own_task and not prose(payload.get("output")).startswith(HANDOVER)
