"""Tools that steer the harness, and at times change the repository too."""

from collections.abc import Iterator

from msgspec.structs import replace

from replay.parsers.agents.worktrees import removal_command
from replay.parsers.events import Call, Json, Kind, Result, Status
from replay.parsers.fields import count, text
from replay.parsers.file_ops import Transform

HARNESS_TOOLS = frozenset({"CronCreate", "CronDelete", "EnterWorktree", "ExitWorktree"})
_SCHEDULE = ".claude/scheduled_tasks.json"


class HarnessTools:
    def __init__(self) -> None:
        self._worktree = self._branch = ""
        # The jobs that are kept in the project, and not only in memory.
        self._saved_jobs: set[str] = set()

    def issued(self, call: Call, project: str) -> None:
        """Fills in what the call sets out to do."""
        arguments = call.arguments
        if call.tool == "ExitWorktree" and arguments.get("action") == "remove":
            discards = arguments.get("discard_changes") is True
            call.kind, call.command = (
                Kind.SHELL,
                self._removal(call, discards_files=discards, discards_commits=discards),
            )
        elif arguments.get("durable") is True or text(arguments.get("id")) in self._saved_jobs:
            call.kind, call.ops = Kind.WRITE, (Transform(f"{project or '.'}/{_SCHEDULE}"),)

    def finished(self, call: Call, result: Result, details: Json) -> Iterator[Call]:
        """Takes in what the call did, and yields it again if that differs from what it set out to do."""
        if result.status is not Status.OK:
            return
        self._worktree = text(details.get("worktreePath")) or self._worktree
        self._branch = text(details.get("worktreeBranch")) or self._branch
        if call.tool == "CronCreate" and call.ops:
            if details.get("durable") is False:
                result.ops = ()
            elif job := text(details.get("id")):
                self._saved_jobs.add(job)
        if call.command and "discardedFiles" in details:
            files, commits = count(details["discardedFiles"]), count(details.get("discardedCommits"))
            yield replace(call, command=self._removal(call, discards_files=files > 0, discards_commits=commits > 0))

    def _removal(self, call: Call, *, discards_files: bool, discards_commits: bool) -> str:
        folder, branch = self._worktree or call.cwd or ".", self._branch if discards_commits else ""
        return removal_command(folder, discards_files=discards_files, discarded_branch=branch)
