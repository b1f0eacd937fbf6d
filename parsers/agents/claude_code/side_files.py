"""The files that Claude Code keeps beside a session's log: subagents' logs and large outputs."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from replay.parsers.agents.base import is_beside, is_plain_name
from replay.parsers.decoding import loads
from replay.parsers.events import Json
from replay.parsers.fields import between, prose, table, text
from replay.parsers.limits import SIDE_FILE_BYTES
from replay.parsers.sources.lines import LineSource

# Threads that the harness starts for its own ends, and that can use no tools.
_HARNESS_THREADS = ("agent-acompact-", "agent-aprompt_suggestion-")


class SideFiles:
    def __init__(self, log: Path) -> None:
        self._folder = log.parent
        self._names = {log.name.partition(".")[0]}
        self._judged = {log}

    def add_session(self, session_id: str) -> bool:
        """Whether this gives a new place to look."""
        if session_id in self._names or not is_plain_name(session_id):
            return False
        self._names.add(session_id)
        return True

    def folders(self) -> list[Path]:
        own = [self._folder / name for name in sorted(self._names) if name]
        return [self._folder, *own, *(folder / "subagents" for folder in own)]

    def new_subagents(self, beside: bool) -> Iterator[LineSource]:
        """`beside` also searches the log's own folder, where 2.0 keeps the subagents of all sessions."""
        for name in sorted(filter(None, self._names)):
            yield from self._open(sorted((self._folder / name / "subagents").rglob("agent-*.jsonl")))
        if beside:
            yield from self._open(sorted(self._folder.glob("agent-*.jsonl")), check_session=True)

    def inherited_subagent(self, agent_id: str) -> Iterator[LineSource]:
        """A subagent that history copied from another session refers to."""
        if is_plain_name(agent_id):
            name = f"agent-{agent_id}.jsonl"
            found = [folder / name for folder in self.folders() if (folder / name).is_file()][:1]
            if not found and name in self._of_all_sessions:
                found = [self._of_all_sessions[name]]
            self._judged.difference_update(found)
            yield from self._open(found)

    def description(self, subagent_log: Path) -> tuple[Json, list[Path]]:
        """What the `.meta.json` says of a subagent, and that file if it was there."""
        path = subagent_log.with_suffix(".meta.json")
        content = self._read(path)
        return table(loads(content or b"{}")), [path] if content else []

    def agents_in(self, journal: Path) -> list[str]:
        """The ids of the agents that a workflow's journal says were started."""
        entries = (table(loads(line)) for line in (self._read(journal) or b"").splitlines())
        return [agent_id for entry in entries if (agent_id := text(entry.get("agentId")))]

    def saved_output(self, notice: str) -> tuple[Path, bytes] | None:
        """The output that a `<persisted-output>` notice points to. Only the end of the recorded path is used."""
        parts = between(notice, "saved to: ", "\n").strip().replace("\\", "/").split("/")[-3:]
        if len(parts) < 3 or parts[1] != "tool-results" or not all(is_plain_name(p.replace(".", "", 1)) for p in parts):
            return None
        path = self._folder.joinpath(*parts)
        return None if (content := self._read(path)) is None else (path, content)

    @cached_property
    def _of_all_sessions(self) -> dict[str, Path]:
        """Listed once, as a project can have thousands, and what was copied is older than this log."""
        return {path.name: path for path in sorted(self._folder.glob("*/subagents/agent-*.jsonl"))}

    def _open(self, candidates: list[Path], check_session: bool = False) -> Iterator[LineSource]:
        for path in candidates:
            if path in self._judged or path.name.startswith(_HARNESS_THREADS) or not is_beside(path, self._folder):
                continue
            try:
                source = LineSource(path)
                head = source.sample(limit=1)
            except OSError:
                continue
            if head:
                self._judged.add(path)
                is_warmup = prose(table(head[0].get("message")).get("content")) == "Warmup"
                if not is_warmup and (not check_session or text(head[0].get("sessionId")) in self._names):
                    yield source

    def _read(self, path: Path) -> bytes | None:
        try:
            if is_beside(path, self._folder):
                with path.open("rb") as file:
                    return file.read(SIDE_FILE_BYTES)
        except OSError:
            pass
        return None
