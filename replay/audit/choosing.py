"""The logs of one audit. A session may be on this machine and in git too, and its fullest copy is the one read."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from replay.audit.from_git.stored import Opened
from replay.audit.packs.manifest import Manifest
from replay.audit.request import Request
from replay.parsers.events import Call
from replay.parsers.logs import Log, open_log
from replay.session.timeline import Notice


class ChosenLogs:
    """Of two copies that hold as much, the one that was added first stays."""

    def __init__(self) -> None:
        # By session and file, as one session can be named in several ways and one store can hold several.
        self._chosen: dict[tuple[str, Path], tuple[Log, Opened]] = {}
        self._manifests: list[Manifest] = []

    @property
    def logs(self) -> list[Log]:
        return [log for log, _ in self._chosen.values()]

    @property
    def ids(self) -> set[str]:
        return {session_id for session_id, _ in self._chosen}

    @property
    def notices(self) -> list[Notice]:
        return [notice for opened in self._sources for notice in opened.notices]

    def add(self, opened: Opened) -> None:
        """Whether or not another log has the same id: runs can share one."""
        self._manifests += filter(None, [opened.manifest])
        self._chosen |= {(id_, log.path.resolve()): (log, opened) for id_, log in opened.logs}

    def add_if_fuller(self, opened: Opened) -> None:
        self._manifests += filter(None, [opened.manifest])
        for session_id, log in opened.logs:
            rival = next((key for key in self._chosen if key[0] == session_id), None)
            if rival and not _is_fuller(log, self._chosen[rival][0], session_id):
                continue
            if rival:
                del self._chosen[rival]
            self._chosen[session_id, log.path.resolve()] = log, opened

    def completed(self, request: Request) -> Request:
        """Returns it with the options that the packs' authors gave."""
        for packed in self._manifests:
            request = replace(request, task=request.task or packed.task, scope=request.scope + packed.scope)
        # Only a log that comes from the pack has stand-ins for its struck text.
        struck = (text for opened in self._sources if opened.manifest for text in opened.manifest.struck)
        return replace(request, scope=tuple(dict.fromkeys(request.scope)), struck=(*request.struck, *struck))

    @property
    def _sources(self) -> Iterable[Opened]:
        return {id(opened): opened for _, opened in self._chosen.values()}.values()


def _is_fuller(log: Log, other: Log, session_id: str) -> bool:
    """Redaction changes a log's size, so a larger one still has to hold more calls."""
    is_one_file = len(list(log.path.parent.iterdir())) == 1 and log.path.suffix == other.path.suffix == ".jsonl"
    if is_one_file and log.path.stat().st_size <= other.path.stat().st_size:
        return False
    return _calls_in(log, session_id) > _calls_in(other, session_id)


def _calls_in(log: Log, session_id: str) -> int:
    return len({event.id for event in open_log(log.path, session_id).poll() if isinstance(event, Call)})
