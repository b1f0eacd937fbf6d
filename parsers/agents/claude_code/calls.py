"""A session's calls, each followed from its issue to its last result."""

from collections.abc import Iterator

from replay.parsers.agents.claude_code.changes import measured_ops
from replay.parsers.agents.claude_code.harness_tools import HARNESS_TOOLS, HarnessTools
from replay.parsers.agents.claude_code.outcomes import outcome, reported_exit_code, task_outcome
from replay.parsers.agents.claude_code.tools import claude_call
from replay.parsers.events import Call, Json, Kind, PlanItem, Result, Status
from replay.parsers.fields import between, integer, table, tagged, text
from replay.parsers.tools import plan_item

_IN_BACKGROUND = "Command running in background with ID: "


class Calls:
    """Shared by a session's files, because `progress` records repeat what the subagents' own files hold."""

    def __init__(self) -> None:
        self._threads: dict[str, str] = {}
        self._waiting: dict[str, Call] = {}
        # The call behind each background task, and what the task has printed.
        self._background: dict[str, tuple[str, str]] = {}
        self._tasks: dict[str, PlanItem] = {}
        self._harness = HarnessTools()
        # Where the session began.
        self.project = ""

    def issue(self, call_id: str, block: Json, thread: str, cwd: str) -> Call | None:
        """None for a call that is already known."""
        if call_id in self._threads:
            return None
        call = claude_call(text(block.get("name")), table(block.get("input")), call_id)
        call.thread, call.cwd = thread, call.cwd or cwd or None
        if call.tool in ("TaskCreate", "TaskUpdate"):
            call.plan = self._change_tasks(call)
        elif call.tool in HARNESS_TOOLS:
            self._harness.issued(call, self.project)
        self._threads[call_id] = thread
        self._waiting[call_id] = call
        return call

    def finish(self, block: Json, record: Json) -> Iterator[Call | Result]:
        """The call again if it is revised, its result, then any revised result of the command that it asked after."""
        call_id = text(block.get("tool_use_id"))
        call = self._waiting.pop(call_id, None)
        if call is None:
            return
        result = outcome(call, block, record)
        details = table(record.get("toolUseResult"))
        if result.status is Status.OK:
            result.ops = measured_ops(call, details, result.output)
            if task := _background_task(call, details, result.output):
                self._background[task] = call_id, ""
                result.status, result.exit_code = Status.UNKNOWN, None
        if call.tool == "TaskCreate":
            self._number_task(call_id, result)
        elif call.tool in HARNESS_TOOLS:
            yield from self._harness.finished(call, result, details)
        yield result
        if call.tool in ("BashOutput", "TaskOutput") and result.status is Status.OK:
            yield from self._polled(table(details.get("task")) or details)

    def notified(self, notification: str) -> Iterator[Result]:
        task, call_id, state = (tagged(notification, tag) for tag in ("task-id", "tool-use-id", "status"))
        return self.task_ended(task, call_id, state, tagged(notification, "summary"), tagged(notification, "result"))

    def task_ended(self, task: str, call_id: str, state: str, summary: str, report: str = "") -> Iterator[Result]:
        call_id, printed = self._background.get(task, (call_id, ""))
        if state and call_id in self._threads:
            result = task_outcome(call_id, state, report or printed or summary, reported_exit_code(summary))
            result.thread, result.truncated = self._threads[call_id], not (report or printed)
            yield result

    def _polled(self, report: Json) -> Iterator[Result]:
        task = text(report.get("task_id")) or text(report.get("shellId"))
        if task in self._background:
            call_id, printed = self._background[task]
            # TaskOutput repeats all of the output; BashOutput gives only what is new.
            printed = text(report.get("output")) or printed + text(report.get("stdout")) + text(report.get("stderr"))
            self._background[task] = call_id, printed
            result = task_outcome(call_id, text(report.get("status")), printed, integer(report.get("exitCode")))
            result.thread = self._threads[call_id]
            yield result

    def _change_tasks(self, call: Call) -> tuple[PlanItem, ...]:
        """The whole list after this call. A new task goes by its call's id until the result gives its number."""
        arguments = call.arguments
        key = call.id if call.tool == "TaskCreate" else str(arguments.get("taskId"))
        earlier = self._tasks.get(key, PlanItem(""))
        subject, description = text(arguments.get("subject")), text(arguments.get("description"))
        words = subject or earlier.text.partition("\n")[0]
        detail = description or earlier.text.partition("\n")[2]
        item = plan_item(f"{words}\n{detail}" if detail and detail != words else words, arguments.get("status"))
        if arguments.get("status") == "deleted":
            self._tasks.pop(key, None)
        elif item.text:
            self._tasks[key] = item if "status" in arguments else item._replace(state=earlier.state)
        return tuple(self._tasks.values())

    def _number_task(self, call_id: str, result: Result) -> None:
        number = between(result.output, "Task #", " ")
        if result.status is Status.OK and number:
            self._tasks.pop(number, None)
            self._tasks = {number if key == call_id else key: item for key, item in self._tasks.items()}
        elif result.status is not Status.OK:
            self._tasks.pop(call_id, None)


def _background_task(call: Call, details: Json, output: str) -> str:
    """The id of the task that carries on after this result, if one does."""
    if call.kind is Kind.SHELL:
        named = between(output, _IN_BACKGROUND, ".") if output.startswith(_IN_BACKGROUND) else ""
        return text(details.get("backgroundTaskId")) or text(details.get("taskId")) or named
    return text(details.get("agentId")) if details.get("status") == "async_launched" else ""
