"""Choosing one session from a store that holds several."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from replay.parsers.errors import UnusableLog
from replay.parsers.events import Notice

_NAMED = 5


def choose(path: Path, sessions: Sequence[str], wanted: str) -> str:
    """The session whose id is `wanted` or starts with it."""
    matches = [wanted] if wanted in sessions else [session for session in sessions if session.startswith(wanted)]
    if len(matches) == 1:
        return matches[0]
    problem = f"{len(matches)} sessions that start with {wanted}" if matches else f"no session {wanted}"
    raise UnusableLog(f"{path} holds {problem}. Give --session one of: {_listed(matches or sessions)}.")


def passed_over(path: Path, sessions: Sequence[str], chosen: str) -> Iterator[Notice]:
    """Says that a session was picked for the user."""
    if others := [session for session in sessions if session != chosen]:
        message = (
            f"{path.name} holds {len(others) + 1} sessions, and only {chosen} was read. For another, pass --session"
        )
        yield Notice(id="other-sessions", kind="other-sessions", message=f"{message}: {_listed(others)}.")


def _listed(sessions: Sequence[str]) -> str:
    return ", ".join(sessions[:_NAMED]) + (f" and {len(sessions) - _NAMED} more" if len(sessions) > _NAMED else "")
