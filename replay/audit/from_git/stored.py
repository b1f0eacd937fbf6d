"""What a checkpointed session and a stored pack have in common."""

from pathlib import Path
from typing import NamedTuple, Protocol

from replay.audit.packs.manifest import Manifest
from replay.parsers.logs import Log
from replay.session.timeline import Notice


class Opened(NamedTuple):
    # Each with its session's id.
    logs: list[tuple[str, Log]]
    # They hold only where these logs are used, and not another copy of them.
    notices: tuple[Notice, ...] = ()
    manifest: Manifest | None = None


class Stored(Protocol):
    @property
    def location(self) -> str:
        """`REF:PATH`, as `git show` takes it. It names these logs on the command line."""

    @property
    def stamp(self) -> str:
        """Changes whenever the logs do."""

    @property
    def modified(self) -> float: ...

    def session_ids(self) -> list[str]: ...

    def open(self, folder: Path) -> Opened:
        """Writes the logs into an empty private folder. Raises UnusableLog, naming `location`, if it cannot."""


def is_location(name: str) -> bool:
    return name.startswith("refs/") and ":" in name and not Path(name).exists()
