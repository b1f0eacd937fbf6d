from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Request:
    """What to audit. Whatever is left out gets its default."""

    # Files, folders, session ids or their prefixes, or "-". Empty: the sessions that wrote the diff under review.
    logs: tuple[str, ...] = ()
    repo: Path | None = None
    base: str | None = None
    head: str | None = None
    scope: tuple[str, ...] = ()
    # Stands in for the prompt of a log that holds none.
    task: str | None = None
