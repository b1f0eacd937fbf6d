"""The errors that end a command with a message instead of a traceback."""

from pathlib import Path


class ReplayError(Exception):
    """Bad usage or unusable input. The message is one line: the cause, then the next step."""


class Refused(ReplayError):
    """A sign-off or a decision that is not allowed. Commands exit 1 on it."""


class UnusableLog(ReplayError):
    """A log that is missing, empty, binary, foreign or past a limit."""


class RefusedStore(UnusableLog):
    """An agent's own log or database that cannot be read. Whatever looks for sessions has to say so."""

    # Where its session ran, if that shows.
    cwd = ""
    # What shows that it is in a newer layout, if it is.
    newer = ""


class LogRewritten(ReplayError):
    """What was read of a log is no longer what it holds, so it has to be opened afresh."""


def newer_layout(path: Path, agent: str, sign: str) -> RefusedStore:
    """`sign` is what shows it, such as "version 4"."""
    refusal = RefusedStore(f"{path} is in a newer {agent} layout than replay reads ({sign}). Upgrade replay.")
    refusal.newer = sign
    return refusal
