"""Which call started each subagent, and whose steps are at hand."""

from collections.abc import Iterator
from pathlib import Path

from replay.parsers.events import Call, Spawn
from replay.parsers.fields import text


class Subagents:
    def __init__(self) -> None:
        # Threads whose steps are in some file that is being read, and those that results name.
        self.present: set[str] = set()
        self.named: dict[str, None] = {}
        self.with_file: set[str] = set()
        self.workflow_calls: set[str] = set()
        # The call behind each run of a workflow, and the folder of each run whose agents have a file.
        self.workflows: dict[str, str] = {}
        self.workflow_folders: dict[str, Path] = {}
        self.started = 0
        self._labels: dict[str, str] = {}
        self._linked: dict[str, str] = {}
        # Before 2.1, only the wording of its task ties a running subagent to its call.
        self._calls_by_task: dict[int, list[str]] = {}
        self._tasks: dict[str, int] = {}

    def expect(self, call: Call) -> None:
        self.started += 1
        self._labels[call.id] = call.subject
        if call.tool == "Workflow":
            self.workflow_calls.add(call.id)
        task = self._tasks[call.id] = hash(text(call.arguments.get("prompt")).strip())
        self._calls_by_task.setdefault(task, []).append(call.id)

    def link(self, thread: str, call_id: str) -> Iterator[Spawn]:
        if thread and call_id and thread not in self._linked:
            self._linked[thread] = call_id
            yield Spawn(id=f"{thread}:spawn", thread=thread, action_id=call_id, label=self._labels.get(call_id, ""))

    def link_by_task(self, thread: str, task: str) -> Iterator[Spawn]:
        taken = set(self._linked.values())
        free = (call for call in self._calls_by_task.get(hash(task.strip()), ()) if call not in taken)
        return self.link(thread, next(free, ""))

    def abandon(self, call_id: str) -> None:
        """A call that has ended can no longer be the one behind a new thread with the same task."""
        if call_id in self._tasks:
            self._calls_by_task[self._tasks.pop(call_id)].remove(call_id)
