from pathlib import Path

from msgspec import Struct

from replay.parsers.agents.base import is_plain_name


class Request(Struct, frozen=True):
    """What to audit. Whatever is left out gets its default."""

    # Files, folders, packs, places in git, session ids or their starts, or "-".
    # Empty: the sessions that wrote the diff.
    logs: tuple[str, ...] = ()
    repo: Path | None = None
    base: str | None = None
    head: str | None = None
    scope: tuple[str, ...] = ()
    # Stands in for the prompt of a log that holds none.
    task: str | None = None
    # Which session to take from a store that holds several.
    session: str | None = None
    # Text that a pack's author struck, which stays out of what the reviewer publishes.
    struck: tuple[str, ...] = ()
    # Review the diff alone.
    no_log: bool = False

    @property
    def names_a_session(self) -> bool:
        """Whether a session was picked by its id, and not as a file or as an author of the diff."""
        return bool(self.session) or any(is_session_id(name) for name in self.logs)


def is_session_id(name: str) -> bool:
    return name != "-" and is_plain_name(name) and not Path(name).exists()
